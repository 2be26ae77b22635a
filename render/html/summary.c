/* The top of the page, which is the PDF's page one, and the list of all findings. */
#include "render/html/links.h"
#include "render/html/markup.h"
#include "render/html/stories.h"
#include "render/wording/page_one.h"

enum { TILES_PER_ROW = 4 };

static void add_header(PrBuffer *page, const Document *document, PrText logo)
{
    html_add(page, "<header><div><h1>{}</h1>", caption_title(document));
    html_add_if(page, "<p class=\"subtitle\">{}</p>", document->subtitle);
    html_add_if(page, "<p class=\"byline\">{}</p>", caption_byline(document));
    buffer_add(page, "</div>");
    if (logo.size > 0) {
        buffer_add(page, "<img alt=\"Logo\" src=\"");
        html_add_png(page, logo);
        buffer_add(page, "\">");
    }
    buffer_add(page, "</header>\n");
}

static void add_opening(PrBuffer *page, const Document *document)
{
    html_add(page, "<div class=\"opening {}\"><p class=\"lead marked\">{}</p>",
             html_tone_class(tone_of_report(document)), document->page_one.opening[0]);
    html_add_if(page, "<p class=\"under\">{}</p>", caption_opening_rest(&document->page_one));
    buffer_add(page, "</div>\n");
}

static void add_split(PrBuffer *page, const Breakdown *split)
{
    html_add(page, "<ul class=\"split runs\" title=\"{}\">", split->sentence);
    for (size_t i = 0; i < split->part_count; i++) {
        html_add(page, "<li>{}</li>", caption_contribution(split, i));
    }
    buffer_add(page, "</ul>");
}

static void add_tile(PrBuffer *page, const Tile *tile)
{
    static const char *const ARROWS[] = {"▼ ", "", "▲ "};
    buffer_add(page, "<div class=\"tile\"><div class=\"label\">");
    html_link_to(page, &tile->reference, tile->label);
    buffer_add(page, "</div>");
    html_add(page, "<div class=\"figure\">{}</div><div class=\"note\">", tile->text);
    if (tile->change != NULL) {
        html_add(page, "<p><b class=\"{}\">{}{}</b> {}</p>", html_verdict_class(tile->verdict),
                 ARROWS[tile_direction(tile) + 1], tile->change, caption_tile_previous(tile));
    }
    html_add_if(page, "<p>{}</p>", tile->note);
    if (tile->split.part_count > 0) {
        add_split(page, &tile->split);
    }
    size_t count = 0;
    const double *trend = tile_trend(tile, &count);
    if (trend != NULL) {
        html_sparkline(page, trend, count, VERDICT_NEUTRAL);
    }
    buffer_add(page, "</div></div>\n");
}

void html_tiles(PrBuffer *page, const Tile *tiles, size_t count)
{
    if (count == 0) {
        return;
    }
    size_t rows = (count + TILES_PER_ROW - 1) / TILES_PER_ROW;
    size_t columns = count == TILES_PER_ROW + 1 ? count : (count + rows - 1) / rows;
    buffer_format(page, "<div class=\"tiles\" style=\"--columns:%zu\">\n", columns);
    for (size_t i = 0; i < count; i++) {
        add_tile(page, &tiles[i]);
    }
    buffer_add(page, "</div>\n");
}

static void add_finding(PrBuffer *page, const Document *document, const Finding *finding,
                        const Finding *above)
{
    const PrFinding *what = &finding->what;
    html_add(page, "<li class=\"{}\"><div class=\"rank\"><p class=\"marked\">{}</p>",
             html_tone_class(tone_of_finding(finding)), caption_finding_tone(finding));
    html_add_if(page, "<p class=\"origin note\">{}</p>", caption_finding_origin(document, finding));
    html_add(page, "</div><div><p class=\"message\">{}</p>", caption_finding(finding));
    html_add_if(page, "<p class=\"advice\">{}</p>", caption_advice(document, finding, above));
    buffer_add(page, "</div><div class=\"links\">");
    html_add_if(page, "<a href=\"{}\" rel=\"noreferrer\">Open ↗</a>", what->url);
    html_link_to_finding(page, document, finding);
    buffer_add(page, "</div></li>\n");
}

static void add_finding_list(PrBuffer *page, const Document *document, const Finding *list,
                             size_t count)
{
    buffer_add(page, "<ol class=\"findings\">\n");
    for (size_t i = 0; i < count; i++) {
        add_finding(page, document, &list[i], i > 0 ? &list[i - 1] : NULL);
    }
    buffer_add(page, "</ol>\n");
}

void html_findings(PrBuffer *page, const Document *document)
{
    if (needs_finding_list(document, leading_story_count(&document->page_one))) {
        buffer_add(page, "<section id=\"" ANCHOR_FINDINGS "\">\n<h2>" TITLE_FINDINGS "</h2>\n");
        add_finding_list(page, document, document->listed, document->listed_count);
        buffer_add(page, "</section>\n");
    }
    if (document->muted_count > 0) {
        buffer_add(page, "<section id=\"" ANCHOR_MUTED "\">\n<h2>" TITLE_MUTED "</h2>\n");
        add_finding_list(page, document, document->muted, document->muted_count);
        buffer_add(page, "</section>\n");
    }
}

void html_summary(PrBuffer *page, const Document *document, PrText logo)
{
    buffer_add(page, "<section id=\"" ANCHOR_SUMMARY "\">\n");
    add_header(page, document, logo);
    add_opening(page, document);
    html_tiles(page, document->tiles, document->tile_count);
    html_stories(page, document);
    buffer_add(page, "</section>\n");
}
