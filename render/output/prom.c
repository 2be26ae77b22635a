/* NAME.prom: the report's figures as gauges, for the node exporter's text-file collector.
 * The collector discards a whole file for one timestamp or one repeated series. */
#include "base/buffer.h"
#include "base/dict.h"
#include "base/error.h"
#include "base/intern.h"
#include "render/output/output.h"
#include "table/unit.h"
#include "table/value.h"
#include "text/log.h"
#include "text/text.h"

typedef struct Writer {
    const Publishing *terms;
    PrBuffer text;
    PrBuffer common_labels;
    PrDict *metrics;
    const char *metric; /* the one being written */
    double factor;      /* from its figures' unit to Prometheus's */
    int64_t series_count;
    PrError *error;
} Writer;

/* Endings that state a unit, which is then replaced by Prometheus's own. */
static const char *const UNIT_ENDINGS[][2] = {
    {"_ns", "ns"},       {"_us", "µs"},   {"_ms", "ms"},   {"_s", "s"},     {"_seconds", "s"},
    {"_minutes", "min"}, {"_hours", "h"}, {"_days", "d"},  {"_pct", "%"},   {"_percent", "%"},
    {"_ratio", "ratio"}, {"_bytes", "B"}, {"_mib", "MiB"}, {"_gib", "GiB"},
};

static const char *const BASE_UNITS[] = {
    [UNIT_PLAIN] = "",
    [UNIT_SHARE] = "_ratio",
    [UNIT_DURATION] = "_seconds",
    [UNIT_BYTES] = "_bytes",
    [UNIT_BYTE_RATE] = "_bytes_per_second",
    [UNIT_POWER] = "_watts",
    [UNIT_ENERGY] = "_joules",
    [UNIT_FREQUENCY] = "_hertz",
};

/* These endings would pass a gauge off as a counter or part of a histogram. */
static const char *const RESERVED_ENDINGS[] = {"_total", "_count", "_sum", "_bucket"};

static const char *metric_name(const char *words, const char *unit, double *factor)
{
    PrText name = pr_text_of(publishing_name(words));
    for (size_t i = 0; i < PR_COUNT(UNIT_ENDINGS); i++) {
        const char *stated = UNIT_ENDINGS[i][1];
        bool is_rate = strstr(name.data, "_per_") != NULL;
        if (pr_text_ends(name, UNIT_ENDINGS[i][0]) &&
            (unit == NULL ? !is_rate : unit_meaning(unit).family == unit_meaning(stated).family)) {
            name.size -= strlen(UNIT_ENDINGS[i][0]);
            unit = unit != NULL ? unit : stated;
            break;
        }
    }
    UnitMeaning meaning = unit_meaning(unit);
    *factor = meaning.family == UNIT_PLAIN ? 1 : meaning.in_base;
    const char *ending = text_equal(unit, "°C") ? "_celsius" : BASE_UNITS[meaning.family];
    for (size_t i = 0; ending[0] == '\0' && i < PR_COUNT(RESERVED_ENDINGS); i++) {
        ending = pr_text_ends(name, RESERVED_ENDINGS[i]) ? "_value" : "";
    }
    return intern_format("%.*s%s", (int)name.size, name.data,
                         pr_text_ends(name, ending) ? "" : ending);
}

static void add_escaped(PrBuffer *text, const char *value, const char *special)
{
    for (; *value != '\0'; value++) {
        if (strchr(special, *value) != NULL) {
            buffer_add_char(text, '\\');
        }
        buffer_add_char(text, *value == '\n' ? 'n' : *value);
    }
}

static void add_label(PrBuffer *labels, const char *name, const char *value)
{
    if (value[0] != '\0') {
        buffer_format(labels, "%s%s=\"", labels->size > 0 ? "," : "", name);
        add_escaped(labels, value, "\\\"\n");
        buffer_add_char(labels, '"');
    }
}

static bool start_metric(Writer *writer, const char *name, const char *unit, const char *help)
{
    writer->metric =
        metric_name(intern_format("%s_%s", writer->terms->prefix, name), unit, &writer->factor);
    size_t count = dict_count(writer->metrics);
    if (dict_add(writer->metrics, pr_text_of(writer->metric)) < count) {
        return error_set(writer->error, "two figures would be published as %s; rename '%s'",
                         writer->metric, name);
    }
    buffer_format(&writer->text, "# HELP %s ", writer->metric);
    add_escaped(&writer->text, help, "\\\n");
    buffer_format(&writer->text, "\n# TYPE %s gauge\n", writer->metric);
    return true;
}

