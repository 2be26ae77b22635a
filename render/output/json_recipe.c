#include "render/output/json_recipe.h"

static void put_section(PrJsonWriter *writer, const ConfigSection *section)
{
    pr_json_open(writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(writer, "kind", section->kind);
    pr_json_put_text(writer, "name", section->name);
    pr_json_open(writer, "lines", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < section->count; i++) {
        pr_json_open(writer, NULL, '{', PR_JSON_ONE_LINE);
        pr_json_put_text(writer, section->entries[i].key, section->entries[i].value);
        pr_json_close(writer, '}');
    }
    pr_json_close(writer, ']');
    pr_json_close(writer, '}');
}

static void put_place(PrJsonWriter *writer, const Axis *axis, double place)
{
    if (axis->kind == AXIS_CATEGORY && place >= 0 && place < (double)axis->category_count) {
        pr_json_put_text(writer, NULL, axis->categories[(size_t)place]);
    } else {
        pr_json_put_number(writer, NULL, place);
    }
}

static void put_series(PrJsonWriter *writer, const Chart *chart, const char *panel,
                       const Series *series)
{
    for (size_t i = 0; i < series->count + series->box_count; i++) {
        const Box *box = i >= series->count ? &series->boxes[i - series->count] : NULL;
        Point point =
            box != NULL ? (Point){box->x, box->median, box->q1, box->q3} : series->points[i];
        pr_json_open(writer, NULL, '[', PR_JSON_ONE_LINE);
        pr_json_put_text(writer, NULL, panel);
        pr_json_put_text(writer, NULL, series->name);
        put_place(writer, &chart->x, point.x);
        pr_json_put_number(writer, NULL, point.y);
        pr_json_put_number(writer, NULL, point.low);
        pr_json_put_number(writer, NULL, point.high);
        pr_json_close(writer, ']');
    }
}

static void put_chart(PrJsonWriter *writer, const Chart *chart)
{
    pr_json_open(writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(writer, "id", chart->id);
    pr_json_put_text(writer, "title", chart->title);
    pr_json_open(writer, "rows", '[', PR_JSON_LINE_EACH);
    for (const Panel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++) {
        for (const Panel *layer = panel; layer != NULL; layer = layer->overlay) {
            for (size_t i = 0; i < layer->series_count; i++) {
                put_series(writer, chart, panel->title, &layer->series[i]);
            }
        }
    }
    pr_json_close(writer, ']');
    pr_json_close(writer, '}');
}

void json_recipe_put(PrJsonWriter *writer, const Document *document)
{
    if (document->recipe.count == 0) {
        return;
    }
    pr_json_open(writer, "charts", '[', PR_JSON_LINE_EACH);
    for (size_t s = 0; s < document->section_count; s++) {
        const Section *section = &document->sections[s];
        for (size_t b = 0; b < section->block_count; b++) {
            if (section->blocks[b].kind == BLOCK_CHART) {
                put_chart(writer, section->blocks[b].chart);
            }
        }
    }
    pr_json_close(writer, ']');
    pr_json_open(writer, "recipe", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < document->recipe.count; i++) {
        put_section(writer, &document->recipe.sections[i]);
    }
    pr_json_close(writer, ']');
}
