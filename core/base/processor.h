/* What this processor can run. */
#ifndef BASE_PROCESSOR_H
#define BASE_PROCESSOR_H

#include <stdbool.h>

#if defined(__x86_64__)
/* Marks a function that only processor_has_avx2 makes safe to call. */
#define AVX2 __attribute__((target("avx2,bmi,popcnt")))
#endif

/* False on other architectures, and if PERFREPORT_PORTABLE is 1. */
bool processor_has_avx2(void);

#endif
