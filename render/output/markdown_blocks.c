#include "render/output/markdown_blocks.h"

#include "base/buffer.h"

#include "base/utf8.h"
#include "document/prose.h"
#include "document/view.h"
#include "render/output/markdown_charts.h"
#include "render/wording/captions.h"
#include "table/unit.h"
#include "text/quote.h"

enum { SPARK_LOWEST = 0x2581, SPARK_LEVELS = 8, SPARK_WIDTH = 16 };

/* Whether what comes next would be the first text of a line, list item or quotation. */
static bool is_at_block_start(const PrBuffer *out)
{
    size_t at = out->size;
    while (at > 0 && strchr("0123456789.-> ", out->data[at - 1]) != NULL) {
        at--;
    }
    return at == 0 || out->data[at - 1] == '\n';
}

void markdown_add_text(PrBuffer *out, const char *text)
{
    PrText rest = pr_text_of(text);
    if (rest.size > 0 && is_at_block_start(out)) {
        /* Keeps "- x", "1. x" and "===" from starting a list or making a heading. */
        size_t blanks = strspn(text, " \t\r\n");
        size_t digits = strspn(text + blanks, "0123456789");
        const char *mark = text + blanks + digits;
        buffer_append(out, (PrText){text + blanks, digits});
        bool is_numbering =
            (mark[0] == '.' || mark[0] == ')') && (mark[1] == ' ' || mark[1] == '\0');
        if (digits > 0 ? is_numbering : mark[0] != '\0' && strchr("-+=", mark[0]) != NULL) {
            buffer_add_char(out, '\\');
        }
        rest = pr_text_of(mark);
    }
    quote_append(out, rest, PR_QUOTE_MARKDOWN);
}

static void add_link_target(PrBuffer *out, const char *url)
{
    buffer_add(out, "](");
    for (const char *c = url; *c != '\0'; c++) {
        if (strchr("()<>[]|\\`\"", *c) != NULL) {
            buffer_format(out, "%%%02X", (unsigned)*c);
        } else {
            buffer_add_char(out, *c);
        }
    }
    buffer_add_char(out, ')');
}

/* After "!" a link would be an image, which the reader's browser would fetch. */
static void open_link(PrBuffer *out)
{
    buffer_add(out, pr_text_ends(buffer_text(out), "!") ? " [" : "[");
}

void markdown_add_link(PrBuffer *out, const char *text, const char *url)
{
    if (url != NULL) {
        open_link(out);
    }
    markdown_add_text(out, text);
    if (url != NULL) {
        add_link_target(out, url);
    }
}

void markdown_add_heading(PrBuffer *out, int level, const char *text)
{
    if (text != NULL) {
        buffer_format(out, "%.*s ", level, "######");
        markdown_add_paragraph(out, text);
    }
}

void markdown_add_paragraph(PrBuffer *out, const char *text)
{
    if (text != NULL) {
        markdown_add_text(out, text);
        buffer_add(out, "\n\n");
    }
}

static void add_span(PrBuffer *out, const Span *span)
{
    /* Bold must not start or end with a blank. */
    PrText whole = pr_text_of(span->text);
    PrText inner = pr_text_trim(whole);
    char *text = mem_copy(inner);
    const char *bold = span->bold && inner.size > 0 ? "**" : "";
    buffer_add(out, inner.data > whole.data ? " " : "");
    buffer_add(out, bold);
    if (span->url != NULL) {
        open_link(out);
    }
    if (span->code && inner.size > 0 && strchr(text, '`') == NULL) {
        buffer_format(out, "`%s`", text);
    } else {
        markdown_add_text(out, text);
    }
    if (span->url != NULL) {
        add_link_target(out, span->url);
    }
    buffer_add(out, bold);
    buffer_add(out, inner.data + inner.size < whole.data + whole.size ? " " : "");
    free(text);
}

static void add_prose(PrBuffer *out, const char *text)
{
    Prose prose = prose_parse(text);
    for (size_t i = 0; i < prose.paragraph_count; i++) {
        const Paragraph *paragraph = &prose.paragraphs[i];
        if (paragraph->kind == PARAGRAPH_NUMBERED) {
            buffer_format(out, "%u. ", paragraph->number);
        } else if (paragraph->kind == PARAGRAPH_BULLET) {
            buffer_add(out, "- ");
        }
        for (size_t span = 0; span < paragraph->span_count; span++) {
            add_span(out, &paragraph->spans[span]);
        }
        bool list_goes_on = paragraph->kind != PARAGRAPH_PLAIN && i + 1 < prose.paragraph_count &&
                            paragraph[1].kind == paragraph->kind;
        buffer_add(out, list_goes_on ? "\n" : "\n\n");
    }
    prose_release(&prose);
}

void markdown_add_scaled_sparkline(PrBuffer *out, const double *values, size_t count, double low,
                                   double high)
{
    double means[SPARK_WIDTH];
    size_t width = pr_sparkline_points(values, count, PR_SPARK_MEAN, means, SPARK_WIDTH);
    for (size_t part = 0; part < width; part++) {
        low = fmin(low, means[part]);
        high = fmax(high, means[part]);
    }
    for (size_t part = 0; width > 1 && part < width; part++) {
        double share = high > low ? (means[part] - low) / (high - low) : 0.5;
        if (isfinite(means[part]) && isfinite(share)) {
            utf8_append(out, SPARK_LOWEST + (uint32_t)lround(share * (SPARK_LEVELS - 1)));
        } else {
            buffer_add(out, "·");
        }
    }
}

