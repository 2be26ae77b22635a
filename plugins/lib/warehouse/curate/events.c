#include "lib/warehouse/curate/events.h"

#include "lib/warehouse/curate/mapping.h"
#include "lib/warehouse/curate/schedulers.h"
#include "lib/warehouse/raw/classes.h"

#include <stdlib.h>
#include <strings.h>

enum { MAX_COLUMNS = 16, HTTP_OK = 200, HTTP_REDIRECT = 300 };

/* Larger values are faults of the recorder, and would overflow the sums. */
static const double MAX_DURATION_MS = 1e10;
static const double MAX_QUANTITY = 1e18;

static const unsigned char WAITS[] = {
#include "plugins/lib/warehouse/curate/waits.sql.inc"
};

/* Every kind's table starts with these. `slice` numbers the record's first telemetry row. */
enum { COLUMN_TIME, COLUMN_FILE, COLUMN_FAILED, COLUMN_SLICE, FIRST_OWN_COLUMN };
#define COMMON_COLUMNS                                                                \
    {"time", .type = PR_TIME}, {"file", .type = PR_TEXT}, {"failed", .type = PR_INT}, \
    {                                                                                 \
        "slice", .type = PR_INT                                                       \
    }

typedef struct Kind {
    const char *name;
    const char *scope;
    const char *required;
    const char *duration;          /* the column that gives it; NULL for an instant */
    PrColumn columns[MAX_COLUMNS]; /* PR_REAL ones are metrics; a NULL name ends them */
} Kind;

static const Kind KINDS[] = {
    {"requests",
     "request",
     "time, latency_ms",
     "latency_ms",
     {COMMON_COLUMNS,
      {.name = "latency_ms"},
      {.name = "ttft_ms"},
      {.name = "queue_ms"},
      {.name = "inter_token_ms"},
      {.name = "dns_ms"},
      {.name = "prompt_tokens"},
      {.name = "completion_tokens"},
      {"workload_point", .type = PR_TEXT},
      {"concurrency_point", .type = PR_INT}}},
    {"steps",
     "rank",
     "time, step, step_time_ms",
     "step_time_ms",
     {COMMON_COLUMNS,
      {"step", .type = PR_INT},
      {.name = "step_time_ms"},
      {.name = "compute_ms"},
      {.name = "collective_ms"},
      {.name = "data_wait_ms"},
      {.name = "tokens"},
      {"rank_id", .type = PR_TEXT},
      {"phase", .type = PR_TEXT},
      {"scale_point", .type = PR_INT}}},
    {"scheduler_events",
     "job",
     "time, event",
     NULL,
     {COMMON_COLUMNS, {"event", .type = PR_TEXT}, {"job_uid", .type = PR_TEXT}, {.name = "gpus"}}},
};

typedef struct Reader {
    Staging *staging;
    const Kind *kind;
    size_t column_count;
    DuckAppender *appender;
    PrValue row[MAX_COLUMNS];
    const char **keys;
    PrBuffer labels;
    int64_t slice_count;
    const Node *mappings; /* the first */
    Yield *yield;         /* of the file being read */
} Reader;

static bool is_kind(const Kind *kind, const char *name)
{
    PrText rest = pr_text_of(name);
    PrText stem = pr_text_cut(&rest, '-');
    stem = pr_text_cut(&stem, '.');
    return pr_text_is(stem, kind->name) &&
           words_have(".csv, .tsv, .jsonl, .ndjson", strrchr(name, '.'));
}

/* The one of `words` that is `written` in some case, or NULL. */
static const char *find_word(const char *const *words, const char *written)
{
    while (*words != NULL && strcasecmp(*words, written) != 0) {
        words++;
    }
    return *words;
}

static bool has_failed(const Record *record)
{
    static const char *const SUCCESSES[] = {"", "ok", "success", "succeeded", "completed", NULL};
    PrText status = record_text(record, "status");
    bool flag = false;
    double code = 0;
    if (pr_parse_flag(record_text(record, "failed"), &flag) && flag) {
        return true;
    }
    if (record_number(record, status, &code)) {
        return code < HTTP_OK || code >= HTTP_REDIRECT;
    }
    return find_word(SUCCESSES, pr_intern(status)) == NULL;
}

/* The events that mark a job's progress are taken in any case. */
static const char *event_name(const char *written)
{
    static const char *const STAGES[] = {"submitted", "admitted", "started", "finished", NULL};
    const char *stage = find_word(STAGES, written);
    return stage != NULL ? stage : written;
}

