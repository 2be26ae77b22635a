#include "prometheus/tables.h"

#include "prometheus/slices.h"

#include <stdlib.h>

enum { MAX_LABEL_COLUMNS = 64, SPELLINGS = 3 };

#define KEY(column, heading)                                                       \
    {                                                                              \
        .name = (column), .type = PR_TEXT, .label = (heading), .role = PR_ROLE_KEY \
    }
#define TEXT(column, heading)                                 \
    {                                                         \
        .name = (column), .type = PR_TEXT, .label = (heading) \
    }
#define REAL(column, heading)                                 \
    {                                                         \
        .name = (column), .type = PR_REAL, .label = (heading) \
    }
#define TIME                                                                   \
    {                                                                          \
        .name = "time", .type = PR_TIME, .label = "Time", .role = PR_ROLE_TIME \
    }

enum { SAMPLE_TIME, SAMPLE_METRIC, SAMPLE_LABELS, SAMPLE_VALUE, SAMPLE_UNIT, SAMPLE_KIND };

static const PrColumn SAMPLES[] = {
    TIME,
    KEY("metric", "Metric"),
    KEY("labels", "Labels"),
    REAL("value", "Value"),
    TEXT("unit", "Unit"),
    TEXT("kind", "Kind"),
};

/* It follows the labels' columns, which keep their places from the first release. */
static const PrColumn IS_REPEAT = {
    .name = "is_repeat", .type = PR_BOOL, .label = "Repeats its card"};

/* A column, and the labels that fill it, of which the first that a series has is taken. */
typedef struct LabelColumn {
    const char *name;
    const char *labels[SPELLINGS];
} LabelColumn;

static const LabelColumn RESOURCES[] = {
    {"node_name", {NULL}},
    {"gpu_uuid", {"gpu_uuid", "UUID"}},
    {"gpu_model", {"gpu_model", "modelName"}},
    {"pod_uid", {"pod_uid"}},
    {"rank_id", {"rank_id", "rank"}},
    {"mig_instance", {"GPU_I_ID"}},
};

static const PrColumn SERIES[] = {
    KEY("metric", "Name"),
    KEY("labels", "Labels"),
    TEXT("title", "Metric"),
    TEXT("series", "Series"),
    TEXT("unit", "Unit"),
    TEXT("kind", "Kind"),
    {.name = "readings", .type = PR_INT, .label = "Readings"},
    {.name = "missing", .type = PR_INT, .label = "No reading"},
    REAL("min", "Least"),
    REAL("mean", "Mean"),
    REAL("max", "Greatest"),
    REAL("last", "Last"),
    REAL("increase", "Increase"),
    TEXT("node", "Node"),
    TEXT("gpu", "GPU"),
};

static const PrColumn FAULTS[] = {
    KEY("node", "Node"),
    KEY("gpu", "GPU"),
    KEY("fault", "Fault"),
    REAL("value", "Code or count"),
    REAL("increase", "New in the period"),
    {.name = "since", .type = PR_TIME, .label = "Since"},
};

static const PrColumn SILENCES[] = {
    KEY("node", "Node"),
    KEY("gpu", "GPU"),
    {.name = "last", .type = PR_TIME, .label = "Last reading"},
    {.name = "silent", .type = PR_REAL, .label = "Silent for", .unit = "s"},
};

static const PrColumn HISTOGRAMS[] = {
    KEY("metric", "Name"),    KEY("labels", "Labels"), TEXT("title", "Metric"),
    TEXT("series", "Series"), TEXT("unit", "Unit"),    TEXT("since", "Since"),
    REAL("count", "Count"),   REAL("mean", "Mean"),    REAL("p50", "p50"),
    REAL("p95", "p95"),       REAL("p99", "p99"),
};

static const PrColumn TRENDS[] = {
    TIME,
    KEY("title", "Metric"),
    KEY("series", "Series"),
    REAL("value", "Value"),
    TEXT("unit", "Unit"),
};

