/* Finds the test results in one job's log, which may arrive in pieces of any size. */
#ifndef GHBALANCE_READ_LOG_H
#define GHBALANCE_READ_LOG_H

#include "ghbalance/read/log_rules.h"
#include "ghbalance/read/results.h"

typedef struct LogReader LogReader;

/* `place` names the log in messages. Both are borrowed. */
LogReader *log_open(const LogRules *rules, const char *place);
bool log_feed(LogReader *reader, PrText bytes, PrError *error);
/* The caller releases the results. */
bool log_finish(LogReader *reader, Results *results, PrError *error);
/* Accepts NULL. */
void log_close(LogReader *reader);

#endif