/* What is missing is left out, so that it cannot be taken for a reading. */
static void add_series(Writer *writer, PrText labels, double value)
{
    if (isnan(value)) {
        return;
    }
    buffer_add(&writer->text, writer->metric);
    if (labels.size > 0) {
        buffer_format(&writer->text, "{%s}", labels.data);
    }
    buffer_add_char(&writer->text, ' ');
    if (isinf(value)) {
        buffer_add(&writer->text, value > 0 ? "+Inf" : "-Inf");
    } else {
        /* Dividing by a power of ten is exact where multiplying by its inverse is not. */
        double base =
            writer->factor < 1 ? value / round(1 / writer->factor) : value * writer->factor;
        value_append_exact(&writer->text, PR_REAL, pr_real(base), NULL);
    }
    buffer_add_char(&writer->text, '\n');
    writer->series_count++;
}

static bool add_figure(Writer *writer, const char *name, const char *unit, const char *help,
                       double value)
{
    if (isnan(value)) {
        return true;
    }
    if (!start_metric(writer, name, unit, help)) {
        return false;
    }
    add_series(writer, buffer_text(&writer->common_labels), value);
    return true;
}

static bool add_status(Writer *writer, const Document *document)
{
    FindingCounts counts = document_count_findings(document);
    int64_t failed = 0;
    int64_t skipped = 0;
    for (size_t i = 0; i < document->source_count; i++) {
        failed += document->sources[i].failure != NULL;
        skipped += document->sources[i].skipped_rows;
    }
    int64_t now = document->period.now / PR_SECOND;
    return add_figure(writer, "generated_timestamp", "s", "When the report was made", now) &&
           add_figure(writer, "critical_findings", NULL, "Critical findings",
                      counts.open[PR_CRITICAL]) &&
           add_figure(writer, "warning_findings", NULL, "Warnings", counts.open[PR_WARNING]) &&
           add_figure(writer, "failed_sources", NULL, "Sources that could not be read", failed) &&
           add_figure(writer, "skipped_rows", NULL, "Rows that could not be read", skipped);
}

/* These give way to a contract's budget, which the report's own figures may just fit. */
static bool add_details(Writer *writer, const Document *document)
{
    enum { DETAIL_COUNT = 3 };
    FindingCounts counts = document_count_findings(document);
    return writer->series_count + DETAIL_COUNT > writer->terms->max_series ||
           (add_figure(writer, "unchecked_findings", NULL,
                       "Findings that could not be examined again",
                       counts.with_status[FINDING_UNCHECKED]) &&
            add_figure(writer, "muted_findings", NULL, "Muted findings",
                       counts.with_status[FINDING_MUTED]) &&
            add_figure(writer, "failed_checks", NULL, "Checks that could not run",
                       counts.failed_checks));
}

static bool add_tiles(Writer *writer, const Tile *tiles, size_t count)
{
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_figure(writer, tiles[i].id, tiles[i].unit, tiles[i].label, tiles[i].value);
    }
    return ok;
}

static bool is_label(const PrColumn *column)
{
    return column->type != PR_TIME && (column->type == PR_TEXT || column->role == PR_ROLE_KEY);
}

/* Fills `names` with each column's label, or NULL, and lists those the contract keeps out. */
static bool name_labels(const Writer *writer, const DataTable *data, const char **names,
                        PrBuffer *left_out)
{
    const Schema *schema = &data->table->schema;
    for (size_t c = 0; c < schema->count; c++) {
        const char *name = publishing_name(schema->columns[c].name);
        if (!is_label(&schema->columns[c])) {
            continue;
        }
        if (!publishing_allows(writer->terms, name)) {
            buffer_format(left_out, "%s%s", left_out->size > 0 ? ", " : "", name);
            continue;
        }
        bool is_taken = false;
        for (size_t i = 0; i < c; i++) {
            is_taken = is_taken || names[i] == name;
        }
        for (size_t i = 0; i < writer->terms->label_count; i++) {
            is_taken = is_taken || writer->terms->labels[i].name == name;
        }
        if (is_taken) {
            return error_set(writer->error, "the table %s would have the label '%s' twice",
                             data->name, name);
        }
        names[c] = name;
    }
    return true;
}

