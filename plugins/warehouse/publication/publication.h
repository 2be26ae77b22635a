/* The publication report: one serving run, its sweep and repeats, against a baseline. */
#ifndef WAREHOUSE_PUBLICATION_PUBLICATION_H
#define WAREHOUSE_PUBLICATION_PUBLICATION_H

#include "lib/warehouse/context.h"
#include "lib/warehouse/query/session.h"

#define TRIALS_TABLE "serving_trials"
#define POINTS_TABLE "serving_points"
#define CHANGES_TABLE "serving_changes"

/* Fills those tables and reports findings, if any of `runs` has serving results. None is all. */
bool publication_write(Context *context, Session *session, Names runs);

#endif
