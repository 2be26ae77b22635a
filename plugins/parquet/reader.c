#include "parquet/reader.h"

#include "lib/duckdb/duck.h"
#include "lib/rows/heading.h"
#include "lib/rows/roles.h"
#include "lib/rows/rows.h"
#include "parquet/written_times.h"

#include <stdlib.h>

enum { MOST_COLUMNS = 4096 };

/* A column as stored. Text is interned. */
typedef struct Stored {
    const char *name;
    const char *type; /* DuckDB's name for it */
    bool is_too_wide; /* it has integers beyond 63 bits, which are read as text */
} Stored;

typedef struct Reader {
    PrSource *source;
    Duck *duck;
    PrBuffer from; /* " FROM read_parquet(...)" */
    Stored *stored;
    size_t count;
    Traits *traits; /* per column */
    int64_t row_count;
    size_t written_time; /* the column of text or numbers that is read as times, or PR_NOT_FOUND */
    PrType written_type;
    int64_t unread_times;
    PrColumn *columns;
    Rows *rows;
    const PrValue **batch; /* per column: DuckDB's values, or a part of `zoned` */
    PrValue *zoned;
    size_t zoned_capacity;
    bool was_stopped; /* by the host, which reports why */
} Reader;

/* Runs `select` over the files, and releases it. */
static bool query(Reader *reader, PrBuffer *select, PrReceiver receiver, PrError *error)
{
    int64_t unfit_times = 0;
    pr_append(select, pr_text_of(reader->from.data));
    receiver.context = reader;
    DuckQuery request = {.sql = select->data, .unfit_times = &unfit_times};
    bool ok = duck_query(reader->duck, &request, &receiver, error);
    if (unfit_times > 0) {
        pr_note(reader->source, PR_WARNING, NULL, 0,
                "times outside the years 1678 to 2261 were read as missing (%lld)",
                (long long)unfit_times);
    }
    free(select->data);
    return ok;
}

static void name_files(Reader *reader, const PrFile *files, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pr_append(&reader->from, pr_text_of(i == 0 ? " FROM read_parquet([" : ", "));
        sql_add_path(&reader->from, files[i].path);
    }
    pr_append(&reader->from, pr_text_of("], union_by_name = true)"));
}

static bool take_description(void *context, const char *table, const PrValue *const *values,
                             size_t row_count, PrError *error)
{
    (void)table;
    Reader *reader = context;
    for (size_t row = 0; row < row_count; row++) {
        reader->stored = pr_array_append(reader->stored, reader->count, sizeof(Stored));
        reader->stored[reader->count++] = (Stored){values[0][row].text, values[1][row].text, false};
    }
    return reader->count <= MOST_COLUMNS ||
           pr_fail(error,
                   "the files have over %d columns; choose some with "
                   "the option 'columns'",
                   MOST_COLUMNS);
}

static bool describe_columns(Reader *reader, PrError *error)
{
    size_t count = 0;
    const char *const *wanted = pr_option_list(reader->source, "columns", &count);
    PrBuffer sql = {0};
    pr_append(&sql, pr_text_of(count == 0 ? "DESCRIBE SELECT *" : "DESCRIBE SELECT "));
    for (size_t i = 0; i < count; i++) {
        pr_append(&sql, pr_text_of(i > 0 ? ", " : ""));
        sql_add_name(&sql, wanted[i]);
    }
    return query(reader, &sql, (PrReceiver){.rows = take_description}, error);
}

static bool has_type(const Stored *column, const char *type)
{
    return strcmp(column->type, type) == 0;
}

static bool may_be_too_wide(const Stored *column)
{
    return has_type(column, "UBIGINT") || has_type(column, "HUGEINT");
}

static bool take_survey(void *context, const char *table, const PrValue *const *values,
                        size_t row_count, PrError *error)
{
    (void)table, (void)row_count, (void)error;
    Reader *reader = context;
    reader->row_count = values[0][0].integer;
    for (size_t i = 0; i < reader->count; i++) {
        int64_t answer = values[i + 1][0].integer;
        if (may_be_too_wide(&reader->stored[i])) {
            reader->stored[i].is_too_wide = answer == 1;
            reader->traits[i].distinct = reader->row_count;
        } else {
            reader->traits[i].distinct = answer;
        }
    }
    return true;
}

