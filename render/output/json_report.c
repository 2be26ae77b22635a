/* NAME.json, as docs/data-formats.md describes it. */
#include "base/buffer.h"
#include "document/finding_json.h"
#include "document/page_one_json.h"
#include "document/report_format.h"
#include "render/output/json_recipe.h"
#include "render/output/output.h"
#include "time/calendar.h"
#include <perfreport/kit.h>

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

static void put_period(PrJsonWriter *writer, const PrPeriod *period)
{
    if (!period->is_set) {
        pr_json_put_text(writer, "period", NULL);
        return;
    }
    pr_json_open(writer, "period", '{', PR_JSON_ONE_LINE);
    pr_json_put_time(writer, "start", period->start);
    pr_json_put_time(writer, "end", period->end);
    pr_json_put_time(writer, "previous_start", period->previous_start);
    pr_json_close(writer, '}');
}

static void put_head(PrJsonWriter *writer, const Document *document)
{
    pr_json_put_text(writer, "format", REPORT_FORMAT_NAME);
    pr_json_put_integer(writer, "format_version", REPORT_FORMAT_VERSION);
    pr_json_put_text(writer, "perfreport_version", document->version);
    pr_json_put_text(writer, "title", document->title);
    pr_json_put_text(writer, "subtitle", document->subtitle);
    pr_json_put_text(writer, "author", document->author);
    pr_json_put_time(writer, "generated", document->period.now);
    pr_json_put_text(writer, "timezone", zone_name(document->zone));
    put_period(writer, &document->period);
    pr_json_put_text(writer, "verdict", document_verdict(document));
    PrSeverity ignored;
    pr_json_put_text(writer, "completeness", document_completeness(document, &ignored));
}

static void put_remark(PrJsonWriter *writer, const Remark *remark)
{
    pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_put_text(writer, "severity", severity_name(remark->severity));
    pr_json_put_text(writer, "file", remark->file);
    pr_json_put_integer(writer, "line", remark->line > 0 ? remark->line : PR_NULL_INT);
    pr_json_put_integer(writer, "skipped_rows", remark->rows);
    pr_json_put_text(writer, "message", remark->message);
    pr_json_close(writer, '}');
}

static void put_provenance(PrJsonWriter *writer, const Provenance *provenance)
{
    pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_put_text(writer, "table", provenance->table);
    pr_json_put_text(writer, "key", provenance->key);
    pr_json_put_text(writer, "value", provenance->value);
    pr_json_close(writer, '}');
}