/* Returns what the text should have been, or NULL. */
static const char *read_cell(const Reader *reader, const Record *record, const PrColumn *column,
                             PrText text, PrValue *value)
{
    double number = 0;
    if (column->type == PR_TEXT) {
        const char *word = pr_intern(text);
        *value = pr_text(same(column->name, "event") ? event_name(word) : word);
        return NULL;
    }
    if (column->type == PR_TIME) {
        bool is_fit = parse_moment(text, reader->staging->metadata.zone, &value->integer) &&
                      value->integer < INT64_MAX - (PrTime)MAX_DURATION_MS * PR_MILLISECOND;
        return is_fit ? NULL : "a date and time, or a number since 1970";
    }
    double most = pr_text_ends(pr_text_of(column->name), "_ms") ? MAX_DURATION_MS : MAX_QUANTITY;
    if (!record_number(record, text, &number) || number < 0 || number > most) {
        return pr_keep_format(reader->staging->context->source, "a number from 0 to %g", most);
    }
    *value = column->type == PR_INT ? pr_int((int64_t)number) : pr_real(number);
    return column->type == PR_REAL || number == floor(number) ? NULL : "a whole number";
}

/* Returns why the record is unusable, or NULL. */
static const char *read_row(Reader *reader, const Record *record)
{
    const Kind *kind = reader->kind;
    Context *context = reader->staging->context;
    bool failed = kind->duration != NULL && has_failed(record);
    reader->row[COLUMN_FAILED] = pr_int(failed);
    reader->row[COLUMN_SLICE] = pr_int(reader->slice_count);
    for (size_t i = 0; i < reader->column_count; i = i == COLUMN_TIME ? FIRST_OWN_COLUMN : i + 1) {
        const PrColumn *column = &kind->columns[i];
        PrText text = record_text(record, column->name);
        reader->row[i] = pr_null(column->type);
        const char *expected =
            text.size > 0 ? read_cell(reader, record, column, text, &reader->row[i]) : NULL;
        if (expected != NULL) {
            return pr_keep_format(context->source, "%s must be %s, not '%.40s'", column->name,
                                  expected, pr_keep(context->source, text));
        }
        /* What failed may never have ended. */
        if (text.size == 0 && words_have(kind->required, column->name) &&
            !(failed && same(column->name, kind->duration))) {
            return pr_keep_format(context->source, "%s is missing", column->name);
        }
    }
    return NULL;
}

static PrValue own_value(const Reader *reader, const char *name, PrType type)
{
    for (size_t i = FIRST_OWN_COLUMN; i < reader->column_count; i++) {
        if (same(reader->kind->columns[i].name, name)) {
            return reader->row[i];
        }
    }
    return pr_null(type);
}

static bool has_column(const Reader *reader, const char *name)
{
    const Contract *contract = &reader->staging->warehouse->contract;
    return names_have(contract->row_keys, name) || names_have(contract->run_keys, name) ||
           words_have("time, event, step, workload_point, concurrency_point", name);
}

static bool is_metric(const Reader *reader, const Record *record, const Field *field, double *value)
{
    return record_number(record, field->text, value) &&
           !words_have("status, failed, phase, scale_point, message, reason, queue", field->name) &&
           !pr_text_ends(pr_text_of(field->name), "_id") && !has_column(reader, field->name);
}

static const char *unit_of(const char *metric)
{
    static const char *const UNITS[][2] = {
        {"_per_s", NULL}, {"_ms", "ms"}, {"_s", "s"}, {"_bytes", "B"}, {"_pct", "%"}};
    for (size_t i = 0; i < PR_COUNT(UNITS); i++) {
        if (pr_text_ends(pr_text_of(metric), UNITS[i][0])) {
            return UNITS[i][1];
        }
    }
    return NULL;
}

/* All that the slices of one record share. */
static Slice describe(Reader *reader, const Record *record)
{
    Names keys = reader->staging->warehouse->contract.row_keys;
    for (size_t i = 0; i < keys.count; i++) {
        PrText text = record_text(record, keys.items[i]);
        reader->keys[i] = text.size > 0 ? pr_intern(text) : NULL;
    }
    reader->labels.size = 0;
    for (size_t i = 0; i < record->count; i++) {
        const Field *field = &record->fields[i];
        if (!has_column(reader, field->name) && !is_metric(reader, record, field, &(double){0})) {
            labels_add(&reader->labels, field->name, field->text);
        }
    }
    double duration = own_value(reader, reader->kind->duration, PR_REAL).real;
    Slice slice = slice_of(NAN);
    slice.start = reader->row[COLUMN_TIME].integer;
    slice.end = slice.start + (isnan(duration) ? 0 : llround(duration * PR_MILLISECOND));
    slice.source = reader->kind->name;
    slice.scope = reader->kind->scope;
    slice.keys = reader->keys;
    slice.file = reader->row[COLUMN_FILE].text;
    slice.workload_point = own_value(reader, "workload_point", PR_TEXT).text;
    slice.concurrency_point = own_value(reader, "concurrency_point", PR_INT).integer;
    slice.step = own_value(reader, "step", PR_INT).integer;
    slice.labels = reader->labels.size > 0 ? reader->labels.data : NULL;
    return slice;
}

