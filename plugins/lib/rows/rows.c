#include "lib/rows/rows.h"

#include "lib/rows/summary.h"

#include <stdlib.h>

const PrTableSpec ROWS_TABLES[] = {
    {.name = "rows", .summary = "The input's own rows and columns.", .bulk = true},
    {.name = "columns",
     .summary = "A row per column: its type, missing values and range.",
     .columns = COLUMNS_TABLE,
     .column_count = COLUMNS_TABLE_WIDTH},
    {.name = "groups",
     .summary = "Each measured column's range for each value of the first key.",
     .columns = GROUPS_TABLE,
     .column_count = GROUPS_TABLE_WIDTH},
    {.name = "measures",
     .summary = "The rows under fixed names: x or else row, series, and value1 to value12.",
     .bulk = true},
    {.name = "changes", .summary = "A row per step or creep in the level of a measured column."},
    {0},
};

static const Summary *const SUMMARIES[] = {&COLUMNS_SUMMARY, &GROUPS_SUMMARY, &MEASURES_SUMMARY,
                                           &CHANGES_SUMMARY, &SILENCE_SUMMARY};

struct Rows {
    Subject subject;
    PrTable *table;                       /* NULL in a review */
    void *summaries[PR_COUNT(SUMMARIES)]; /* NULL where there is none */
};

Rows *rows_open(PrSource *source, const PrColumn *columns, const Traits *traits, size_t count)
{
    Rows *rows = pr_allocate(1, sizeof *rows);
    pr_offer_review(source);
    rows->table = pr_review(source) == NULL ? pr_table_open(source, "rows", columns, count) : NULL;
    rows->subject = (Subject){
        .source = source,
        .columns = columns,
        .traits = traits,
        .column_count = count,
        .outline = roles_outline(columns, traits, count),
        .period = pr_period(source),
        .time = PR_NOT_FOUND,
    };
    for (size_t i = 0; rows->subject.period->is_set && i < count; i++) {
        if (columns[i].role == PR_ROLE_TIME) {
            rows->subject.time = i;
        }
    }
    for (size_t i = 0; i < PR_COUNT(SUMMARIES); i++) {
        if (pr_table_is_wanted(source, SUMMARIES[i]->table)) {
            rows->summaries[i] = SUMMARIES[i]->open(&rows->subject);
        }
    }
    return rows;
}

bool rows_add(Rows *rows, const PrValue *const *values, size_t row_count)
{
    for (size_t i = 0; i < PR_COUNT(SUMMARIES); i++) {
        if (rows->summaries[i] != NULL) {
            SUMMARIES[i]->add(rows->summaries[i], values, row_count);
        }
    }
    return rows->table == NULL || pr_add_batch(rows->table, values, row_count);
}

void rows_close(Rows *rows)
{
    if (rows == NULL) {
        return;
    }
    for (size_t i = 0; i < PR_COUNT(SUMMARIES); i++) {
        if (rows->summaries[i] != NULL) {
            SUMMARIES[i]->close(rows->summaries[i]);
        }
    }
    free(rows->subject.outline.measures);
    free(rows);
}
