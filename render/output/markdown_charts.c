#include "render/output/markdown_charts.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "render/output/markdown_blocks.h"
#include "table/unit.h"

enum { MOST_ROWS = 24 };

/* One series, in its place in the chart. */
typedef struct Entry {
    const Axis *x;
    const Panel *panel;
    const Panel *layer;
    const Series *series;
} Entry;

typedef struct TableForm {
    const char *head;
    /* Returns how many rows it added. */
    size_t (*add_rows)(PrBuffer *out, const Entry *entry);
} TableForm;

static void add_name(PrBuffer *out, const Entry *entry)
{
    const Panel *panel = entry->panel;
    const char *name = entry->series->name;
    bool is_layered = panel->overlay != NULL;
    const char *label =
        panel->mark->statistic == STATISTIC_SHARES ? entry->x->label : panel->y.label;
    const char *measure = panel->title != NULL || is_layered ? panel->title : label;
    bool needs_name = name != NULL && (measure == NULL || panel->series_count > 1 || is_layered);
    buffer_add(out, "| ");
    markdown_add_text(out, measure);
    buffer_add(out, measure != NULL && needs_name ? ": " : "");
    markdown_add_text(out, needs_name ? name : NULL);
    buffer_add_char(out, ' ');
}

static void add_figures(PrBuffer *out, const double *figures, size_t count, const char *unit)
{
    for (size_t i = 0; i < count; i++) {
        markdown_add_cell(out, unit_figure(figures[i], unit));
    }
}

static size_t add_line(PrBuffer *out, const Entry *entry)
{
    const Series *series = entry->series;
    if (series->guide) {
        return 0;
    }
    bool has_extremes = series->folded && !series->has_error_bars;
    double *values = mem_allocate(series->count, sizeof *values);
    double ends[] = {NAN, NAN};
    for (size_t i = 0; i < series->count; i++) {
        const Point *point = &series->points[i];
        values[i] = point->y;
        ends[0] = fmin(ends[0], has_extremes ? fmin(point->low, point->y) : point->y);
        ends[1] = fmax(ends[1], has_extremes ? fmax(point->high, point->y) : point->y);
    }
    add_name(out, entry);
    add_figures(out, ends, PR_COUNT(ends), entry->layer->y.unit);
    buffer_add(out, "| ");
    markdown_add_sparkline(out, values, series->count);
    buffer_add(out, " |\n");
    free(values);
    return 1;
}

static const char *bar_text(const Point *point, const char *unit)
{
    const char *figure = unit_figure(point->y, unit);
    if (isnan(point->low) || isnan(point->high)) {
        return figure;
    }
    return intern_format("%s (%s to %s)", figure, unit_figure(point->low, unit),
                         unit_figure(point->high, unit));
}

static size_t add_bars(PrBuffer *out, const Entry *entry)
{
    const Series *series = entry->series;
    for (size_t i = 0; i < series->count && i < MOST_ROWS; i++) {
        add_name(out, entry);
        markdown_add_cell(out, entry->x->categories[(size_t)series->points[i].x]);
        markdown_add_cell(out, bar_text(&series->points[i], entry->layer->y.unit));
        buffer_add(out, "|\n");
    }
    return series->count;
}

static size_t add_boxes(PrBuffer *out, const Entry *entry)
{
    const Series *series = entry->series;
    for (size_t i = 0; i < series->box_count && i < MOST_ROWS; i++) {
        const Box *box = &series->boxes[i];
        const double quartiles[] = {box->q1, box->median, box->q3};
        add_name(out, entry);
        markdown_add_cell(out, entry->x->categories[(size_t)box->x]);
        add_figures(out, quartiles, PR_COUNT(quartiles), entry->layer->y.unit);
        buffer_add(out, "|\n");
    }
    return series->box_count;
}

/* Where the staircase reaches each share. */
static size_t add_shares(PrBuffer *out, const Entry *entry)
{
    static const double SHARES[] = {0.5, 0.9, 0.99, 1};
    const Series *series = entry->series;
    add_name(out, entry);
    for (size_t i = 0, step = 0; i < PR_COUNT(SHARES); i++) {
        while (step + 1 < series->count && series->points[step].y < SHARES[i]) {
            step++;
        }
        add_figures(out, &series->points[step].x, 1, entry->x->unit);
    }
    buffer_add(out, "|\n");
    return 1;
}

/* NULL if there is none. */
static const TableForm *form_of(const Chart *chart, const Panel *panel)
{
    static const TableForm LINES = {"| Series | Lowest | Highest | Trend |\n|:--|--:|--:|:--|\n",
                                    add_line};
    static const TableForm BARS = {"| Series | Of | Value |\n|:--|:--|--:|\n", add_bars};
    static const TableForm BOXES = {
        "| Series | Of | Lower quartile | Median | Upper quartile |\n|:--|:--|--:|--:|--:|\n",
        add_boxes};
    static const TableForm SHARES = {
        "| Series | 50% up to | 90% up to | 99% up to | All up to |\n|:--|--:|--:|--:|--:|\n",
        add_shares};
    bool has_categories = chart->x.kind == AXIS_CATEGORY;
    switch (panel->mark->statistic) {
    case STATISTIC_MEANS:
        return has_categories ? NULL : &LINES;
    case STATISTIC_COMBINED:
        if (has_categories) {
            return &BARS;
        }
        return panel->overlay != NULL ? &LINES : NULL;
    case STATISTIC_BOXES:
    case STATISTIC_DENSITIES:
        return &BOXES;
    case STATISTIC_SHARES:
        return &SHARES;
    default:
        return NULL;
    }
}

/* Returns how many rows there are, though it stops soon after there are too many. */
static size_t add_panel(PrBuffer *out, const Chart *chart, const Panel *panel,
                        const TableForm *form)
{
    size_t rows = 0;
    for (const Panel *layer = panel; layer != NULL; layer = layer->overlay) {
        for (size_t i = 0; i < layer->series_count && rows <= MOST_ROWS; i++) {
            rows += form->add_rows(out, &(Entry){&chart->x, panel, layer, &layer->series[i]});
        }
    }
    return rows;
}

void markdown_add_chart(PrBuffer *out, const Chart *chart)
{
    const TableForm *form = chart->panel_count > 0 ? form_of(chart, chart->panels) : NULL;
    PrBuffer body = {0};
    size_t rows = 0;
    for (size_t i = 0; form != NULL && i < chart->panel_count && rows <= MOST_ROWS; i++) {
        form = form_of(chart, &chart->panels[i]) == form ? form : NULL;
        rows += form != NULL ? add_panel(&body, chart, &chart->panels[i], form) : 0;
    }
    if (form != NULL && rows > 0 && rows <= MOST_ROWS) {
        markdown_add_heading(out, 3, chart->title);
        markdown_add_paragraph(out, chart->note);
        buffer_format(out, "%s%s\n", form->head, body.data);
    }
    buffer_release(&body);
}
