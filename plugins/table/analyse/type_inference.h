/* Deciding a column's type and unit from its cells, its name and the options. */
#ifndef TABLE_ANALYSE_TYPE_INFERENCE_H
#define TABLE_ANALYSE_TYPE_INFERENCE_H

#include "table/analyse/first_pass.h"

/* How the cells of one column become values. */
typedef struct Reading {
    CellRules rules;
    Kind kind;
    const PrUnit *unit;    /* cells that name a unit are converted to this one; may be NULL */
    bool has_date_serials; /* its times are a spreadsheet's numbers of days */
    PrTime epoch_unit;     /* if they are known to count this since 1970; else 0 */
} Reading;

/* Fails if its dates have two readings, or it was declared to hold times and does not. */
bool infer_column(const FirstPass *found, size_t index, PrColumn *column, Reading *reading,
                  PrError *error);

#endif
