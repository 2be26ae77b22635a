/* The table `groups`: each measure for each value of one column, over the report's period. */
#include "lib/rows/profile.h"
#include "lib/rows/series.h"

#include <stdlib.h>

enum {
    GROUPS_BY,
    GROUPS_GROUP,
    GROUPS_COLUMN,
    GROUPS_POSITION,
    GROUPS_UNIT,
    GROUPS_VALUES,
    GROUPS_MIN,
    GROUPS_MEAN,
    GROUPS_MAX
};

const PrColumn GROUPS_TABLE[GROUPS_TABLE_WIDTH] = {
    {.name = "grouped_by", .type = PR_TEXT, .label = "Grouped by", .role = PR_ROLE_KEY},
    {.name = "group", .type = PR_TEXT, .label = "Group", .role = PR_ROLE_KEY},
    {.name = "column", .type = PR_TEXT, .label = "Column", .role = PR_ROLE_KEY},
    {.name = "position", .type = PR_INT, .label = "Position"},
    {.name = "unit", .type = PR_TEXT, .label = "Unit"},
    {.name = "values", .type = PR_INT, .label = "Values"},
    {.name = "min", .type = PR_REAL, .label = "Min"},
    {.name = "mean", .type = PR_REAL, .label = "Mean"},
    {.name = "max", .type = PR_REAL, .label = "Max"},
};

typedef struct Groups {
    const Subject *subject;
    size_t key;
    SeriesIndex *index;
    Spread spreads[MOST_SERIES][MOST_MEASURES];
} Groups;

/* Without a key, the first text column may still name the rows, as in a table of results. */
static size_t choose_key(const Subject *subject)
{
    size_t first_text = PR_NOT_FOUND;
    for (size_t i = 0; i < subject->column_count; i++) {
        if (subject->traits[i].distinct < 2 || subject->traits[i].distinct > MOST_SERIES) {
            continue;
        }
        if (subject->columns[i].role == PR_ROLE_KEY) {
            return i;
        }
        if (subject->columns[i].type == PR_TEXT && first_text == PR_NOT_FOUND) {
            first_text = i;
        }
    }
    return first_text;
}

static void *open_groups(const Subject *subject)
{
    size_t key = choose_key(subject);
    if (key == PR_NOT_FOUND) {
        return NULL;
    }
    Groups *groups = pr_allocate(1, sizeof *groups);
    groups->subject = subject;
    groups->key = key;
    groups->index = series_create(subject, key);
    return groups;
}

static void add_to_groups(void *state, const PrValue *const *values, size_t row_count)
{
    Groups *groups = state;
    const Subject *subject = groups->subject;
    for (size_t row = 0; row < row_count && series_count(groups->index) <= MOST_SERIES; row++) {
        if (!subject_counts_row(subject, values, row)) {
            continue;
        }
        size_t group = series_of_row(groups->index, values, row);
        for (size_t i = 0; group < MOST_SERIES && i < subject_measure_count(subject); i++) {
            size_t column = subject->outline.measures[i];
            spread_add(&groups->spreads[group][i],
                       value_as_number(subject->columns[column].type, values[column][row]));
        }
    }
}

static void write_measure(const Groups *groups, PrTable *table, size_t measure)
{
    const Subject *subject = groups->subject;
    const PrColumn *column = &subject->columns[subject->outline.measures[measure]];
    for (size_t group = 0; group < series_count(groups->index); group++) {
        const Spread *spread = &groups->spreads[group][measure];
        PrValue cells[GROUPS_TABLE_WIDTH] = {
            [GROUPS_BY] = pr_text(subject->columns[groups->key].name),
            [GROUPS_GROUP] = pr_text(series_name(groups->index, group)),
            [GROUPS_COLUMN] = pr_text(column->name),
            [GROUPS_POSITION] = pr_int((int64_t)measure + 1),
            [GROUPS_UNIT] = pr_text(column->unit),
            [GROUPS_VALUES] = pr_int(spread->count),
        };
        spread_fill(spread, &cells[GROUPS_MIN]);
        pr_add_row(table, cells);
    }
}

static void close_groups(void *state)
{
    Groups *groups = state;
    const Subject *subject = groups->subject;
    PrTable *table = pr_table_open(subject->source, GROUPS_SUMMARY.table, NULL, 0);
    bool is_complete = series_count(groups->index) <= MOST_SERIES;
    for (size_t i = 0; is_complete && i < subject_measure_count(subject); i++) {
        write_measure(groups, table, i);
    }
    series_destroy(groups->index);
    free(groups);
}

const Summary GROUPS_SUMMARY = {"groups", open_groups, add_to_groups, close_groups};
