#include "table/rows.h"

#include "table/heading.h"
#include "table/profile.h"
#include "table/roles.h"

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
    COLUMNS_REMARK,
    COLUMNS_WIDTH
};

static const PrColumn COLUMNS[COLUMNS_WIDTH] = {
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

enum {
    GROUPS_BY,
    GROUPS_GROUP,
    GROUPS_COLUMN,
    GROUPS_POSITION,
    GROUPS_UNIT,
    GROUPS_VALUES,
    GROUPS_MIN,
    GROUPS_MEAN,
    GROUPS_MAX,
    GROUPS_WIDTH
};

static const PrColumn GROUPS[GROUPS_WIDTH] = {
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

const PrTableSpec ROWS_TABLES[] = {
    {.name = "rows", .summary = "The input's own rows and columns.", .bulk = true},
    {.name = "columns",
     .summary = "A row per column: its type, missing values and range.",
     .columns = COLUMNS,
     .column_count = COLUMNS_WIDTH},
    {.name = "groups",
     .summary = "Each measured column's range for each value of the first key.",
     .columns = GROUPS,
     .column_count = GROUPS_WIDTH},
    {0},
};

static const char *const TYPE_NAMES[] = {
    [PR_REAL] = "number", [PR_INT] = "integer", [PR_TIME] = "time",
    [PR_BOOL] = "flag",   [PR_TEXT] = "text",
};

struct Rows {
    const PrHost *host;
    PrSource *source;
    PrTable *table;
    const PrColumn *columns;
    size_t column_count;
    size_t time_column; /* PR_NOT_FOUND if every row counts */
    int64_t counted;
    Profile *profiles;   /* per column; NULL if not wanted */
    size_t group_column; /* PR_NOT_FOUND if there is none, or it has too many values */
    PrValue groups[MOST_SERIES];
    size_t group_count;
    Spread *group_spreads; /* [group * column_count + column] */
};

static size_t first_with_role(const Rows *rows, PrRole role)
{
    for (size_t i = 0; i < rows->column_count; i++) {
        if (rows->columns[i].role == role) {
            return i;
        }
    }
    return PR_NOT_FOUND;
}

/* Without a key, the first text column may still name the rows, as in a table of results. */
static size_t choose_group_column(const Rows *rows)
{
    size_t chosen = first_with_role(rows, PR_ROLE_KEY);
    for (size_t i = 0; chosen == PR_NOT_FOUND && i < rows->column_count; i++) {
        if (rows->columns[i].type == PR_TEXT) {
            chosen = i;
        }
    }
    return chosen;
}

Rows *rows_open(const PrHost *host, PrSource *source, const PrColumn *columns, size_t count)
{
    Rows *rows = host->memory->allocate(1, sizeof *rows);
    *rows = (Rows){.host = host,
                   .source = source,
                   .columns = columns,
                   .column_count = count,
                   .time_column = PR_NOT_FOUND,
                   .group_column = PR_NOT_FOUND};
    rows->table = host->table->open(source, "rows", columns, count);
    if (host->source->period(source)->is_set) {
        rows->time_column = first_with_role(rows, PR_ROLE_TIME);
    }
    if (host->table->is_wanted(source, "columns")) {
        rows->profiles = host->memory->allocate(count, sizeof *rows->profiles);
    }
    if (host->table->is_wanted(source, "groups")) {
        rows->group_column = choose_group_column(rows);
        rows->group_spreads = host->memory->allocate(MOST_SERIES * count, sizeof(Spread));
    }
    return rows;
}

static bool is_number(const PrColumn *column)
{
    return column->type == PR_REAL || column->type == PR_INT;
}

/* Text is interned, so either type of key compares as an integer. */
static void add_to_group(Rows *rows, const PrValue *const *values, size_t row)
{
    PrValue key = values[rows->group_column][row];
    size_t group = 0;
    while (group < rows->group_count && rows->groups[group].integer != key.integer) {
        group++;
    }
    if (group == MOST_SERIES) {
        rows->group_column = PR_NOT_FOUND;
        return;
    }
    if (group == rows->group_count) {
        rows->groups[rows->group_count++] = key;
    }
    Spread *spreads = &rows->group_spreads[group * rows->column_count];
    for (size_t i = 0; i < rows->column_count; i++) {
        if (is_number(&rows->columns[i])) {
            spread_add(&spreads[i], value_as_number(rows->columns[i].type, values[i][row]));
        }
    }
}

static void summarize_row(Rows *rows, const PrValue *const *values, size_t row)
{
    rows->counted++;
    for (size_t i = 0; rows->profiles != NULL && i < rows->column_count; i++) {
        profile_add(rows->host, &rows->profiles[i], rows->columns[i].type, values[i][row]);
    }
    if (rows->group_column != PR_NOT_FOUND) {
        add_to_group(rows, values, row);
    }
}

bool rows_add(Rows *rows, const PrValue *const *values, size_t row_count)
{
    const PrPeriod *period = rows->host->source->period(rows->source);
    const PrValue *times = rows->time_column != PR_NOT_FOUND ? values[rows->time_column] : NULL;
    bool has_summary = rows->profiles != NULL || rows->group_column != PR_NOT_FOUND;
    for (size_t row = 0; has_summary && row < row_count; row++) {
        if (times == NULL ||
            (times[row].integer >= period->start && times[row].integer < period->end)) {
            summarize_row(rows, values, row);
        }
    }
    return rows->host->table->add_batch(rows->table, values, row_count);
}

static void write_column(const Rows *rows, PrTable *table, size_t index)
{
    const PrHost *host = rows->host;
    const PrColumn *column = &rows->columns[index];
    const Profile *profile = &rows->profiles[index];
    PrBuffer trend = {0};
    PrBuffer remark = {0};
    if (column->role == PR_ROLE_VALUE) {
        profile_append_trend(host, &trend, profile);
    }
    profile_append_remark(host, &remark, profile, column->type, host->source->zone(rows->source));
    PrValue cells[COLUMNS_WIDTH] = {
        [COLUMNS_NAME] = pr_text(column->name),
        [COLUMNS_TYPE] = pr_text(TYPE_NAMES[column->type]),
        [COLUMNS_UNIT] = pr_text(column->unit),
        [COLUMNS_VALUES] = pr_int(profile->present),
        [COLUMNS_MISSING] = pr_int(rows->counted - profile->present),
        [COLUMNS_TREND] = pr_text(trend.data),
        [COLUMNS_REMARK] = pr_text(remark.data),
    };
    spread_fill(&profile->spread, &cells[COLUMNS_MIN]);
    host->table->add_row(table, cells);
    free(trend.data);
    free(remark.data);
}

static char *group_name(const Rows *rows, size_t group)
{
    const PrColumn *key = &rows->columns[rows->group_column];
    PrValue value = rows->groups[group];
    if (pr_is_null(key->type, value)) {
        return NULL;
    }
    return key->type == PR_TEXT ? rows->host->memory->copy(pr_text_of(value.text))
                                : rows->host->memory->format("%lld", (long long)value.integer);
}

static void write_groups_of(const Rows *rows, PrTable *table, size_t index, int64_t position)
{
    const PrColumn *column = &rows->columns[index];
    for (size_t group = 0; group < rows->group_count; group++) {
        const Spread *spread = &rows->group_spreads[group * rows->column_count + index];
        char *name = group_name(rows, group);
        PrValue cells[GROUPS_WIDTH] = {
            [GROUPS_BY] = pr_text(rows->columns[rows->group_column].name),
            [GROUPS_GROUP] = pr_text(name),
            [GROUPS_COLUMN] = pr_text(column->name),
            [GROUPS_POSITION] = pr_int(position),
            [GROUPS_UNIT] = pr_text(column->unit),
            [GROUPS_VALUES] = pr_int(spread->count),
        };
        spread_fill(spread, &cells[GROUPS_MIN]);
        rows->host->table->add_row(table, cells);
        free(name);
    }
}

static bool is_measurement(const PrHost *host, const PrColumn *column)
{
    Heading heading = heading_read(host, column->name);
    return is_number(column) && column->role == PR_ROLE_VALUE && !heading.is_code &&
           !heading.is_member && !heading.is_step;
}

static void write_groups(const Rows *rows)
{
    PrTable *table = rows->host->table->open(rows->source, "groups", NULL, 0);
    int64_t position = 0;
    for (size_t i = 0; i < rows->column_count; i++) {
        if (is_measurement(rows->host, &rows->columns[i])) {
            write_groups_of(rows, table, i, ++position);
        }
    }
}

void rows_close(Rows *rows)
{
    if (rows == NULL) {
        return;
    }
    if (rows->profiles != NULL) {
        PrTable *table = rows->host->table->open(rows->source, "columns", NULL, 0);
        for (size_t i = 0; i < rows->column_count; i++) {
            write_column(rows, table, i);
            profile_release(rows->host, &rows->profiles[i]);
        }
    }
    if (rows->group_column != PR_NOT_FOUND && rows->group_count > 1) {
        write_groups(rows);
    }
    free(rows->profiles);
    free(rows->group_spreads);
    free(rows);
}
