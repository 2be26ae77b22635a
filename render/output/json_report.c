/* NAME.json, as docs/data-formats.md describes it. */
#include "base/buffer.h"
#include "base/calendar.h"
#include "document/report_format.h"
#include "render/output/json_writer.h"
#include "render/output/output.h"

/* These names are part of the format, whatever messages call the same things. */
static const char *const TYPES[] = {[PR_REAL] = "number",
                                    [PR_INT] = "integer",
                                    [PR_TIME] = "time",
                                    [PR_BOOL] = "flag",
                                    [PR_TEXT] = "text"};
static const char *const ROLES[] = {
    [PR_ROLE_VALUE] = "value", [PR_ROLE_KEY] = "key", [PR_ROLE_TIME] = "time"};
static const char *const DIRECTIONS[] = {
    [PR_BETTER_NEITHER] = NULL, [PR_BETTER_HIGHER] = "higher", [PR_BETTER_LOWER] = "lower"};
static const char *const VERDICTS[] = {
    [VERDICT_NEUTRAL] = NULL, [VERDICT_BETTER] = "better", [VERDICT_WORSE] = "worse"};

static void put_period(JsonWriter *writer, const PrPeriod *period)
{
    if (!period->is_set) {
        json_put_text(writer, "period", NULL);
        return;
    }
    json_open(writer, "period", '{', JSON_ONE_LINE);
    json_put(writer, "start", PR_TIME, pr_int(period->start));
    json_put(writer, "end", PR_TIME, pr_int(period->end));
    json_put(writer, "previous_start", PR_TIME, pr_int(period->previous_start));
    json_close(writer, '}');
}

static void put_head(JsonWriter *writer, const Document *document)
{
    json_put_text(writer, "format", REPORT_FORMAT_NAME);
    json_put_integer(writer, "format_version", REPORT_FORMAT_VERSION);
    json_put_text(writer, "perfreport_version", document->version);
    json_put_text(writer, "title", document->title);
    json_put_text(writer, "subtitle", document->subtitle);
    json_put_text(writer, "author", document->author);
    json_put(writer, "generated", PR_TIME, pr_int(document->period.now));
    json_put_text(writer, "timezone", zone_name(document->zone));
    put_period(writer, &document->period);
    json_put_text(writer, "verdict", document_verdict(document));
    PrSeverity ignored;
    json_put_text(writer, "completeness", document_completeness(document, &ignored));
}

static void put_remark(JsonWriter *writer, const Remark *remark)
{
    json_open(writer, NULL, '{', JSON_ONE_LINE);
    json_put_text(writer, "severity", severity_name(remark->severity));
    json_put_text(writer, "file", remark->file);
    json_put_integer(writer, "line", remark->line > 0 ? remark->line : PR_NULL_INT);
    json_put_integer(writer, "skipped_rows", remark->rows);
    json_put_text(writer, "message", remark->message);
    json_close(writer, '}');
}

static void put_provenance(JsonWriter *writer, const Provenance *provenance)
{
    json_open(writer, NULL, '{', JSON_ONE_LINE);
    json_put_text(writer, "table", provenance->table);
    json_put_text(writer, "key", provenance->key);
    json_put_text(writer, "value", provenance->value);
    json_close(writer, '}');
}

static void put_source(JsonWriter *writer, const SourceHealth *source)
{
    json_open(writer, NULL, '{', JSON_LINE_EACH);
    json_put_text(writer, "name", source->name);
    json_put_text(writer, "plugin", source->plugin);
    json_put_text(writer, "status", source->failure != NULL ? "failed" : "ok");
    json_put_text(writer, "failure", source->failure);
    json_open(writer, "files", '[', JSON_LINE_EACH);
    for (size_t i = 0; i < source->file_count; i++) {
        json_put_text(writer, NULL, source->files[i]);
    }
    json_close(writer, ']');
    json_put_integer(writer, "bytes", source->bytes);
    json_put_integer(writer, "rows", source->rows);
    json_put_integer(writer, "skipped_rows", source->skipped_rows);
    json_put(writer, "first", PR_TIME, pr_int(source->first));
    json_put(writer, "last", PR_TIME, pr_int(source->last));
    json_open(writer, "remarks", '[', JSON_LINE_EACH);
    for (size_t i = 0; i < source->remark_count; i++) {
        put_remark(writer, &source->remarks[i]);
    }
    json_close(writer, ']');
    json_put_integer(writer, "remarks_left_out", (int64_t)source->remarks_left_out);
    json_open(writer, "provenance", '[', JSON_LINE_EACH);
    for (size_t i = 0; i < source->provenance_count; i++) {
        put_provenance(writer, &source->provenance[i]);
    }
    json_close(writer, ']');
    json_close(writer, '}');
}

static void put_finding(JsonWriter *writer, const Finding *finding)
{
    json_open(writer, NULL, '{', JSON_LINE_EACH);
    json_put_text(writer, "source", finding->source);
    json_put_text(writer, "id", finding->what.id);
    json_put_text(writer, "severity", severity_name(finding->what.severity));
    json_put_text(writer, "status", finding_status_name(finding->status));
    json_put_text(writer, "subject", finding->what.subject);
    json_put_text(writer, "message", finding->what.message);
    json_put_text(writer, "advice", finding->what.advice);
    json_put_text(writer, "chart", finding->what.chart);
    json_put_text(writer, "url", finding->what.url);
    json_put(writer, "weight", PR_REAL, pr_real(finding->what.weight));
    json_close(writer, '}');
}

