/* Sections and their blocks. */
#include "document/prose.h"
#include "render/chart/figure.h"
#include "render/html/chart_data.h"
#include "render/html/markup.h"
#include "render/plotly/export.h"

static void add_spans(PrBuffer *page, const Paragraph *paragraph)
{
    for (size_t i = 0; i < paragraph->span_count; i++) {
        const Span *span = &paragraph->spans[i];
        html_add_if(page, "<a href=\"{}\" rel=\"noreferrer\">", span->url);
        buffer_add(page, span->bold ? "<b>" : "");
        html_add(page, span->code ? "<code>{}</code>" : "{}", span->text);
        buffer_add(page, span->bold ? "</b>" : "");
        buffer_add(page, span->url != NULL ? "</a>" : "");
    }
}

static void add_text(PrBuffer *page, const Block *block)
{
    static const char *const OPENINGS[] = {
        [PARAGRAPH_PLAIN] = "", [PARAGRAPH_BULLET] = "<ul>", [PARAGRAPH_NUMBERED] = "<ol>"};
    static const char *const CLOSINGS[] = {
        [PARAGRAPH_PLAIN] = "", [PARAGRAPH_BULLET] = "</ul>", [PARAGRAPH_NUMBERED] = "</ol>"};
    Prose prose = prose_parse(block->text);
    buffer_add(page, "<div class=\"prose\">");
    html_add_if(page, "<h3>{}</h3>", block->title);
    ParagraphKind open = PARAGRAPH_PLAIN;
    for (size_t i = 0; i < prose.paragraph_count; i++) {
        const Paragraph *paragraph = &prose.paragraphs[i];
        if (paragraph->kind != open) {
            buffer_format(page, "%s%s", CLOSINGS[open], OPENINGS[paragraph->kind]);
            open = paragraph->kind;
        }
        if (open == PARAGRAPH_NUMBERED) {
            buffer_format(page, "<li value=\"%u\">", paragraph->number);
        } else {
            buffer_add(page, open == PARAGRAPH_PLAIN ? "<p>" : "<li>");
        }
        add_spans(page, paragraph);
        buffer_add(page, open == PARAGRAPH_PLAIN ? "</p>\n" : "</li>\n");
    }
    buffer_format(page, "%s</div>\n", CLOSINGS[open]);
    prose_release(&prose);
}

static void add_notice(PrBuffer *page, const Block *notice)
{
    html_add(page, "<div class=\"panel-box {}\">",
             html_tone_class(tone_of_severity(notice->severity)));
    html_add_if(page, "<p class=\"marked\"><b>{}</b></p>", notice->title);
    html_add_if(page,
                notice->title != NULL ? "<p class=\"under\">{}</p>" : "<p class=\"marked\">{}</p>",
                notice->text);
    buffer_add(page, "</div>\n");
}

/* The picture has the title in it. The caption is shown when a live chart replaces the picture. */
static bool add_chart(PrBuffer *page, const Document *document, const Chart *chart,
                      ChartImages *images, PrError *error)
{
    html_add(page, "<figure class=\"chart\" id=\"{}\"><figcaption>", anchor_of_block(chart->id));
    html_add_if(page, "<h3>{}</h3>", chart->title);
    html_add_if(page, "<p class=\"note\">{}</p>", chart->note);
    buffer_add(page, "</figcaption>\n");
    /* Another format may be painting the picture meanwhile. */
    if (chart_is_live(chart)) {
        chart_data_append(page, document, chart);
    }
    PrText png;
    if (!chart_images_png(images, chart, &png, error)) {
        return false;
    }
    Theme theme = theme_make(document->style.dark, document->style.accent);
    Figure figure = {.chart = chart, .theme = &theme, .width = chart_images_width(document, chart)};
    buffer_format(page, "<div class=\"picture\"><img width=\"%.0f\" height=\"%.0f\"", figure.width,
                  figure_file_height(&figure));
    html_add(page, " alt=\"{}\" src=\"", chart_alt_text(chart));
    html_add_png(page, png);
    buffer_add(page, "\"></div>\n");
    buffer_add(page, "</figure>\n");
    return true;
}

static bool add_plotly_figure(PrBuffer *page, const Block *block, PrError *error)
{
    const Fig *figure = block->figure;
    PlotlySize size = {figure->width, figure->height, .scale = 2};
    PrBuffer png = {0};
    const char *warning = NULL;
    bool ok = plotly_export(figure, size, plotly_format(pr_text_of("png")), &png, &warning, error);
    html_add(page, "<figure class=\"plotly\" id=\"{}\">", anchor_of_block(block->figure_id));
    html_add_if(page, "<h3>{}</h3>", block->title);
    html_add_if(page, "<p class=\"note\">{}</p>", block->text);
    buffer_format(page, "<div class=\"picture\"><img width=\"%.0f\" height=\"%.0f\"", size.width,
                  size.height);
    html_add(page, " alt=\"{}\" src=\"", plotly_caption(figure, block->figure_id));
    html_add_png(page, buffer_text(&png));
    buffer_add(page, "\"></div></figure>\n");
    buffer_release(&png);
    return ok;
}

static bool add_block(PrBuffer *page, const Document *document, const Block *block,
                      ChartImages *images, PrError *error)
{
    switch (block->kind) {
    case BLOCK_TEXT:
        add_text(page, block);
        break;
    case BLOCK_NOTICE:
        add_notice(page, block);
        break;
    case BLOCK_TILES:
        html_tiles(page, block->tiles, block->tile_count);
        break;
    case BLOCK_TABLE:
        html_table(page, block->view, anchor_of_block(block->view->id));
        break;
    case BLOCK_FIGURE:
        return add_plotly_figure(page, block, error);
    case BLOCK_CHART:
        return add_chart(page, document, block->chart, images, error);
    }
    return true;
}

bool html_section(PrBuffer *page, const Document *document, const Section *section,
                  ChartImages *images, PrError *error)
{
    html_add(page, "<section id=\"{}\">\n", anchor_of_section(section));
    html_add_if(page, "<h2>{}</h2>\n", section->title);
    bool ok = true;
    for (size_t i = 0; ok && i < section->block_count; i++) {
        if (section_has_pair_at(section, i)) {
            buffer_add(page, "<div class=\"pair\">\n");
            ok = add_block(page, document, &section->blocks[i], images, error) &&
                 add_block(page, document, &section->blocks[i + 1], images, error);
            buffer_add(page, "</div>\n");
            i++;
        } else {
            ok = add_block(page, document, &section->blocks[i], images, error);
        }
    }
    buffer_add(page, "</section>\n");
    return ok;
}
