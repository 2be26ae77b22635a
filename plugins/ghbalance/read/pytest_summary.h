/* The line that ends a pytest session, as in "1 failed, 38 passed in 60.00s". A log names only the
 * slowest tests and those that failed. This line tells how many others ran. */
#ifndef GHBALANCE_READ_PYTEST_SUMMARY_H
#define GHBALANCE_READ_PYTEST_SUMMARY_H

#include "ghbalance/read/results.h"

typedef struct PytestSession {
    size_t first;       /* of the results */
    size_t named_twice; /* tests that failed and had an error too, which the summary counts twice */
    bool lists_all;     /* the durations leave out only tests that took no time */
} PytestSession;

/* Adds a result of LEVEL_UNNAMED for what the session's results lack, if anything. */
void pytest_take_summary(const PytestSession *session, Results *results, PrText counts,
                         PrText elapsed);

#endif