static void put_tile(JsonWriter *writer, const Tile *tile, bool is_headline)
{
    json_open(writer, NULL, '{', JSON_LINE_EACH);
    json_put_text(writer, "id", tile->id);
    json_put_text(writer, "source", tile->source);
    json_put_text(writer, "label", tile->label);
    json_put(writer, "headline", PR_BOOL, pr_int(is_headline));
    json_put(writer, "value", PR_REAL, pr_real(tile->value));
    json_put_text(writer, "unit", tile->unit);
    json_put_text(writer, "text", tile->text);
    json_put(writer, "previous", PR_REAL, pr_real(tile->previous));
    json_put_text(writer, "change", tile->change);
    json_put_text(writer, "verdict", VERDICTS[tile->verdict]);
    json_put_text(writer, "note", tile->note);
    json_close(writer, '}');
}

static void put_tiles(JsonWriter *writer, const Document *document)
{
    json_open(writer, "tiles", '[', JSON_LINE_EACH);
    for (size_t i = 0; i < document->tile_count; i++) {
        put_tile(writer, &document->tiles[i], true);
    }
    for (size_t s = 0; s < document->section_count; s++) {
        const Section *section = &document->sections[s];
        for (size_t b = 0; b < section->block_count; b++) {
            for (size_t i = 0; i < section->blocks[b].tile_count; i++) {
                put_tile(writer, &section->blocks[b].tiles[i], false);
            }
        }
    }
    json_close(writer, ']');
}

static void put_figures(JsonWriter *writer, const Document *document)
{
    json_open(writer, "figures", '[', JSON_LINE_EACH);
    for (size_t i = 0; i < document->figure_count; i++) {
        const FigureOrigin *figure = &document->figures[i];
        json_open(writer, NULL, '{', JSON_ONE_LINE);
        json_put_text(writer, "kind", figure->kind);
        json_put_text(writer, "id", figure->id);
        json_open(writer, "reads", '[', JSON_ONE_LINE);
        for (size_t read = 0; read < figure->read_count; read++) {
            json_put_text(writer, NULL, figure->reads[read]);
        }
        json_close(writer, ']');
        json_close(writer, '}');
    }
    json_close(writer, ']');
}

static void put_column(JsonWriter *writer, const PrColumn *column)
{
    json_open(writer, NULL, '{', JSON_ONE_LINE);
    json_put_text(writer, "name", column->name);
    json_put_text(writer, "type", TYPES[column->type]);
    json_put_text(writer, "label", column_label(column));
    json_put_text(writer, "unit", column->unit);
    json_put_text(writer, "better", DIRECTIONS[column->better]);
    json_put_text(writer, "role", ROLES[column->role]);
    json_close(writer, '}');
}

static void put_table(JsonWriter *writer, const char *name, const Table *table)
{
    const Schema *schema = &table->schema;
    json_open(writer, NULL, '{', JSON_LINE_EACH);
    json_put_text(writer, "name", name);
    json_open(writer, "columns", '[', JSON_LINE_EACH);
    for (size_t column = 0; column < schema->count; column++) {
        put_column(writer, &schema->columns[column]);
    }
    json_close(writer, ']');
    json_open(writer, "rows", '[', JSON_LINE_EACH);
    for (size_t row = 0; row < table->rows; row++) {
        json_open(writer, NULL, '[', JSON_ONE_LINE);
        for (size_t column = 0; column < schema->count; column++) {
            json_put(writer, NULL, schema->columns[column].type, table->columns[column][row]);
        }
        json_close(writer, ']');
    }
    json_close(writer, ']');
    json_close(writer, '}');
}

static void put_report(JsonWriter *writer, const Document *document)
{
    json_open(writer, NULL, '{', JSON_LINE_EACH);
    put_head(writer, document);
    json_open(writer, "sources", '[', JSON_LINE_EACH);
    for (size_t i = 0; i < document->source_count; i++) {
        put_source(writer, &document->sources[i]);
    }
    json_close(writer, ']');
    json_open(writer, "findings", '[', JSON_LINE_EACH);
    for (size_t i = 0; i < document->finding_count; i++) {
        put_finding(writer, &document->findings[i]);
    }
    json_close(writer, ']');
    put_tiles(writer, document);
    put_figures(writer, document);
    json_open(writer, "tables", '[', JSON_LINE_EACH);
    for (size_t i = 0; i < document->table_count; i++) {
        if (!document->tables[i].bulk) {
            put_table(writer, document->tables[i].name, document->tables[i].table);
        }
    }
    json_close(writer, ']');
    json_close(writer, '}');
}

bool json_report_write(const Document *document, Output *output, PrError *error)
{
    JsonWriter writer = {.zone = document->zone};
    put_report(&writer, document);
    bool ok = output_add(output, ".json", buffer_text(&writer.text), error);
    buffer_release(&writer.text);
    return ok;
}
