/* A first look at each file, to settle how it is written and which columns `samples` needs. */
#ifndef GPUSTATS_SURVEY_H
#define GPUSTATS_SURVEY_H

#include "log.h"

typedef enum Verdict {
    VERDICT_READABLE,
    VERDICT_AMBIGUOUS_DATES, /* readable, if another file shows the order of day and month */
    VERDICT_NO_SAMPLES,
    VERDICT_UNREADABLE
} Verdict;

/* Fills `log`, whose `file` is set. A file of up to `budget` bytes is searched to its end for
 * headers, and a larger one only at its start. Unless it is readable, `error` says why. */
Verdict survey_file(const Options *options, Log *log, int64_t budget, PrError *error);

#endif
