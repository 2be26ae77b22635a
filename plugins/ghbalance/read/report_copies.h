/* Counts a case once when a second JUnit report repeats it, as a merged report does. */
#ifndef GHBALANCE_READ_REPORT_COPIES_H
#define GHBALANCE_READ_REPORT_COPIES_H

#include "ghbalance/read/results.h"

/* One file's cases among the history's attempts. */
typedef struct Report {
    const char *folder; /* interned */
    size_t first;
    size_t count;
    Reporter reporter;
    bool is_of_a_class; /* it is named TEST-*.xml */
} Report;

/* Removes the repeated cases, and the jobs that had no others. */
void report_copies_drop(History *history, const Report *reports, size_t count);

#endif
