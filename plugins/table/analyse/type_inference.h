/* Deciding each column's type, unit and role from the first pass and the options. */
#ifndef TABLE_ANALYSE_TYPE_INFERENCE_H
#define TABLE_ANALYSE_TYPE_INFERENCE_H

#include "lib/rows/roles.h"
#include "table/analyse/first_pass.h"

/* How the cells of one column become values. */
typedef struct Reading {
    CellRules rules;
    Kind kind;
    const PrUnit *unit;    /* cells that name a unit are converted to this one; may be NULL */
    bool has_date_serials; /* its times are a spreadsheet's numbers of days */
    PrTime epoch_unit;     /* if they are known to count this since 1970; else 0 */
} Reading;

/* The arrays follow the columns found. */
typedef struct Plan {
    PrColumn *columns;
    Reading *readings;
    Traits *traits;
    size_t count;
    size_t date_column;  /* with clock_column, a pair that was found to make one time; */
    size_t clock_column; /* otherwise both are PR_NOT_FOUND */
} Plan;

/* Release the plan even on failure. */
bool plan_make(const FirstPass *found, Plan *plan, PrError *error);
void plan_release(Plan *plan);

#endif
