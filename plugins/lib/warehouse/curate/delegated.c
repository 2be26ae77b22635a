#include "lib/warehouse/curate/delegated.h"

#include "lib/warehouse/curate/results.h"
#include "lib/warehouse/curate/series.h"

#include <stdlib.h>

typedef struct Reader Reader;

/* One row of a batch. */
typedef struct Row {
    Columns columns;
    const PrValue *const *values;
    size_t index;
} Row;

typedef struct Feed {
    const char *plugin;
    const char *table;
    bool (*take)(Reader *reader, Row row, PrError *error);
} Feed;

/* Its texts are interned or kept, so the bytes of the struct identify a series. */
typedef struct SeriesKey {
    const char *place;
    const char *metric;
    const char *labels;
} SeriesKey;

static bool take_gpu_sample(Reader *reader, Row row, PrError *error);
static bool take_gpu(Reader *reader, Row row, PrError *error);
static bool take_scraped(Reader *reader, Row row, PrError *error);
static bool take_result(Reader *reader, Row row, PrError *error);
static bool take_io_summary(Reader *reader, Row row, PrError *error);

static const Feed FEEDS[] = {
    {"gpustats", "samples", take_gpu_sample}, {"gpustats", "gpus", take_gpu},
    {"prometheus", "samples", take_scraped},  {"hfbench", "records", take_result},
    {"iotrace", "summary", take_io_summary},
};

struct Reader {
    Staging *staging;
    Context *context;
    const char *plugin;
    const char *file;
    const char *folder;
    Columns columns[PR_COUNT(FEEDS)];
    PrDict *series_keys;
    PrDict *scraped; /* the same keys without their place */
    Series *series;
    size_t series_count;
    size_t first_of_file; /* the first series that this file made */
    int64_t sample_count;
};

static PrValue cell(Row row, const char *name, PrType type)
{
    for (size_t i = 0; i < row.columns.count; i++) {
        if (row.columns.items[i].type == type && strcmp(row.columns.items[i].name, name) == 0) {
            return row.values[i][row.index];
        }
    }
    return pr_null(type);
}

static const char *text_cell(Row row, const char *name)
{
    return cell(row, name, PR_TEXT).text;
}

/* NaN unless the column holds a quantity. */
static double number_at(Row row, size_t column)
{
    PrType type = row.columns.items[column].type;
    PrValue value = row.values[column][row.index];
    if (type == PR_TEXT || type == PR_TIME || pr_is_null(type, value)) {
        return NAN;
    }
    return type == PR_REAL ? value.real : (double)value.integer;
}

static Series *find_series(Reader *reader, SeriesKey key, bool *is_new)
{
    size_t number = pr_dict_add(reader->series_keys, (PrText){(const char *)&key, sizeof key});
    *is_new = number == reader->series_count;
    if (*is_new) {
        reader->series = pr_array_append(reader->series, number, sizeof(Series));
        reader->series_count++;
        Series *series = &reader->series[number];
        *series = (Series){.like = slice_of(NAN)};
        series->like.source = reader->plugin;
        series->like.scope = "run";
        series->like.metric = key.metric;
        series->like.keys =
            pr_allocate(reader->staging->warehouse->contract.row_keys.count, sizeof(char *));
    }
    return &reader->series[number];
}

static void add_sample(Reader *reader, Series *series, PrTime time, double value)
{
    if (!isfinite(value)) {
        return;
    }
    series->samples = pr_array_append(series->samples, series->count, sizeof(Sample));
    series->samples[series->count++] = (Sample){time, value, reader->file};
    reader->sample_count++;
    if (!same(reader->plugin, "hfbench")) {
        staging_see_time(reader->staging, time);
    } else if (time > reader->staging->latest_result) {
        reader->staging->latest_result = time;
    }
}

/* The file's own label, then the pairs of a name and a value that may be NULL. */
static const char *file_labels(Reader *reader, const char *const (*pairs)[2], size_t count)
{
    PrBuffer labels = {0};
    labels_add(&labels, "file", pr_text_of(reader->file));
    for (size_t i = 0; i < count; i++) {
        if (pairs[i][1] != NULL) {
            labels_add(&labels, pairs[i][0], pr_text_of(pairs[i][1]));
        }
    }
    return pr_buffer_intern(&labels);
}

static const char *gpu_labels(Reader *reader, const char *gpu)
{
    return file_labels(reader, &(const char *const[2]){"gpu", gpu}, 1);
}

static SeriesKind gpu_column_kind(const char *name)
{
    PrText text = pr_text_of(name);
    if (pr_text_ends(text, "_time") || pr_text_ends(text, "_counter") ||
        pr_text_starts(text, "ecc_")) {
        return SERIES_COUNTER;
    }
    return same(name, "clock_reasons") ? SERIES_CODE : SERIES_GAUGE;
}

