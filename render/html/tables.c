/* Tables, with the stored values that web/table.js sorts by and downloads. */
#include "base/utf8.h"
#include "document/view.h"
#include "render/html/markup.h"
#include "render/wording/appendix.h"
#include "table/value.h"

/* Text of more characters may wrap. */
enum { LONG_CELL = 32 };
/* Rows past those that a table shows are carried for the script, until they take up this much. */
enum { MOST_CARRIED_ROWS = 10000, MOST_CARRIED_BYTES = 3 << 20 };

typedef struct TableWriter {
    PrBuffer *page;
    const TableView *view;
    double *bar_scales;
    PrBuffer shown;
    PrBuffer stored;
} TableWriter;

static void add_heading(PrBuffer *page, const TableView *view, size_t column)
{
    const PrColumn *stored = &view->table->schema.columns[view->columns[column].column];
    PrType type = stored->type;
    const char *kind = type == PR_TIME ? "time" : "number";
    html_add(page, "<th scope=\"col\" data-type=\"{}\"", type == PR_TEXT ? "text" : kind);
    buffer_add(page, view_is_figure(view, column) ? " class=\"number\"" : "");
    html_add_if(page, " data-unit=\"{}\"", view_is_figure(view, column) ? stored->unit : NULL);
    html_add(page, ">{}</th>", view_heading(view, column));
}

static void add_class(PrBuffer *classes, bool applies, const char *name)
{
    if (applies) {
        buffer_format(classes, "%s%s", classes->size > 0 ? " " : "", name);
    }
}

static void open_cell(TableWriter *writer, size_t column, size_t row)
{
    const TableView *view = writer->view;
    PrType type = PR_REAL;
    PrValue value = view_value(view, column, row, &type);
    Verdict verdict = view_verdict(view, column, row);
    PrBuffer classes = {0};
    add_class(&classes, view_is_figure(view, column), "number");
    add_class(&classes, verdict != VERDICT_NEUTRAL, html_verdict_class(verdict));
    add_class(&classes, pr_is_null(type, value), "missing");
    add_class(&classes, utf8_length(buffer_text(&writer->shown)) > LONG_CELL, "long");
    buffer_add(writer->page, "<td");
    html_add_if(writer->page, " class=\"{}\"", classes.data);
    buffer_release(&classes);

    buffer_clear(&writer->stored);
    value_append_exact(&writer->stored, type, value, view->zone);
    const char *stored = buffer_text(&writer->stored).data;
    if (!pr_text_is(buffer_text(&writer->shown), stored)) {
        html_add(writer->page, " data-value=\"{}\"", stored);
    }
    size_t units = view->columns[column].unit_from;
    if (units != PR_NOT_FOUND) {
        html_add(writer->page, " data-unit=\"{}\"", view->table->columns[units][row].text);
    }
    buffer_add_char(writer->page, '>');
}

static void add_bar(TableWriter *writer, size_t column, size_t row)
{
    PrType type = PR_REAL;
    PrValue value = view_value(writer->view, column, row, &type);
    double share = fabs(value_number(type, value)) / writer->bar_scales[column];
    buffer_format(writer->page, "<span class=\"bar\" style=\"--share:%.1f%%\"></span>",
                  share > 0 ? fmin(share, 1) * 100 : 0);
}

static void add_cell(TableWriter *writer, size_t column, size_t row)
{
    const TableView *view = writer->view;
    bool is_drawn = view->columns[column].sparkline;
    buffer_clear(&writer->shown);
    if (!is_drawn) {
        view_append_cell(&writer->shown, view, column, row);
    }
    open_cell(writer, column, row);
    const char *url = view_link(view, column, row);
    if (is_drawn) {
        double values[SPARKLINE_MAX_POINTS];
        size_t count = view_sparkline(view, column, row, values);
        html_sparkline(writer->page, values, count, VERDICT_NEUTRAL);
    } else if (url != NULL) {
        html_add(writer->page, "<a href=\"{}\" rel=\"noreferrer\">{}</a>", url, writer->shown.data);
    } else {
        html_add(writer->page, "{}", writer->shown.data);
    }
    if (writer->bar_scales[column] > 0) {
        add_bar(writer, column, row);
    }
    buffer_add(writer->page, "</td>");
}

