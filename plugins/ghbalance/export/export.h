/* Files and text in layouts that other tools read. Each is written if its option is set. */
#ifndef GHBALANCE_EXPORT_EXPORT_H
#define GHBALANCE_EXPORT_EXPORT_H

#include "ghbalance/analyse/analysis.h"

/* `plan_output` and `durations_output`. */
bool export_plan(const Analysis *analysis, PrError *error);
/* `output`: the JSON, CSV, ranked table and step summary of sglang's balance script. */
bool export_sglang(const Analysis *analysis, PrError *error);

#endif