static bool take_gpu_sample(Reader *reader, Row row, PrError *error)
{
    (void)error;
    const char *gpu = text_cell(row, "gpu");
    PrTime time = cell(row, "time", PR_TIME).integer;
    for (size_t i = 0; i < row.columns.count; i++) {
        const PrColumn *column = &row.columns.items[i];
        double value = number_at(row, i);
        if (isnan(value) || same(column->name, "elapsed") || same(column->name, "sample")) {
            continue;
        }
        bool is_new = false;
        Series *series = find_series(reader, (SeriesKey){reader->file, column->name, gpu}, &is_new);
        if (is_new) {
            series->kind = gpu_column_kind(column->name);
            series->like.scope = "gpu";
            series->like.unit = column->unit;
            series->like.labels = gpu_labels(reader, gpu);
        }
        add_sample(reader, series, time, value);
    }
    return true;
}

static void see_gpu_model(Reader *reader, const char *model)
{
    if (reader->staging->gpu_model == NULL) {
        reader->staging->gpu_model = model;
    }
}

/* Comes after the GPU's samples. */
static bool take_gpu(Reader *reader, Row row, PrError *error)
{
    (void)error;
    Names keys = reader->staging->warehouse->contract.row_keys;
    const char *labels = gpu_labels(reader, text_cell(row, "gpu"));
    for (size_t i = reader->first_of_file; i < reader->series_count; i++) {
        Slice *like = &reader->series[i].like;
        for (size_t key = 0; like->labels == labels && key < keys.count; key++) {
            if (words_have("gpu_uuid, node_name", keys.items[key])) {
                like->keys[key] =
                    text_cell(row, same(keys.items[key], "gpu_uuid") ? "uuid" : "node");
            }
        }
    }
    see_gpu_model(reader, text_cell(row, "model"));
    return true;
}

static const char *label_value(Context *context, const char *labels, const char *name)
{
    const char *opening = pr_keep_format(context->source, ",%s=\"", name);
    const char *start = strstr(pr_keep_format(context->source, ",%s", labels), opening);
    if (start == NULL) {
        return NULL;
    }
    PrBuffer value = {0};
    for (const char *c = start + strlen(opening); *c != '\0' && *c != '"'; c++) {
        bool is_escape = *c == '\\' && c[1] != '\0';
        c += is_escape;
        pr_append(&value, (PrText){is_escape && *c == 'n' ? "\n" : c, 1});
    }
    return value.size > 0 ? pr_keep_buffer(context->source, &value) : NULL;
}

static void describe_scraped(Reader *reader, Row row, SeriesKey key, Series *series)
{
    static const char *const SCOPES[][2] = {
        {"node_name", "node"}, {"pod_uid", "pod"}, {"gpu_uuid", "gpu"}};
    const char *labels = key.labels != NULL ? key.labels : "";
    const char *kind = text_cell(row, "kind");
    series->kind = same(kind, "counter") ? SERIES_COUNTER : SERIES_GAUGE;
    series->kind = same(kind, "code") ? SERIES_CODE : series->kind;
    series->like.unit = text_cell(row, "unit");
    for (size_t i = 0; i < PR_COUNT(SCOPES); i++) {
        series->like.scope =
            text_cell(row, SCOPES[i][0]) != NULL ? SCOPES[i][1] : series->like.scope;
    }
    Names keys = reader->staging->warehouse->contract.row_keys;
    for (size_t i = 0; i < keys.count; i++) {
        const char *known = text_cell(row, keys.items[i]);
        series->like.keys[i] =
            known != NULL ? known : label_value(reader->context, labels, keys.items[i]);
    }
    PrBuffer text = {0};
    pr_append(&text, pr_text_of(labels));
    key.place = NULL;
    size_t known = pr_dict_count(reader->scraped);
    if (pr_dict_add(reader->scraped, (PrText){(const char *)&key, sizeof key}) < known) {
        labels_add(&text, "folder", pr_text_of(reader->folder));
    }
    labels = pr_keep_buffer(reader->context->source, &text);
    series->like.labels = labels[0] != '\0' ? labels : NULL;
    see_gpu_model(reader, text_cell(row, "gpu_model"));
}

/* A series goes on from one file to the next within a folder. */
static bool take_scraped(Reader *reader, Row row, PrError *error)
{
    (void)error;
    SeriesKey key = {reader->folder, text_cell(row, "metric"), text_cell(row, "labels")};
    bool is_new = false;
    Series *series = find_series(reader, key, &is_new);
    if (is_new) {
        describe_scraped(reader, row, key, series);
    }
    add_sample(reader, series, cell(row, "time", PR_TIME).integer,
               cell(row, "value", PR_REAL).real);
    return true;
}

static void add_figure(Reader *reader, SeriesKey key, const char *unit, PrTime time, double value)
{
    bool is_new = false;
    Series *series = find_series(reader, key, &is_new);
    series->like.labels = key.labels;
    series->like.unit = unit;
    add_sample(reader, series, time, value);
}