const PrTableSpec PROMETHEUS_TABLES[] = {
    {"samples", "A row for each sample", .bulk = true},
    {"series", "A row for each series, over the period", SERIES, PR_COUNT(SERIES), false},
    {"histograms", "Percentiles estimated from buckets", HISTOGRAMS, PR_COUNT(HISTOGRAMS), false},
    {"trends", "The charted series, with counters as rates", TRENDS, PR_COUNT(TRENDS), true},
    {"faults", "GPUs with XID or memory errors", FAULTS, PR_COUNT(FAULTS), false},
    {"silences", "Nodes and GPUs whose metrics stopped", SILENCES, PR_COUNT(SILENCES), false},
    {0},
};

const PrTableSpec *table_spec(const char *name)
{
    const PrTableSpec *spec = PROMETHEUS_TABLES;
    while (strcmp(spec->name, name) != 0) {
        spec++;
    }
    return spec;
}

static const char *resource_of(const Series *series, const LabelColumn *column)
{
    const char *value = NULL;
    for (size_t i = 0; value == NULL && i < SPELLINGS && column->labels[i] != NULL; i++) {
        value = series_label(series, column->labels[i]);
    }
    /* vLLM's model_name is a language model; on DCGM's per-link series it is the GPU's. */
    if (value == NULL && strcmp(column->name, "gpu_model") == 0 &&
        pr_text_starts(pr_text_of(series->origin), "DCGM_")) {
        value = series_label(series, "model_name");
    }
    return strcmp(column->name, "node_name") == 0 ? series_node(series) : value;
}

typedef struct SampleLayout {
    PrColumn columns[PR_COUNT(SAMPLES) + PR_COUNT(RESOURCES) + MAX_LABEL_COLUMNS + 1];
    LabelColumn sources[PR_COUNT(RESOURCES) + MAX_LABEL_COLUMNS];
    size_t count; /* of the columns before IS_REPEAT */
} SampleLayout;

static void add_label_column(SampleLayout *layout, LabelColumn source)
{
    layout->sources[layout->count - PR_COUNT(SAMPLES)] = source;
    layout->columns[layout->count++] = (PrColumn)KEY(source.name, NULL);
    layout->columns[layout->count] = IS_REPEAT;
}

static bool lay_out_samples(const Collection *collection, SampleLayout *layout, PrError *error)
{
    memcpy(layout->columns, SAMPLES, sizeof SAMPLES);
    layout->count = PR_COUNT(SAMPLES);
    for (size_t i = 0; i < PR_COUNT(RESOURCES); i++) {
        add_label_column(layout, RESOURCES[i]);
    }
    size_t count = 0;
    const char *const *names = pr_option_list(collection->source, "keep_labels", &count);
    if (count > MAX_LABEL_COLUMNS) {
        return pr_fail(error, "keep_labels takes at most %d names", MAX_LABEL_COLUMNS);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c <= layout->count; c++) {
            if (strcmp(layout->columns[c].name, names[i]) == 0) {
                return pr_fail(error, "keep_labels: there is a column '%s' already", names[i]);
            }
        }
        add_label_column(layout, (LabelColumn){names[i], {names[i]}});
    }
    return true;
}

enum { BATCH_ROWS = 1024 };

/* `cells` has room for a batch of every column. */
static void write_samples_of(const Series *series, const SampleLayout *layout, PrTable *table,
                             PrValue *cells)
{
    const char *texts[PR_COUNT(layout->columns)] = {[SAMPLE_METRIC] = series->metric,
                                                    [SAMPLE_LABELS] = series->label_text,
                                                    [SAMPLE_UNIT] = series->meaning.unit,
                                                    [SAMPLE_KIND] =
                                                        kind_name(series->meaning.kind)};
    const PrValue *columns[PR_COUNT(layout->columns)];
    for (size_t c = 0; c < layout->count; c++) {
        const char *text = c < PR_COUNT(SAMPLES)
                               ? texts[c]
                               : resource_of(series, &layout->sources[c - PR_COUNT(SAMPLES)]);
        text = pr_intern_string(text);
        columns[c] = cells + c * BATCH_ROWS;
        for (size_t row = 0; row < BATCH_ROWS && row < series->point_count; row++) {
            cells[c * BATCH_ROWS + row] = pr_text(text);
        }
    }
    columns[layout->count] = cells + layout->count * BATCH_ROWS;
    for (size_t done = 0; done < series->point_count; done += BATCH_ROWS) {
        size_t rows = 0;
        for (; rows < BATCH_ROWS && done + rows < series->point_count; rows++) {
            cells[SAMPLE_TIME * BATCH_ROWS + rows] = pr_int(series->points[done + rows].time);
            cells[SAMPLE_VALUE * BATCH_ROWS + rows] = pr_real(series->points[done + rows].value);
            cells[layout->count * BATCH_ROWS + rows] =
                pr_int(series->is_repeat != NULL && series->is_repeat[done + rows]);
        }
        pr_add_batch(table, columns, rows);
    }
}

