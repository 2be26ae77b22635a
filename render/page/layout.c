#include "render/page/layout.h"

#include "base/error.h"
#include "render/page/blocks.h"
#include "render/page/breaks.h"
#include "render/page/brief.h"
#include "render/page/header_footer.h"

/* In points. */
static const Spot A4 = {595.276, 841.89};
static const Spot LETTER = {612, 792};

enum {
    PAPER_MARGIN_SIDE = 62,
    PAPER_MARGIN_TOP = 74,
    PAPER_MARGIN_BOTTOM = 70,
    SHEET_MARGIN = 24,
    SHEET_MARGIN_BOTTOM = 50,
    MOST_PAGES_WITHOUT_CONTENTS = 3
};

static void set_block(Flow *flow, const Block *block)
{
    switch (block->kind) {
    case BLOCK_TEXT:
        if (block->title != NULL) {
            flow_block_heading(flow, NULL, block->title, NULL);
        }
        flow_prose(flow, block->text);
        break;
    case BLOCK_NOTICE:
        flow_notice(flow, block);
        break;
    case BLOCK_TILES:
        flow_tiles(flow, block->tiles, block->tile_count);
        break;
    case BLOCK_CHART:
        flow_chart(flow, block->chart);
        break;
    case BLOCK_FIGURE:
        flow_plotly_figure(flow, block);
        break;
    case BLOCK_TABLE:
        flow_block_heading(flow, anchor_of_block(block->view->id), block->view->title,
                           block->view->note);
        flow_table(flow, block->view);
        break;
    }
}

static void set_section(Flow *flow, const Section *section)
{
    flow_section_heading(flow, anchor_of_section(section), section->title);
    for (size_t i = 0; i < section->block_count && !flow_exceeds(flow, 0); i++) {
        const Block *block = &section->blocks[i];
        if (section_has_pair_at(section, i) &&
            flow_chart_pair(flow, block[0].chart, block[1].chart)) {
            i++;
        } else {
            set_block(flow, block);
        }
        /* A heading and its tiles alone at the foot of a page look left behind. */
        if (i == 0 && block->kind == BLOCK_TILES && section->block_count > 1) {
            flow->strips[flow->strip_count - 1]->break_cost = BREAK_AFTER_OPENING_TILES;
        }
    }
}

/* Returns the number of strips in the summary. */
static size_t set_document(Flow *flow, double logo_aspect)
{
    const Document *document = flow->document;
    flow_masthead(flow, logo_aspect);
    flow_tiles(flow, document->tiles, document->tile_count);
    size_t told = flow_stories(flow);
    size_t summary_count = flow->strip_count;
    for (size_t i = 0; i < document->section_count; i++) {
        const Section *whole = &document->sections[i];
        Section section = flow->paper ? brief_section(whole, flow->arena) : *whole;
        set_section(flow, &section);
    }
    flow_more_stories(flow, told);
    flow_findings(flow, told);
    flow_health(flow);
    flow_provenance(flow);
    return summary_count;
}

static void insert_contents(Flow *flow, size_t at)
{
    Flow body = *flow;
    body.strips += at;
    body.strip_count -= at;
    Flow contents = *flow;
    contents.strips = NULL;
    contents.strip_count = 0;
    flow_contents(&contents, &body);
    contents.strips[0]->gap = GAP_BLOCK;
    flow->strips[at - 1]->break_cost = BREAK_IN_CHART;

    size_t size = sizeof(Strip *);
    Strip **strips = arena_allocate(flow->arena, flow->strip_count + contents.strip_count, size);
    memcpy(strips, flow->strips, at * size);
    memcpy(strips + at, contents.strips, contents.strip_count * size);
    memcpy(strips + at + contents.strip_count, body.strips, body.strip_count * size);
    flow->strips = strips;
    flow->strip_count += contents.strip_count;
}

/* Puts a strip's items on the page, `height` tall, under what is there. */
static void place_strip(Layout *layout, Page *page, const Strip *strip, double height)
{
    for (size_t i = 0; i < strip->item_count; i++) {
        Item item = strip->items[i];
        item.box.x += layout->body.x;
        item.box.y += page->filled_to;
        if (item.kind == ITEM_CHART || item.kind == ITEM_PLOTLY) {
            item.box.height = height;
        }
        page_add(layout, page, item);
    }
    page->filled_to += height;
}

/* Gives the chart that ends the page so far the strip's row of panels, and keeps it last. */
static void extend_chart(Layout *layout, Page *page, const Strip *strip, double height)
{
    Item chart = page->items[--page->item_count];
    Figure *figure = arena_allocate(&layout->arena, 1, sizeof *figure);
    *figure = *chart.figure;
    figure->row_count++;
    chart.figure = figure;
    chart.box.height += height;
    place_strip(layout, page, strip, height);
    page->items[page->item_count - 1] = chart;
}