static bool add_slice(Reader *reader, Slice slice, const char *metric, const char *unit,
                      double value)
{
    slice.metric = metric;
    slice.unit = unit;
    slice.min = slice.mean = slice.max = slice.last = value;
    reader->slice_count++;
    return staging_add_slice(reader->staging, &slice, reader->staging->context->error);
}

static bool take(void *argument, const Record *record, const char **fault)
{
    Reader *reader = argument;
    Context *context = reader->staging->context;
    *fault = read_row(reader, record);
    if (*fault != NULL) {
        return true;
    }
    reader->yield->rows++;
    Slice slice = describe(reader, record);
    staging_see_time(reader->staging, slice.start);
    staging_see_time(reader->staging, slice.end);
    const char *event = own_value(reader, "event", PR_TEXT).text;
    bool ok = event != NULL ? add_slice(reader, slice, pr_intern_format("event:%s", event), NULL, 1)
                            : add_slice(reader, slice, "failed", NULL,
                                        (double)reader->row[COLUMN_FAILED].integer);
    for (size_t i = 0; ok && i < record->count; i++) {
        const Field *field = &record->fields[i];
        double value = 0;
        ok = !is_metric(reader, record, field, &value) ||
             add_slice(reader, slice, field->name, unit_of(field->name), value);
    }
    return ok && duck_append(reader->appender, reader->row, context->error);
}

static const Node *find_mapping(const Reader *reader, const char *path)
{
    const Node *mapping = reader->mappings;
    while (mapping != NULL && !mapping_covers(mapping, node_text(mapping, "kind"), path)) {
        mapping = mapping->next;
    }
    return mapping;
}

/* Leaves a file of another kind alone. */
static bool read_file(Reader *reader, const Artifact *artifact)
{
    Context *context = reader->staging->context;
    const Kind *kind = reader->kind;
    const char *name = plain_name(context, artifact->path);
    const char *ending = strrchr(name, '.');
    RecordFile file = {artifact->local,
                       words_have(".jsonl, .ndjson, .json", ending),
                       NULL,
                       kind->required,
                       reader,
                       take};
    const Node *mapping = find_mapping(reader, artifact->path);
    reader->row[COLUMN_FILE] = pr_text(artifact->path);
    if (mapping != NULL && !mapping_covers(mapping, kind->name, artifact->path)) {
        return true;
    }
    bool is_scheduler = mapping == NULL && kind->duration == NULL;
    if (is_scheduler && same(reader->yield->plugin, "slurm")) {
        reader->yield->kind = "sacct";
        return sacct_read(context, &file, metadata_zone_option(&reader->staging->metadata));
    }
    if (is_scheduler && file.is_json && is_kubernetes_events(file.path)) {
        reader->yield->kind = "kubernetes_events";
        return kubernetes_events_read(context, &file);
    }
    if (mapping == NULL && !is_kind(kind, name)) {
        return true;
    }
    reader->yield->kind = kind->name;
    return mapping != NULL ? mapping_read(reader->staging, mapping, &file)
                           : records_read(context, &file);
}

static bool read_kind(Reader *reader, const Kind *kind)
{
    const Manifest *manifest = reader->staging->manifest;
    Context *context = reader->staging->context;
    reader->kind = kind;
    reader->column_count = 0;
    while (kind->columns[reader->column_count].name != NULL) {
        reader->column_count++;
    }
    reader->appender = duck_appender_open(reader->staging->duck, kind->name, kind->columns,
                                          reader->column_count, context->error);
    bool ok = reader->appender != NULL;
    for (size_t i = 0; ok && i < manifest->count; i++) {
        reader->yield = &reader->staging->yields[i];
        ok = reader->yield->kind != NULL || read_file(reader, &manifest->files[i]);
    }
    ok = ok && duck_appender_flush(reader->appender, context->error);
    duck_appender_close(reader->appender);
    return ok;
}

bool events_read(Staging *staging)
{
    Reader reader = {.staging = staging};
    reader.keys = pr_allocate(staging->warehouse->contract.row_keys.count, sizeof(char *));
    bool ok = mappings_check(staging, &reader.mappings);
    for (size_t i = 0; ok && i < PR_COUNT(KINDS); i++) {
        ok = read_kind(&reader, &KINDS[i]);
    }
    free(reader.keys);
    free(reader.labels.data);
    return ok;
}

bool events_add_waits(Staging *staging)
{
    return duck_run(staging->duck, (const char *)WAITS, staging->context->error);
}
