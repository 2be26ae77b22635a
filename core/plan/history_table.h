/* The table `history`: each run's headline figures, for blocks to read. */
#ifndef PLAN_HISTORY_TABLE_H
#define PLAN_HISTORY_TABLE_H

#include "plan/plan.h"

enum {
    HISTORY_TIME,
    HISTORY_FIGURE,
    HISTORY_LABEL,
    HISTORY_VALUE,
    HISTORY_UNIT,
    HISTORY_COLUMN_COUNT
};

/* It stands among no plan's sources, and its one table has the same name. */
extern const SourcePlan HISTORY_SOURCE;
extern const PrColumn HISTORY_COLUMNS[HISTORY_COLUMN_COUNT];

#endif