/* Asks one thing of each column that must be known before the table is opened. */
static bool survey_columns(Reader *reader, PrError *error)
{
    PrBuffer sql = {0};
    pr_append(&sql, pr_text_of("SELECT count(*)"));
    for (const Stored *column = reader->stored; column < reader->stored + reader->count; column++) {
        if (may_be_too_wide(column)) {
            pr_append(&sql, pr_text_of(", max("));
            sql_add_name(&sql, column->name);
            pr_append_format(&sql, ") > %lld", (long long)INT64_MAX);
        } else {
            pr_append(&sql, pr_text_of(", approx_count_distinct("));
            sql_add_name(&sql, column->name);
            pr_append(&sql, pr_text_of(")"));
        }
    }
    reader->traits = pr_allocate(reader->count, sizeof *reader->traits);
    return query(reader, &sql, (PrReceiver){.rows = take_survey}, error);
}

static bool take_range(void *context, const char *table, const PrValue *const *values,
                       size_t row_count, PrError *error)
{
    (void)table, (void)row_count, (void)error;
    Reader *reader = context;
    if (!written_times_fit(values[0][0].text, values[1][0].text)) {
        reader->written_time = PR_NOT_FOUND;
    }
    return true;
}

/* The column that `time` names. Else, if the files store no times, the first named as one. */
static bool find_written_time(Reader *reader, PrError *error)
{
    const char *wanted = pr_option_text(reader->source, "time");
    for (size_t i = 0; wanted == NULL && i < reader->count; i++) {
        if (has_type(&reader->stored[i], "DATE") ||
            pr_text_starts(pr_text_of(reader->stored[i].type), "TIMESTAMP")) {
            return true;
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && reader->written_time == PR_NOT_FOUND && i < reader->count; i++) {
        const Stored *column = &reader->stored[i];
        if ((wanted != NULL ? strcmp(column->name, wanted) == 0
                            : heading_read(column->name).is_time) &&
            pr_word_is_among(pr_text_of(column->type),
                             "VARCHAR INTEGER UINTEGER BIGINT UBIGINT DOUBLE")) {
            PrBuffer sql = {0};
            written_times_select_range(&sql, column->name, has_type(column, "VARCHAR"));
            reader->written_time = i;
            ok = query(reader, &sql, (PrReceiver){.rows = take_range}, error);
        }
    }
    return ok;
}

static bool open_rows(void *context, const char *table, const PrColumn *columns, size_t count,
                      PrError *error)
{
    (void)table;
    Reader *reader = context;
    const char *time_name = pr_option_text(reader->source, "time");
    bool has_time = time_name == NULL || strcmp(time_name, "none") == 0;
    reader->columns = pr_allocate(count, sizeof *columns);
    reader->batch = pr_allocate(count, sizeof(PrValue *));
    for (size_t i = 0; i < count; i++) {
        PrColumn *column = &reader->columns[i];
        *column = columns[i];
        if (i == reader->written_time) {
            reader->written_type = column->type;
            column->type = PR_TIME;
        }
        if (column->unit == NULL && (column->type == PR_REAL || column->type == PR_INT)) {
            Heading heading = heading_read(column->name);
            column->label = heading.label;
            column->unit = heading.unit;
        }
        has_time = has_time || (column->type == PR_TIME && strcmp(column->name, time_name) == 0);
    }
    if (!has_time) {
        return pr_fail(error,
                       "time: '%s' is no column of times; with the table plugin, "
                       "'time_format' can give their layout",
                       time_name);
    }
    roles_choose_time(reader->columns, count, time_name);
    roles_choose_keys(reader->columns, reader->traits, count, reader->row_count);
    reader->rows = rows_open(reader->source, reader->columns, reader->traits, count);
    return true;
}

static bool lacks_zone(const Reader *reader, size_t column)
{
    return reader->columns[column].type == PR_TIME &&
           !has_type(&reader->stored[column], "TIMESTAMP WITH TIME ZONE");
}

/* A time that the clocks show twice is the first, and one that they skip keeps the old offset. */
static PrTime from_wall_clock(const PrZone *zone, PrTime wall)
{
    if (wall < INT64_MIN + 2 * PR_DAY || wall > INT64_MAX - 2 * PR_DAY) {
        return wall;
    }
    PrTime earlier = pr_zone_offset(zone, wall - PR_DAY);
    PrTime later = pr_zone_offset(zone, wall + PR_DAY);
    bool is_after_change = pr_zone_offset(zone, wall - earlier) != earlier &&
                           pr_zone_offset(zone, wall - later) == later;
    return wall - (is_after_change ? later : earlier);
}

/* DuckDB hands over times without a zone as if they were in UTC. */
static const PrValue *const *settle_times(Reader *reader, const PrValue *const *values,
                                          size_t row_count)
{
    const PrZone *zone = pr_zone(reader->source);
    if (zone == NULL && reader->written_time == PR_NOT_FOUND) {
        return values;
    }
    reader->zoned = pr_array_reserve(reader->zoned, &reader->zoned_capacity,
                                     reader->count * row_count, sizeof(PrValue));
    for (size_t i = 0; i < reader->count; i++) {
        reader->batch[i] = values[i];
        PrValue *times = reader->zoned + i * row_count;
        bool is_utc =
            reader->columns[i].type == PR_TIME && heading_read(reader->columns[i].name).is_utc;
        if (i == reader->written_time) {
            reader->unread_times += written_times_read(reader->written_type, values[i], row_count,
                                                       is_utc ? NULL : zone, times);
            reader->batch[i] = times;
        } else if (!is_utc && lacks_zone(reader, i)) {
            for (size_t row = 0; row < row_count; row++) {
                times[row].integer = from_wall_clock(zone, values[i][row].integer);
            }
            reader->batch[i] = times;
        }
    }
    return reader->batch;
}

static bool add_rows(void *context, const char *table, const PrValue *const *values,
                     size_t row_count, PrError *error)
{
    (void)table, (void)error;
    Reader *reader = context;
    reader->was_stopped =
        !rows_add(reader->rows, settle_times(reader, values, row_count), row_count);
    return !reader->was_stopped;
}

static bool read_rows(Reader *reader, PrError *error)
{
    PrBuffer sql = {0};
    for (size_t i = 0; i < reader->count; i++) {
        pr_append(&sql, pr_text_of(i == 0 ? "SELECT " : ", "));
        sql_add_name(&sql, reader->stored[i].name);
        pr_append(&sql, pr_text_of(reader->stored[i].is_too_wide ? "::VARCHAR AS " : " AS "));
        sql_add_name(&sql, reader->stored[i].name);
    }
    return query(reader, &sql, (PrReceiver){.open = open_rows, .rows = add_rows}, error) ||
           reader->was_stopped;
}

bool parquet_read(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    if (rows_review(source)) {
        return true;
    }
    const PrFile *files = NULL;
    size_t file_count = 0;
    if (!pr_files(source, PR_FILES_CLAIMED, &files, &file_count, error)) {
        return false;
    }
    Reader reader = {
        .source = source, .duck = duck_open(NULL, error), .written_time = PR_NOT_FOUND};
    name_files(&reader, files, file_count);
    bool ok = reader.duck != NULL && describe_columns(&reader, error) &&
              survey_columns(&reader, error) && find_written_time(&reader, error) &&
              read_rows(&reader, error);
    if (reader.unread_times > 0) {
        pr_note(source, PR_WARNING, NULL, 0, "column '%s' has %s that could not be read as a time",
                reader.stored[reader.written_time].name, pr_counted(reader.unread_times, "value"));
    }
    if (!ok && file_count == 1) {
        PrError cause = *error;
        pr_fail(error, "%s: %s", files[0].name, cause.message);
    }
    rows_close(reader.rows);
    duck_close(reader.duck);
    free(reader.from.data);
    free(reader.stored);
    free(reader.traits);
    free(reader.columns);
    free(reader.batch);
    free(reader.zoned);
    return ok;
}