static void fill_page(Layout *layout, Page *page, const Flow *flow, PageFill fill)
{
    page->filled_to = layout->body.y;
    for (size_t i = fill.first; i < fill.end; i++) {
        const Strip *strip = flow->strips[i];
        double height =
            strip->height + fill.give * (fill.give < 0 ? strip->shrink : strip->stretch);
        if (i == fill.first) {
            if (strip->lead_in != NULL) {
                place_strip(layout, page, strip->lead_in, strip->lead_in->height);
            }
            place_strip(layout, page, strip, height + strip->reopening);
        } else if (strip->joins) {
            extend_chart(layout, page, strip, height);
        } else {
            page->filled_to += strip->gap;
            place_strip(layout, page, strip, height);
        }
    }
}

static Layout *create_layout(const Document *document, double width, Rect body)
{
    Layout *layout = mem_allocate(1, sizeof *layout);
    layout->theme = theme_make(document->style.dark, document->style.accent);
    layout->width = width;
    layout->body = body;
    return layout;
}

static Flow create_flow(Layout *layout, const Document *document, size_t most_pages)
{
    return (Flow){.arena = &layout->arena,
                  .document = document,
                  .theme = &layout->theme,
                  .width = layout->body.width,
                  .page_height = layout->body.height,
                  .max_height = layout->body.height * most_pages};
}

static size_t count_pages(const Flow *flow)
{
    size_t count = 0;
    free(breaks_choose(flow->strips, flow->strip_count, flow->page_height, &count));
    return count;
}

static void fill_pages(Layout *layout, const Flow *flow)
{
    PageFill *fills =
        breaks_choose(flow->strips, flow->strip_count, flow->page_height, &layout->page_count);
    layout->pages = arena_allocate(&layout->arena, layout->page_count, sizeof(Page));
    for (size_t i = 0; i < layout->page_count; i++) {
        fills[i].give = flow->paper ? fills[i].give : 0;
        fill_page(layout, &layout->pages[i], flow, fills[i]);
    }
    free(fills);
}

static Spot paper_size(const Style *style)
{
    Spot points = style->letter ? LETTER : A4;
    Spot size = {points.x / LAYOUT_POINTS_PER_UNIT, points.y / LAYOUT_POINTS_PER_UNIT};
    return style->landscape ? (Spot){size.y, size.x} : size;
}

Layout *layout_paper(const Document *document, double logo_aspect, PrError *error)
{
    Spot size = paper_size(&document->style);
    Rect body = {PAPER_MARGIN_SIDE, PAPER_MARGIN_TOP, size.x - 2 * PAPER_MARGIN_SIDE,
                 size.y - PAPER_MARGIN_TOP - PAPER_MARGIN_BOTTOM};
    Layout *layout = create_layout(document, size.x, body);
    Flow flow = create_flow(layout, document, LAYOUT_MAX_PAGES);
    flow.paper = true;
    size_t summary_count = set_document(&flow, logo_aspect);
    if (!flow_exceeds(&flow, 0)) {
        if (count_pages(&flow) > MOST_PAGES_WITHOUT_CONTENTS) {
            insert_contents(&flow, summary_count);
        }
        fill_pages(layout, &flow);
    }
    if (layout->page_count == 0 || layout->page_count > LAYOUT_MAX_PAGES) {
        error_set(error,
                  "the PDF would pass the limit of %d pages; show fewer rows or charts, or leave "
                  "pdf out of the formats",
                  LAYOUT_MAX_PAGES);
        layout_destroy(layout);
        return NULL;
    }
    for (size_t i = 0; i < layout->page_count; i++) {
        layout->pages[i].height = size.y;
    }
    furnish_paper(layout, document);
    return layout;
}

Layout *layout_sheets(const Document *document, double logo_aspect, double max_height,
                      PrError *error)
{
    double width = document->style.width;
    Rect body = {SHEET_MARGIN, SHEET_MARGIN, width - 2 * SHEET_MARGIN,
                 floor(max_height) - SHEET_MARGIN - SHEET_MARGIN_BOTTOM - 1};
    Layout *layout = create_layout(document, width, body);
    Flow flow = create_flow(layout, document, LAYOUT_MAX_SHEETS);
    set_document(&flow, logo_aspect);
    for (size_t i = 0; i < flow.strip_count; i++) {
        flow.strips[i]->shrink = 0;
        flow.strips[i]->stretch = 0;
    }
    if (!flow_exceeds(&flow, 0)) {
        fill_pages(layout, &flow);
    }
    if (layout->page_count == 0 || layout->page_count > LAYOUT_MAX_SHEETS) {
        error_set(error,
                  "the whole-report PNG would pass the limit of %d files; show fewer rows or "
                  "charts, or set png = charts",
                  LAYOUT_MAX_SHEETS);
        layout_destroy(layout);
        return NULL;
    }
    for (size_t i = 0; i < layout->page_count; i++) {
        layout->pages[i].height = ceil(layout->pages[i].filled_to) + SHEET_MARGIN_BOTTOM;
    }
    furnish_sheets(layout, document);
    return layout;
}

void layout_destroy(Layout *layout)
{
    if (layout != NULL) {
        arena_release(&layout->arena);
        free(layout);
    }
}