static bool take_result(Reader *reader, Row row, PrError *error)
{
    (void)error;
    const char *const pairs[][2] = {{"benchmark", text_cell(row, "model_id")},
                                    {"variant", text_cell(row, "variant")}};
    SeriesKey key = {reader->file, text_cell(row, "metric"),
                     file_labels(reader, pairs, PR_COUNT(pairs))};
    add_figure(reader, key, text_cell(row, "unit"), cell(row, "time", PR_TIME).integer,
               cell(row, "value", PR_REAL).real);
    return true;
}

static bool take_io_summary(Reader *reader, Row row, PrError *error)
{
    (void)error;
    for (size_t i = 0; i < row.columns.count; i++) {
        const PrColumn *column = &row.columns.items[i];
        SeriesKey key = {reader->file, column->name, file_labels(reader, NULL, 0)};
        add_figure(reader, key, column->unit, PR_NULL_INT, number_at(row, i));
    }
    return true;
}

/* With a NULL `table`, any feed of the plugin. PR_NOT_FOUND if there is none. */
static size_t find_feed(const char *plugin, const char *table)
{
    for (size_t i = 0; i < PR_COUNT(FEEDS); i++) {
        if (same(FEEDS[i].plugin, plugin) && (table == NULL || same(FEEDS[i].table, table))) {
            return i;
        }
    }
    return PR_NOT_FOUND;
}

static bool open_table(void *argument, const char *table, const PrColumn *columns, size_t count,
                       PrError *error)
{
    (void)error;
    Reader *reader = argument;
    size_t feed = find_feed(reader->plugin, table);
    if (feed == PR_NOT_FOUND) {
        return true;
    }
    free(reader->columns[feed].items);
    reader->columns[feed] = (Columns){pr_allocate(count, sizeof *columns), count};
    for (size_t i = 0; i < count; i++) {
        const char *unit = columns[i].unit;
        reader->columns[feed].items[i] =
            (PrColumn){pr_intern(pr_text_of(columns[i].name)), columns[i].type,
                       .unit = unit != NULL ? pr_intern(pr_text_of(unit)) : NULL};
    }
    return true;
}

static bool take_rows(void *argument, const char *table, const PrValue *const *values, size_t count,
                      PrError *error)
{
    Reader *reader = argument;
    size_t feed = find_feed(reader->plugin, table);
    for (size_t i = 0; feed != PR_NOT_FOUND && i < count; i++) {
        if (!FEEDS[feed].take(reader, (Row){reader->columns[feed], values, i}, error)) {
            return false;
        }
    }
    return true;
}

static void read_file(Reader *reader, const Artifact *file)
{
    Context *context = reader->context;
    Yield *yield = &reader->staging->yields[file - reader->staging->manifest->files];
    bool is_trial = same(yield->kind, RESULTS_KIND) && yield->rows > 0;
    size_t feed = find_feed(yield->plugin, NULL);
    if (feed == PR_NOT_FOUND || (yield->kind != NULL && !is_trial)) {
        return;
    }
    reader->plugin = FEEDS[feed].plugin;
    reader->file = file->path;
    reader->folder = pr_intern(pr_text_of(pr_path_folder(file->path)));
    reader->first_of_file = reader->series_count;
    reader->sample_count = 0;
    const char *zone = metadata_zone_option(&reader->staging->metadata);
    const char *const plain[] = {"timezone", zone, NULL};
    const char *const all_days[] = {"timezone", zone, "days", "0", "gate", "none", NULL};
    PrError cause;
    if (!pr_read_with(context->source, reader->plugin, file->local,
                      same(reader->plugin, "hfbench") ? all_days : plain,
                      &(PrReceiver){reader, open_table, take_rows}, &cause)) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "%s is stored, but not all of it is in the tables: %s", file->path, cause.message);
    }
    if (!is_trial) {
        yield->kind = reader->plugin;
        yield->rows = reader->sample_count;
    }
}

static void release(Reader *reader)
{
    for (size_t i = 0; i < reader->series_count; i++) {
        free(reader->series[i].samples);
        free(reader->series[i].like.keys);
    }
    for (size_t i = 0; i < PR_COUNT(FEEDS); i++) {
        free(reader->columns[i].items);
    }
    free(reader->series);
    pr_dict_destroy(reader->series_keys);
    pr_dict_destroy(reader->scraped);
}

bool delegated_read(Staging *staging)
{
    const Manifest *manifest = staging->manifest;
    Reader reader = {staging, staging->context, .series_keys = pr_dict_create(),
                     .scraped = pr_dict_create()};
    const Artifact **files = staging_natural_order(staging);
    for (size_t i = 0; i < manifest->count; i++) {
        read_file(&reader, files[i]);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < reader.series_count; i++) {
        ok = series_summarise(staging, &reader.series[i]);
    }
    free(files);
    release(&reader);
    return ok;
}
