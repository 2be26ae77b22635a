/* What was read, from whichever kind of input: jobs, and each attempt at a test within them.
 * All text here is interned, so equal texts are equal pointers. What is unknown is null. */
#ifndef GHBALANCE_JOBS_H
#define GHBALANCE_JOBS_H

#include "ghbalance/times.h"

typedef enum Outcome {
    OUTCOME_PASSED,
    OUTCOME_FAILED,
    OUTCOME_TIMED_OUT,
    OUTCOME_SKIPPED,
    OUTCOME_COUNT
} Outcome;

/* Go also times subtests and packages. Adding those to the tests would count time twice.
 * LEVEL_UNNAMED stands for all the tests that a log counts but does not name. */
typedef enum Level { LEVEL_TEST, LEVEL_SUBTEST, LEVEL_PACKAGE, LEVEL_UNNAMED, LEVEL_COUNT } Level;

typedef struct Unnamed {
    size_t runs;
    size_t failed; /* a test that is named only for its time may be among these */
} Unnamed;

/* Whether the next attempt of a failure's name is a retry, where the input tells. */
typedef enum Retry { RETRY_UNSAID, RETRY_FOLLOWS, RETRY_NONE } Retry;

/* The jobs of one run begin within this time of each other, though some wait for a runner. */
#define SIDE_BY_SIDE PR_HOUR

/* What may tell two tests of one name apart, the widest first. */
typedef enum Origin { ORIGIN_PROJECT, ORIGIN_SUITE, ORIGIN_FILE, ORIGIN_COUNT } Origin;

typedef struct Attempt {
    const char *written; /* the test's name as its input has it */
    const char *test;    /* the same without the runner's checkout folder */
    const char *group;   /* its class or package */
    const char *origins[ORIGIN_COUNT];
    double elapsed; /* seconds */
    double estimate;
    /* Hashes of the log's lines that gave it, and that said it failed; 0 where there is none. */
    uint64_t line;
    uint64_t failure_line;
    PrTime stamp;    /* of its <testsuite>; only in a JUnit report */
    Unnamed unnamed; /* only at LEVEL_UNNAMED */
    size_t job;
    Outcome outcome;
    Level level;
    Retry retry;
    /* Set by the analysis: */
    size_t test_number;
    bool was_retried; /* another attempt followed in the same job */
    bool is_retry;
} Attempt;

typedef struct Run {
    const char *key; /* GitHub's id, or the folder or archive that holds the logs */
    const char *workflow;
    const char *branch;
    const char *event;
    const char *commit;
    const char *author;
    const char *url;
    int64_t number;
    int64_t pull_request;
    PrTime created;
} Run;

typedef enum LogState {
    LOG_READ,
    LOG_NONE, /* the job has not finished, or was cancelled before it began */
    LOG_GONE, /* expired or deleted */
    LOG_NOT_FETCHED,
    LOG_STATE_COUNT
} LogState;

typedef struct Job {
    Run run;
    const char *name;
    const char *suite;
    const char *conclusion;
    const char *url;
    const char *identity; /* the same in each file that has this job; NULL if nothing tells */
    const char *table;    /* the CSV file that has it; NULL for any other input */
    const char *extent;   /* that file's first and last run */
    const char *kin;      /* the same for a log, its rotations and its further downloads */
    const char *folder;   /* above its log or reports; NULL for any other input */
    const char *variant;  /* that folder without what plainly tells the run */
    int64_t id;
    int64_t carried_id; /* under which a re-run listed it again without running it */
    int64_t run_attempt;
    int64_t shard;
    PrTime created;
    PrTime started;
    PrTime completed;
    LogState log;
    bool is_named_by_file;
    bool is_report; /* JUnit */
    bool has_clock; /* the lines of its results carry the time, and that moves on */
    /* Set by the analysis: */
    PrTime time;      /* what the report's period goes by */
    bool is_reported; /* it lies in that period, or has no time */
    bool has_trouble; /* something failed, so tests may have been left out */
    bool has_failed_test;
    bool has_broken_off; /* it failed or timed out, and no test of it did */
    double test_seconds; /* of all its attempts, and of the tests that have no name */
    double unnamed_seconds;
    Unnamed unnamed;
    size_t test_runs;   /* named or not; skipped and retried attempts are none */
    size_t failed_runs; /* with time-outs */
    size_t attempt_count;
    size_t suite_number;
    size_t round; /* shared by the shards of one run of a suite */
} Job;

/* Why the history is not all that was asked for. */
typedef enum Shortfall {
    SHORTFALL_MISSED,
    SHORTFALL_GONE,
    SHORTFALL_LIMITED,
    SHORTFALL_ATTEMPTS,
    SHORTFALL_COUNT
} Shortfall;

typedef struct History {
    PrSource *source;
    Job *jobs;
    size_t job_count;
    Attempt *attempts; /* those of one job are in the order they ran */
    size_t attempt_count;
    Attempt *parts; /* the levels other than LEVEL_TEST */
    size_t part_count;
    const char *shortfalls[SHORTFALL_COUNT]; /* a sentence on each that applies */
} History;

/* A job of which nothing is known. */
Job job_unknown(void);
/* Returns its index. */
size_t history_add_job(History *history, const Job *job);
void history_add_attempt(History *history, size_t job, Attempt attempt);
void history_release(History *history);

/* Negative if `a` is older. Both lie in one History, whose order settles ties. */
int job_compare_age(const Job *a, const Job *b);
bool attempt_went_wrong(const Attempt *attempt);

/* A test's name without its folders. */
const char *test_short_name(const char *name);
/* Its first eight characters, interned. NULL stays NULL. */
const char *short_commit(const char *commit);

const char *outcome_name(Outcome outcome);
/* Takes the usual words in any case, such as ok, FAIL or timeout. False for any other. */
bool outcome_parse(PrText word, Outcome *outcome);

#endif
