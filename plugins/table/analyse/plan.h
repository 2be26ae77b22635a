/* The table that the input makes: its columns, their roles, and how each is read. */
#ifndef TABLE_ANALYSE_PLAN_H
#define TABLE_ANALYSE_PLAN_H

#include "lib/rows/roles.h"
#include "table/analyse/type_inference.h"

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