bool tables_write_samples(const Collection *collection, PrError *error)
{
    SampleLayout layout;
    if (!lay_out_samples(collection, &layout, error)) {
        return false;
    }
    PrTable *table = pr_table_open(collection->source, "samples", layout.columns, layout.count + 1);
    PrValue *cells = pr_allocate((layout.count + 1) * BATCH_ROWS, sizeof *cells);
    size_t count = 0;
    for (size_t i = 0; i < collection->count; i++) {
        write_samples_of(&collection->series[i], &layout, table, cells);
        count += collection->series[i].point_count;
    }
    pr_provenance(collection->source, "samples", "read", pr_counted((int64_t)count, "sample"));
    free(cells);
    return true;
}

const char *series_title(const Series *series)
{
    bool is_known = series->meaning.title != NULL && series->metric == series->origin;
    return is_known ? series->meaning.title : series->metric;
}

const char *series_short_name(const Series *series, const char *left_out)
{
    /* DCGM's other labels only repeat what a node and an index say. */
    const char *node = series_node(series);
    const char *gpu = series_label(series, "gpu");
    bool is_gpu = gpu != NULL && node != NULL && series_label(series, "UUID") != NULL;
    PrBuffer text = {0};
    if (is_gpu) {
        const char *slice = series_slice(series);
        pr_append_format(&text, "%s GPU %s%s%s", node, gpu, slice != NULL ? " MIG " : "",
                         slice != NULL ? slice : "");
    }
    for (size_t i = 0; !is_gpu && i < series->label_count; i++) {
        const Label *label = &series->labels[i];
        if (left_out == NULL || strcmp(label->name, left_out) != 0) {
            pr_append_format(&text, "%s%s", text.size > 0 ? ", " : "", label->value);
        }
    }
    pr_append_string(&text, text.size > 0 ? "" : "all");
    return pr_buffer_intern(&text);
}

const char *place_name(const char *node, const char *gpu)
{
    if (node == NULL || gpu == NULL) {
        return node != NULL  ? node
               : gpu == NULL ? "a GPU"
                             : pr_intern_format("%s%s", pr_is_digit(gpu[0]) ? "GPU " : "", gpu);
    }
    return pr_intern_format("%s GPU %s", node, gpu);
}

void tables_write_series(const Collection *collection)
{
    PrTable *table = pr_table_open(collection->source, "series", NULL, 0);
    for (size_t i = 0; i < collection->count; i++) {
        const Series *series = &collection->series[i];
        Figures figures = series_figures(series, pr_period(collection->source));
        if (figures.readings + figures.missing == 0) {
            continue;
        }
        PrValue row[PR_COUNT(SERIES)] = {
            pr_text(series->metric),       pr_text(series->label_text),
            pr_text(series_title(series)), pr_text(series_short_name(series, NULL)),
            pr_text(series->meaning.unit), pr_text(kind_name(series->meaning.kind)),
            pr_int(figures.readings),      pr_int(figures.missing),
            pr_real(figures.min),          pr_real(figures.mean),
            pr_real(figures.max),          pr_real(figures.last),
            pr_real(figures.increase),     pr_text(series_node(series)),
            pr_text(series_gpu(series)),
        };
        pr_add_row(table, row);
    }
}
