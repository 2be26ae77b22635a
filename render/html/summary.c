/* The top of the page, which is the PDF's page one. */
#include "render/html/markup.h"

enum { TILES_PER_ROW = 4, TOP_FINDINGS = 7 };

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

static void add_status(PrBuffer *page, const Document *document)
{
    PrSeverity severity = PR_INFO;
    html_add(page, "<div class=\"panel-box {}\"><p class=\"lead marked {}\">{}</p>",
             html_tone_class(tone_of_report(document)), html_tone_class(tone_of_verdict(document)),
             document_verdict(document));
    html_add(page, "<p class=\"marked {}\"><a href=\"#" ANCHOR_HEALTH "\">{}</a></p></div>\n",
             html_tone_class(tone_of_completeness(document)),
             document_completeness(document, &severity));
}

static void add_tile(PrBuffer *page, const Tile *tile)
{
    static const char *const ARROWS[] = {"▼ ", "", "▲ "};
    html_add(page, "<div class=\"tile\"><div class=\"label\">{}</div>", tile->label);
    html_add(page, "<div class=\"figure\">{}</div><div class=\"note\">", tile->text);
    if (tile->change != NULL) {
        html_add(page, "<p><b class=\"{}\">{}{}</b> {}</p>", html_verdict_class(tile->verdict),
                 ARROWS[tile_direction(tile) + 1], tile->change, caption_tile_previous(tile));
    }
    html_add_if(page, "<p>{}</p>", tile->note);
    buffer_add(page, "</div>");
    if (tile->trend_count > 1) {
        html_sparkline(page, tile->trend, tile->trend_count, tile->verdict);
    }
    buffer_add(page, "</div>\n");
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
    if (what->chart != NULL) {
        html_add(page, "<a href=\"#{}\">Show</a>", anchor_of_block(what->chart));
    }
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

static void add_findings(PrBuffer *page, const Document *document)
{
    size_t count = document->listed_count;
    size_t shown = count <= TOP_FINDINGS + 1 ? count : TOP_FINDINGS;
    buffer_add(page, "<h3>" TITLE_FINDINGS "</h3>\n");
    add_finding_list(page, document, document->listed, shown);
    if (shown < count) {
        html_add(page, "<details><summary>{}</summary>\n", caption_more_findings(document, shown));
        add_finding_list(page, document, document->listed + shown, count - shown);
        buffer_add(page, "</details>\n");
    }
}

void html_summary(PrBuffer *page, const Document *document, PrText logo)
{
    buffer_add(page, "<section id=\"" ANCHOR_SUMMARY "\">\n");
    add_header(page, document, logo);
    add_status(page, document);
    html_tiles(page, document->tiles, document->tile_count);
    if (document->listed_count > 0) {
        add_findings(page, document);
    }
    if (document->muted_count > 0) {
        buffer_add(page, "<h3 id=\"" ANCHOR_MUTED "\">" TITLE_MUTED "</h3>\n");
        add_finding_list(page, document, document->muted, document->muted_count);
    }
    buffer_add(page, "</section>\n");
}
