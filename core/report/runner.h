/* The kinds of section that a report is made of, for plan_build. */
#ifndef REPORT_RUNNER_H
#define REPORT_RUNNER_H

#include "plan/plan.h"

extern const Runner REPORT_RUNNER;

#endif
