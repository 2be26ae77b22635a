#include "render/html/links.h"

#include "base/dict.h"
#include "document/highlights.h"
#include "render/html/markup.h"

#include <glib.h>

enum { MOST_POINTED = 64, MOST_SEARCHED_ROWS = 2000 };

/* The KEY=VALUE pairs of a link, each once. */
typedef struct View {
    PrBuffer text;
    PrDict *pairs;
} View;

static void add_pair(View *view, const char *key, const char *value)
{
    char *escaped = g_uri_escape_string(value, NULL, FALSE);
    char *pair = mem_format("%s=%s", key, escaped);
    size_t count = dict_count(view->pairs);
    if (count < MOST_POINTED && dict_add(view->pairs, pr_text_of(pair)) == count) {
        buffer_format(&view->text, "%s%s", count > 0 ? "&" : "", pair);
    }
    free(pair);
    g_free(escaped);
}

static void add_number(View *view, const char *key, int64_t number)
{
    char *text = mem_format("%lld", (long long)number);
    add_pair(view, key, text);
    free(text);
}

static View start_view(const Reference *reference)
{
    View view = {.pairs = dict_create()};
    if (reference->panel != PR_NOT_FOUND) {
        add_number(&view, "panel", (int64_t)reference->panel);
    }
    if (reference->row != PR_NOT_FOUND) {
        add_number(&view, "row", (int64_t)reference->row);
    }
    return view;
}

/* Releases the view. */
static void add_link(PrBuffer *page, const char *block, View *view, const char *text)
{
    html_add(page, "<a href=\"#{}\"", anchor_of_block(block));
    html_add_if(page, " data-view=\"{}\"", view->text.data);
    html_add(page, ">{}</a>", text);
    buffer_release(&view->text);
    dict_destroy(view->pairs);
}

static void point_at_series(View *view, const Panel *layer, const Finding *finding)
{
    for (const Series *own = layer->series; own < layer->series + layer->series_count; own++) {
        if (own->name != NULL && highlight_is_series_of(finding, own)) {
            add_pair(view, "series", own->name);
        }
    }
}

static void point_into_chart(View *view, const Chart *chart, const Finding *finding, bool is_first)
{
    if (is_first && chart->x.kind == AXIS_TIME && finding->start != PR_NULL_INT &&
        finding->end > finding->start) {
        add_number(view, "start", finding->start / PR_SECOND);
        add_number(view, "end", (finding->end + PR_SECOND - 1) / PR_SECOND);
    }
    for (size_t i = 0; i < chart->panel_count; i++) {
        for (const Panel *layer = &chart->panels[i]; layer != NULL; layer = layer->overlay) {
            point_at_series(view, layer, finding);
        }
    }
    for (size_t i = 0; chart->x.highlights != NULL && i < chart->x.category_count; i++) {
        if (highlight_is_category_of(finding, chart->x.categories[i])) {
            add_pair(view, "series", chart->x.categories[i]);
        }
    }
}

static void point_into_table(View *view, const TableView *table, const Finding *finding)
{
    size_t count = table->shown_rows < MOST_SEARCHED_ROWS ? table->shown_rows : MOST_SEARCHED_ROWS;
    bool *matched = highlight_rows_of(finding, table, count);
    for (size_t row = 0; row < count; row++) {
        if (matched[row]) {
            add_number(view, "row", (int64_t)row);
        }
    }
    free(matched);
}

static void point_at(View *view, const Document *document, const char *id, const Finding *finding,
                     bool is_first)
{
    for (size_t s = 0; s < document->section_count; s++) {
        const Section *section = &document->sections[s];
        for (const Block *own = section->blocks; own < section->blocks + section->block_count;
             own++) {
            if (own->kind == BLOCK_CHART && own->chart->id == id) {
                point_into_chart(view, own->chart, finding, is_first);
            } else if (own->kind == BLOCK_TABLE && own->view->id == id) {
                point_into_table(view, own->view, finding);
            }
        }
    }
}

void html_link_to(PrBuffer *page, const Reference *reference, const char *text)
{
    if (reference->block == NULL) {
        html_add(page, "{}", text);
        return;
    }
    View view = start_view(reference);
    add_link(page, reference->block, &view, text);
}

void html_link_to_finding(PrBuffer *page, const Document *document, const Finding *finding)
{
    if (finding->what.chart != NULL) {
        View view = {.pairs = dict_create()};
        point_at(&view, document, finding->what.chart, finding, true);
        add_link(page, finding->what.chart, &view, "Show");
    }
}

void html_link_to_story(PrBuffer *page, const Document *document, const Story *story)
{
    const char *block = story->reference.block;
    if (block == NULL) {
        return;
    }
    View view = start_view(&story->reference);
    for (size_t i = 0; i < story->finding_count && i < MOST_POINTED; i++) {
        point_at(&view, document, block, &document->findings[story->findings[i]], i == 0);
    }
    add_link(page, block, &view, "Show");
}
