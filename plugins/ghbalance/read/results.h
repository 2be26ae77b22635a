/* The attempts found in one log or report. Filled on any thread, then moved into the History. */
#ifndef GHBALANCE_READ_RESULTS_H
#define GHBALANCE_READ_RESULTS_H

#include "ghbalance/jobs.h"

#define CUT_LINE_REMARK \
    "the last line has no line end, so its last value may be cut short and is left out"

/* Who wrote a JUnit report. Of several that have a class, the first here is believed. */
typedef enum Reporter { REPORTER_OTHER, REPORTER_TESTNG_SUITE, REPORTER_TESTNG_CLASS } Reporter;

typedef struct Results {
    Attempt *attempts;
    size_t count;
    PrDict *names;
    size_t *latest;  /* by name's number: its last attempt */
    uint64_t line;   /* the hash of the line being read, which new attempts get */
    bool is_stamped; /* the line of the first attempt has the time */
    Reporter reporter;
    PrTime started;
    PrTime ended;
    int64_t cut_line; /* the last, if a time on it was left out; else 0 */
    int64_t skipped;  /* lines that could not be read; the first is described below */
    int64_t skipped_line;
    const char *skipped_cause;
} Results;

Results results_empty(void);
void results_release(Results *results);

/* Adds an attempt that passed in an unknown time. It may be changed until the next is added. */
Attempt *results_add(Results *results, PrText name);
/* Takes back the attempt just added. `previous` is the index of the one before it of its name. */
void results_take_back(Results *results, size_t previous);
/* The last attempt with this name, or NULL. */
Attempt *results_latest(const Results *results, PrText name);
void results_skip(Results *results, int64_t line, const char *cause, PrText found);
/* Widens the time covered. A null time is ignored. */
void results_saw_time(Results *results, PrTime time);

/* Adds the attempts to that job, and counts the skipped lines under `place`. */
void results_deliver(const Results *results, History *history, size_t job, const char *place);

/* A length of time: seconds, or a number with a unit. False if negative, absurd or neither. */
bool parse_seconds(PrText text, double *seconds);
bool is_duration(double seconds);

#endif