static void add_row(TableWriter *writer, size_t row)
{
    const TableView *view = writer->view;
    bool is_highlighted = row < view->shown_rows && view_is_highlighted(view, row);
    buffer_add(writer->page, is_highlighted ? "<tr class=\"highlighted\">" : "<tr>");
    for (size_t column = 0; column < view->column_count; column++) {
        add_cell(writer, column, row);
    }
    buffer_add(writer->page, "</tr>\n");
}

/* The other rows lie in a template, which a browser does not lay out. */
static void add_rows(PrBuffer *page, const TableView *view)
{
    TableView whole = *view;
    whole.shown_rows = view->table->rows;
    TableWriter writer = {.page = page, .view = view};
    writer.bar_scales = mem_allocate(view->column_count, sizeof *writer.bar_scales);
    for (size_t column = 0; column < view->column_count; column++) {
        writer.bar_scales[column] = view_bar_scale(&whole, column);
    }
    size_t row = 0;
    buffer_add(page, "<tbody>\n");
    for (; row < view->shown_rows; row++) {
        add_row(&writer, row);
    }
    buffer_add(page, "</tbody><template>");
    size_t end = page->size + MOST_CARRIED_BYTES;
    for (; row < whole.shown_rows && row < MOST_CARRIED_ROWS && page->size < end; row++) {
        add_row(&writer, row);
    }
    buffer_add(page, "</template>");
    free(writer.bar_scales);
    buffer_release(&writer.shown);
    buffer_release(&writer.stored);
}

void html_table(PrBuffer *page, const TableView *view, const char *anchor)
{
    html_add(page, "<figure class=\"table\" data-name=\"{}\"", view->id);
    html_add_if(page, " id=\"{}\"", anchor);
    buffer_format(page, " data-rows=\"%zu\" style=\"--columns:%zu\"><figcaption><div>",
                  view->total_rows, view->column_count);
    html_add_if(page, "<h3>{}</h3>", view->title);
    html_add_if(page, "<p class=\"note\">{}</p>", view->note);
    buffer_add(page, "</div></figcaption>\n<div class=\"scroll\"><table><thead><tr>");
    for (size_t column = 0; column < view->column_count; column++) {
        add_heading(page, view, column);
    }
    buffer_add(page, "</tr></thead>\n");
    add_rows(page, view);
    buffer_add(page, "</table></div>");
    html_add_if(page, "<p class=\"note foot\">{}</p>", caption_table_foot(view));
    buffer_add(page, "</figure>\n");
}

static void add_source_details(PrBuffer *page, const SourceHealth *source)
{
    if (source->failure == NULL && source->file_count == 0 && source->remark_count == 0) {
        return;
    }
    html_add(page, "<dt>{}</dt><dd>", source->name);
    html_add_if(page, "<p class=\"marked critical\">{}</p>", source->failure);
    buffer_add(page, "<p class=\"note\">");
    for (size_t i = 0; i < source->file_count && i < APPENDIX_NAMED_FILES; i++) {
        html_add(page, i > 0 ? ", {}" : "{}", source->files[i]);
    }
    html_add(page, " {}</p>", appendix_more_files(source));
    for (size_t i = 0; i < source->remark_count; i++) {
        const Remark *remark = &source->remarks[i];
        html_add(page, "<p class=\"marked {}\">{}</p>",
                 html_tone_class(tone_of_severity(remark->severity)), remark_text(remark));
    }
    html_add_if(page, "<p class=\"note\">{}</p>", appendix_more_remarks(source));
    buffer_add(page, "</dd>\n");
}

void html_health(PrBuffer *page, const Document *document)
{
    buffer_add(page, "<section id=\"" ANCHOR_HEALTH "\">\n<h2>" TITLE_HEALTH "</h2>\n");
    AppendixTable table = appendix_health(document);
    html_table(page, &table.view, NULL);
    appendix_release(&table);
    buffer_add(page, "<dl class=\"details\">\n");
    for (size_t i = 0; i < document->source_count; i++) {
        add_source_details(page, &document->sources[i]);
    }
    buffer_add(page, "</dl>\n</section>\n");
}
