#include "base/processor.h"

#include <stdlib.h>
#include <string.h>

bool processor_has_avx2(void)
{
#if defined(__x86_64__)
    const char *portable = getenv("PERFREPORT_PORTABLE");
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           (portable == NULL || strcmp(portable, "1") != 0);
#else
    return false;
#endif
}