static void write_row_labels(const Writer *writer, const Table *table, size_t row,
                             const char *const *names, PrBuffer *labels)
{
    PrBuffer value = {0};
    buffer_clear(labels);
    buffer_append(labels, buffer_text(&writer->common_labels));
    for (size_t c = 0; c < table->schema.count; c++) {
        if (names[c] != NULL) {
            buffer_clear(&value);
            value_append_exact(&value, table->schema.columns[c].type, table->columns[c][row], NULL);
            add_label(labels, names[c], buffer_text(&value).data);
        }
    }
    buffer_release(&value);
}

/* Numbers each row's labels in `rows`, as the row is numbered. */
static bool label_rows(const Writer *writer, const DataTable *data, PrDict *rows)
{
    const char **names = mem_allocate(data->table->schema.count, sizeof *names);
    PrBuffer left_out = {0};
    PrBuffer labels = {0};
    bool ok = name_labels(writer, data, names, &left_out);
    for (size_t row = 0; ok && row < data->table->rows; row++) {
        write_row_labels(writer, data->table, row, names, &labels);
        if (dict_add(rows, buffer_text(&labels)) < row) {
            ok = error_set(writer->error,
                           "the table %s has several rows for the labels {%s}; aggregate them%s%s",
                           data->name, buffer_text(&labels).data,
                           left_out.size > 0 ? ", since the contract does not allow " : "",
                           buffer_text(&left_out).data);
        }
    }
    if (ok && left_out.size > 0) {
        log_line(LOG_WARNING, "the table %s is published without %s, which %s does not allow",
                 data->name, left_out.data, writer->terms->contract);
    }
    buffer_release(&left_out);
    buffer_release(&labels);
    free(names);
    return ok;
}

static bool add_table(Writer *writer, const DataTable *data)
{
    const Table *table = data->table;
    PrDict *rows = dict_create();
    bool ok = label_rows(writer, data, rows);
    for (size_t c = 0; ok && c < table->schema.count; c++) {
        const PrColumn *column = &table->schema.columns[c];
        if (is_label(column) || column->type == PR_TIME) {
            continue;
        }
        ok = start_metric(writer, intern_format("%s_%s", data->name, column->name), column->unit,
                          column_label(column));
        for (size_t row = 0; ok && row < table->rows; row++) {
            add_series(writer, dict_key(rows, row),
                       value_number(column->type, table->columns[c][row]));
        }
    }
    dict_destroy(rows);
    return ok;
}

static bool add_document(Writer *writer, const Document *document)
{
    bool ok =
        add_status(writer, document) && add_tiles(writer, document->tiles, document->tile_count);
    for (size_t s = 0; s < document->section_count; s++) {
        const Section *section = &document->sections[s];
        for (size_t b = 0; ok && b < section->block_count; b++) {
            ok = add_tiles(writer, section->blocks[b].tiles, section->blocks[b].tile_count);
        }
    }
    for (size_t i = 0; ok && i < document->table_count; i++) {
        ok = !document->tables[i].is_published || add_table(writer, &document->tables[i]);
    }
    return ok && add_details(writer, document);
}

bool prom_write(const Document *document, Output *output, PrError *error)
{
    const Publishing *terms = document->publishing;
    Writer writer = {terms, .metrics = dict_create(), .error = error};
    for (size_t i = 0; i < terms->label_count; i++) {
        add_label(&writer.common_labels, terms->labels[i].name, terms->labels[i].value);
    }
    bool ok = add_document(&writer, document);
    if (ok && writer.series_count > terms->max_series) {
        ok = error_set(error, "the report has %lld series to publish, and %s allows %lld",
                       (long long)writer.series_count,
                       terms->contract != NULL ? terms->contract : "a report without a contract",
                       (long long)terms->max_series);
    }
    ok = ok && output_add(output, ".prom", buffer_text(&writer.text), error);
    buffer_release(&writer.text);
    buffer_release(&writer.common_labels);
    dict_destroy(writer.metrics);
    return ok;
}
