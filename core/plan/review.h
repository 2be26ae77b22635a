/* Sources that review the tables of others, as <perfreport/entities.h> describes. */
#ifndef PLAN_REVIEW_H
#define PLAN_REVIEW_H

#include "host/record.h"
#include "plan/wiring.h"

#include <perfreport/entities.h>

bool source_is_reviewer(const SourcePlan *source);
/* A view of the table. */
PrRows review_rows(const Table *table);

/* Finds the tables that each reviewer names, and the order in which to read the sources. */
bool plan_link_reviews(Plan *plan, PrError *error);

/* Has the graph keep what the needed reviews take. Call it last before reading. */
bool reviews_wire(Wiring *wiring, PrError *error);
/* Whether `source` reviews a needed source, which may ask what it has related. */
bool reviewer_is_consulted(Wiring *wiring, const SourcePlan *source);
/* Once every source is read, with a record for each. False if the graph has halted. */
bool reviews_run(Wiring *wiring, SourceRecord *records);

#endif