void markdown_add_sparkline(PrBuffer *out, const double *values, size_t count)
{
    markdown_add_scaled_sparkline(out, values, count, NAN, NAN);
}

static const char *verdict_suffix(Verdict verdict)
{
    static const char *const suffixes[] = {
        [VERDICT_NEUTRAL] = "", [VERDICT_BETTER] = " (better)", [VERDICT_WORSE] = " (worse)"};
    return suffixes[verdict];
}

void markdown_add_cell(PrBuffer *out, const char *text)
{
    buffer_add(out, "| ");
    markdown_add_text(out, text);
    buffer_add_char(out, ' ');
}

void markdown_add_tiles(PrBuffer *out, const Tile *tiles, size_t count)
{
    for (const Tile *tile = tiles; count > 0 && tile < tiles + count; tile++) {
        buffer_add(out, "- ");
        markdown_add_text(out, tile->label);
        buffer_add(out, ": **");
        markdown_add_text(out, tile->text);
        buffer_add(out, "**");
        if (tile->change != NULL) {
            buffer_add(out, ", ");
            markdown_add_text(out, tile->change);
            buffer_add(out, verdict_suffix(tile->verdict));
        }
        if (tile->note != NULL) {
            buffer_add(out, " · ");
            markdown_add_text(out, tile->note);
        }
        size_t points = 0;
        const double *trend = tile_trend(tile, &points);
        if (trend != NULL) {
            buffer_add_char(out, ' ');
            markdown_add_sparkline(out, trend, points);
        }
        for (size_t i = 0; i < tile->split.part_count; i++) {
            buffer_add(out, i == 0 ? "  \n  Of the change: " : ", ");
            markdown_add_text(out, caption_contribution(&tile->split, i));
        }
        buffer_add(out, tile + 1 < tiles + count ? "\n" : "\n\n");
    }
}

static void add_view_row(PrBuffer *out, const TableView *view, size_t row)
{
    PrBuffer cell = {0};
    for (size_t column = 0; column < view->column_count; column++) {
        buffer_add(out, "| ");
        if (view->columns[column].sparkline) {
            double values[SPARKLINE_MAX_POINTS];
            markdown_add_sparkline(out, values, view_sparkline(view, column, row, values));
        } else {
            buffer_clear(&cell);
            view_append_cell(&cell, view, column, row);
            const char *stress =
                column == 0 && cell.size > 0 && view_is_highlighted(view, row) ? "**" : "";
            buffer_add(out, stress);
            markdown_add_link(out, buffer_text(&cell).data, view_link(view, column, row));
            buffer_add(out, stress);
            PrText text = buffer_text(&cell);
            bool says_so = pr_text_is(text, "better") || pr_text_is(text, "worse");
            buffer_add(out, says_so ? "" : verdict_suffix(view_verdict(view, column, row)));
        }
        buffer_add_char(out, ' ');
    }
    buffer_add(out, "|\n");
    buffer_release(&cell);
}

static void add_view(PrBuffer *out, const TableView *view)
{
    markdown_add_heading(out, 3, view->title);
    markdown_add_paragraph(out, view->note);
    if (view->shown_rows == 0 || view->column_count == 0) {
        markdown_add_paragraph(out, "No rows.");
        return;
    }
    for (size_t column = 0; column < view->column_count; column++) {
        markdown_add_cell(out, view_heading(view, column));
    }
    buffer_add(out, "|\n");
    for (size_t column = 0; column < view->column_count; column++) {
        buffer_add(out, view_is_figure(view, column) ? "|--:" : "|:--");
    }
    buffer_add(out, "|\n");
    for (size_t row = 0; row < view->shown_rows; row++) {
        add_view_row(out, view, row);
    }
    buffer_add_char(out, '\n');
    markdown_add_paragraph(out, view_cut_text(view));
}

static void add_notice(PrBuffer *out, const Block *block)
{
    buffer_add(out, "> ");
    if (block->title != NULL) {
        buffer_add(out, "**");
        markdown_add_text(out, block->title);
        buffer_add(out, "**\n>\n> ");
    }
    markdown_add_text(out, block->text);
    buffer_add(out, "\n\n");
}

void markdown_add_block(PrBuffer *out, const Block *block)
{
    switch (block->kind) {
    case BLOCK_TEXT:
        markdown_add_heading(out, 3, block->title);
        add_prose(out, block->text);
        break;
    case BLOCK_NOTICE:
        add_notice(out, block);
        break;
    case BLOCK_TILES:
        markdown_add_tiles(out, block->tiles, block->tile_count);
        break;
    case BLOCK_CHART:
        markdown_add_chart(out, block->chart);
        break;
    case BLOCK_FIGURE: /* Markdown has no pictures */
        break;
    case BLOCK_TABLE:
        add_view(out, block->view);
        break;
    }
}
