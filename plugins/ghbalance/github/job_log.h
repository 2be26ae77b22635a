/* The test results of one finished job, from the cache or from its log. Any thread may call. */
#ifndef GHBALANCE_GITHUB_JOB_LOG_H
#define GHBALANCE_GITHUB_JOB_LOG_H

#include "ghbalance/github/api.h"
#include "ghbalance/read/log_rules.h"
#include "ghbalance/read/results.h"

typedef struct JobLog {
    Answer answer;
    const char *place; /* for messages */
    int64_t size;      /* bytes downloaded */
    Results results;   /* the caller releases them */
} JobLog;

/* `error` says why if the answer is ANSWER_REFUSED. */
JobLog job_log_get(Api *api, const LogRules *rules, const Job *job, PrError *error);

#endif
