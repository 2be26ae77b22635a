#include "plan/history_table.h"

/* `time` lacks PR_ROLE_TIME, or the report's period would leave only the newest run. */
const PrColumn HISTORY_COLUMNS[HISTORY_COLUMN_COUNT] = {
    [HISTORY_TIME] = {.name = "time", .type = PR_TIME, .label = "Run", .role = PR_ROLE_KEY},
    [HISTORY_FIGURE] = {.name = "figure", .type = PR_TEXT, .label = "Figure", .role = PR_ROLE_KEY},
    [HISTORY_LABEL] = {.name = "label", .type = PR_TEXT, .label = "Label"},
    [HISTORY_VALUE] = {.name = "value", .type = PR_REAL, .label = "Value"},
    [HISTORY_UNIT] = {.name = "unit", .type = PR_TEXT, .label = "Unit"},
};

static const PrTableSpec TABLES[] = {
    {.name = "history", .columns = HISTORY_COLUMNS, .column_count = HISTORY_COLUMN_COUNT},
    {0},
};

static const PrPlugin DESCRIPTOR = {.name = "history", .tables = TABLES};
static const Plugin PLUGIN = {.name = "history", .descriptor = &DESCRIPTOR};

const SourcePlan HISTORY_SOURCE = {.name = "history", .plugin = &PLUGIN};
