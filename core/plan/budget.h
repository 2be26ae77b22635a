/* The [report] keys of the prom format, and the cardinality budget of the contract they name. */
#ifndef PLAN_BUDGET_H
#define PLAN_BUDGET_H

#include "config/options.h"
#include "document/publishing.h"

/* Start `publishing` from all zeros, and release it even after a failure. */
bool budget_resolve(const Options *options, const char *report_name, Publishing *publishing,
                    PrError *error);

#endif
