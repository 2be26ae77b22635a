/* The three things to do with a plan. Each prints its own messages. */
#ifndef CLI_RUN_RUN_H
#define CLI_RUN_RUN_H

#include "plan/plan.h"

/* Reads the sources and writes the report. */
Status run_report(const Plan *plan);
/* --check. */
Status run_check(const Plan *plan);
/* --dump. */
Status run_dump(const Plan *plan);

#endif