static void put_source(PrJsonWriter *writer, const SourceHealth *source)
{
    pr_json_open(writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(writer, "name", source->name);
    pr_json_put_text(writer, "plugin", source->plugin);
    pr_json_put_text(writer, "status", source->failure != NULL ? "failed" : "ok");
    pr_json_put_text(writer, "failure", source->failure);
    pr_json_open(writer, "files", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < source->file_count; i++) {
        pr_json_put_text(writer, NULL, source->files[i]);
    }
    pr_json_close(writer, ']');
    pr_json_put_integer(writer, "bytes", source->bytes);
    pr_json_put_integer(writer, "rows", source->rows);
    pr_json_put_integer(writer, "skipped_rows", source->skipped_rows);
    pr_json_put_time(writer, "first", source->first);
    pr_json_put_time(writer, "last", source->last);
    pr_json_open(writer, "remarks", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < source->remark_count; i++) {
        put_remark(writer, &source->remarks[i]);
    }
    pr_json_close(writer, ']');
    pr_json_put_integer(writer, "remarks_left_out", (int64_t)source->remarks_left_out);
    pr_json_open(writer, "provenance", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < source->provenance_count; i++) {
        put_provenance(writer, &source->provenance[i]);
    }
    pr_json_close(writer, ']');
    pr_json_close(writer, '}');
}

static void put_tile(PrJsonWriter *writer, const Tile *tile, bool is_headline)
{
    pr_json_open(writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(writer, "id", tile->id);
    pr_json_put_text(writer, "source", tile->source);
    pr_json_put_text(writer, "label", tile->label);
    pr_json_put_flag(writer, "headline", is_headline);
    pr_json_put_number(writer, "value", tile->value);
    pr_json_put_text(writer, "unit", tile->unit);
    pr_json_put_text(writer, "text", tile->text);
    pr_json_put_number(writer, "previous", tile->previous);
    pr_json_put_text(writer, "change", tile->change);
    pr_json_put_text(writer, "verdict", VERDICTS[tile->verdict]);
    pr_json_put_text(writer, "note", tile->note);
    pr_json_put_flag(writer, "partial", tile->is_partial);
    pr_json_open(writer, "trend", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < tile->period_count; i++) {
        pr_json_put_number(writer, NULL, tile->periods[i]);
    }
    pr_json_close(writer, ']');
    breakdown_put_json(writer, &tile->split);
    reference_put_json(writer, &tile->reference);
    pr_json_close(writer, '}');
}

static void put_tiles(PrJsonWriter *writer, const Document *document)
{
    pr_json_open(writer, "tiles", '[', PR_JSON_LINE_EACH);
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
    pr_json_close(writer, ']');
}

static void put_figures(PrJsonWriter *writer, const Document *document)
{
    pr_json_open(writer, "figures", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < document->figure_count; i++) {
        const FigureOrigin *figure = &document->figures[i];
        pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
        pr_json_put_text(writer, "kind", figure->kind);
        pr_json_put_text(writer, "id", figure->id);
        pr_json_open(writer, "reads", '[', PR_JSON_ONE_LINE);
        for (size_t read = 0; read < figure->read_count; read++) {
            pr_json_put_text(writer, NULL, figure->reads[read]);
        }
        pr_json_close(writer, ']');
        pr_json_close(writer, '}');
    }
    pr_json_close(writer, ']');
}

static void put_column(PrJsonWriter *writer, const PrColumn *column)
{
    pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_put_text(writer, "name", column->name);
    pr_json_put_text(writer, "type", TYPES[column->type]);
    pr_json_put_text(writer, "label", column_label(column));
    pr_json_put_text(writer, "unit", column->unit);
    pr_json_put_text(writer, "better", DIRECTIONS[column->better]);
    pr_json_put_text(writer, "role", ROLES[column->role]);
    pr_json_close(writer, '}');
}

static void put_table(PrJsonWriter *writer, const char *name, const Table *table)
{
    const Schema *schema = &table->schema;
    pr_json_open(writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(writer, "name", name);
    pr_json_open(writer, "columns", '[', PR_JSON_LINE_EACH);
    for (size_t column = 0; column < schema->count; column++) {
        put_column(writer, &schema->columns[column]);
    }
    pr_json_close(writer, ']');
    pr_json_open(writer, "rows", '[', PR_JSON_LINE_EACH);
    for (size_t row = 0; row < table->rows; row++) {
        pr_json_open(writer, NULL, '[', PR_JSON_ONE_LINE);
        for (size_t column = 0; column < schema->count; column++) {
            pr_json_put(writer, NULL, schema->columns[column].type, table->columns[column][row]);
        }
        pr_json_close(writer, ']');
    }
    pr_json_close(writer, ']');
    pr_json_close(writer, '}');
}

static void put_report(PrJsonWriter *writer, const Document *document)
{
    pr_json_open(writer, NULL, '{', PR_JSON_LINE_EACH);
    put_head(writer, document);
    page_one_put_json(writer, &document->page_one);
    pr_json_open(writer, "sources", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < document->source_count; i++) {
        put_source(writer, &document->sources[i]);
    }
    pr_json_close(writer, ']');
    pr_json_open(writer, "findings", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < document->finding_count; i++) {
        finding_put_json(writer, &document->findings[i]);
    }
    pr_json_close(writer, ']');
    put_tiles(writer, document);
    put_figures(writer, document);
    json_recipe_put(writer, document);
    pr_json_open(writer, "tables", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < document->table_count; i++) {
        if (!document->tables[i].bulk) {
            put_table(writer, document->tables[i].name, document->tables[i].table);
        }
    }
    pr_json_close(writer, ']');
    pr_json_close(writer, '}');
}

bool json_report_write(const Document *document, Output *output, PrError *error)
{
    PrJsonWriter writer = {.zone = document->zone};
    put_report(&writer, document);
    buffer_add(&writer.text, "\n");
    bool ok = output_add(output, ".json", buffer_text(&writer.text), error);
    buffer_release(&writer.text);
    return ok;
}
