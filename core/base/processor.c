#include "base/processor.h"

#include "base/text.h"

#include <stdlib.h>

bool processor_has_avx2(void)
{
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           !text_equal(getenv("PERFREPORT_PORTABLE"), "1");
#else
    return false;
#endif
}
