/* The table `columns`: a row that describes each column, over the report's period. */
#include "lib/rows/profile.h"
#include "lib/rows/summary.h"

#include <stdlib.h>

enum {
    COLUMNS_NAME,
    COLUMNS_TYPE,
    COLUMNS_UNIT,
    COLUMNS_VALUES,
    COLUMNS_MISSING,
    COLUMNS_MIN,
    COLUMNS_MEAN,
    COLUMNS_MAX,
    COLUMNS_TREND,
    COLUMNS_REMARK
};

const PrColumn COLUMNS_TABLE[COLUMNS_TABLE_WIDTH] = {
    {.name = "column", .type = PR_TEXT, .label = "Column", .role = PR_ROLE_KEY},
    {.name = "type", .type = PR_TEXT, .label = "Type"},
    {.name = "unit", .type = PR_TEXT, .label = "Unit"},
    {.name = "values", .type = PR_INT, .label = "Values"},
    {.name = "missing", .type = PR_INT, .label = "Missing"},
    {.name = "min", .type = PR_REAL, .label = "Min"},
    {.name = "mean", .type = PR_REAL, .label = "Mean"},
    {.name = "max", .type = PR_REAL, .label = "Max"},
    {.name = "trend", .type = PR_TEXT, .label = "First to last row"},
    {.name = "remark", .type = PR_TEXT, .label = "Holds"},
};

static const char *const TYPE_NAMES[] = {
    [PR_REAL] = "number", [PR_INT] = "integer", [PR_TIME] = "time",
    [PR_BOOL] = "flag",   [PR_TEXT] = "text",
};

typedef struct Overview {
    const Subject *subject;
    Profile *profiles; /* per column */
    int64_t rows;
} Overview;

static void *open_columns(const Subject *subject)
{
    Overview *overview = pr_allocate(1, sizeof *overview);
    overview->subject = subject;
    overview->profiles = pr_allocate(subject->column_count, sizeof(Profile));
    return overview;
}

static void add_to_columns(void *state, const PrValue *const *values, size_t row_count)
{
    Overview *overview = state;
    const Subject *subject = overview->subject;
    for (size_t first = 0; first < row_count;) {
        size_t end = first;
        while (end < row_count && subject_counts_row(subject, values, end)) {
            end++;
        }
        for (size_t i = 0; end > first && i < subject->column_count; i++) {
            profile_add(&overview->profiles[i], subject->columns[i].type, values[i] + first,
                        end - first);
        }
        overview->rows += (int64_t)(end - first);
        first = end + 1;
    }
}

static void write_column(const Overview *overview, PrTable *table, size_t index)
{
    const Subject *subject = overview->subject;
    const PrColumn *column = &subject->columns[index];
    const Profile *profile = &overview->profiles[index];
    PrBuffer trend = {0};
    PrBuffer remark = {0};
    if (column->role == PR_ROLE_VALUE) {
        profile_append_trend(&trend, profile);
    }
    profile_append_remark(&remark, profile, column->type, pr_zone(subject->source));
    PrValue cells[COLUMNS_TABLE_WIDTH] = {
        [COLUMNS_NAME] = pr_text(column->name),
        [COLUMNS_TYPE] = pr_text(TYPE_NAMES[column->type]),
        [COLUMNS_UNIT] = pr_text(column->unit),
        [COLUMNS_VALUES] = pr_int(profile->present),
        [COLUMNS_MISSING] = pr_int(overview->rows - profile->present),
        [COLUMNS_TREND] = pr_text(trend.data),
        [COLUMNS_REMARK] = pr_text(remark.data),
    };
    spread_fill(&profile->spread, &cells[COLUMNS_MIN]);
    pr_add_row(table, cells);
    free(trend.data);
    free(remark.data);
}

static void close_columns(void *state)
{
    Overview *overview = state;
    const Subject *subject = overview->subject;
    PrTable *table = pr_table_open(subject->source, COLUMNS_SUMMARY.table, NULL, 0);
    for (size_t i = 0; i < subject->column_count; i++) {
        write_column(overview, table, i);
        profile_release(&overview->profiles[i]);
    }
    free(overview->profiles);
    free(overview);
}

const Summary COLUMNS_SUMMARY = {"columns", open_columns, add_to_columns, close_columns};
