#include "render/chart/figure.h"

#include "base/buffer.h"
#include "render/chart/extent.h"
#include "render/chart/ticks.h"
#include "table/unit.h"

enum { MOST_PANELS_DESCRIBED = 8 };

static void describe_x(PrBuffer *text, const Chart *chart, Range xs)
{
    const Axis *axis = &chart->x;
    if (axis->kind == AXIS_TIME) {
        buffer_format(
            text, ", %s",
            time_range_text(time_of_seconds(xs.low), time_of_seconds(xs.high), chart->zone));
    } else if (axis->kind == AXIS_CATEGORY) {
        buffer_format(text, ", by %s (%zu)", axis->label != NULL ? axis->label : "category",
                      axis->category_count);
    } else {
        buffer_format(text, ", over %s from %s to %s", axis->label != NULL ? axis->label : "x",
                      unit_figure(xs.low, axis->unit), unit_figure(xs.high, axis->unit));
    }
}

static void describe_panel(PrBuffer *text, const Panel *panel, Range ys)
{
    const char *name = panel->title != NULL ? panel->title : panel->y.label;
    buffer_format(text, " %s: ", name != NULL ? name : "Values");
    if (panel->series_count > 1) {
        buffer_format(text, "%zu series, ", panel->series_count);
    }
    if (range_is_empty(ys)) {
        buffer_add(text, "no data.");
    } else if (panel->state_count > 0) {
        buffer_format(text, "%zu states.", panel->state_count);
    } else if (panel->mark->statistic == STATISTIC_STATES) {
        buffer_add(text, ys.high > 0 ? "on at times." : "never on.");
    } else {
        buffer_format(text, "from %s to %s.", unit_figure(ys.low, panel->y.unit),
                      unit_figure(ys.high, panel->y.unit));
    }
}

static void describe_second_axis(PrBuffer *text, const Axis *axis, Range ys)
{
    if (axis != NULL && !range_is_empty(ys)) {
        buffer_format(text, " %s, on the right axis: from %s to %s.",
                      axis->label != NULL ? axis->label : "Values", unit_figure(ys.low, axis->unit),
                      unit_figure(ys.high, axis->unit));
    }
}

const char *chart_alt_text(const Chart *chart)
{
    PrBuffer panels = {0};
    Range xs = RANGE_EMPTY;
    for (size_t i = 0; i < chart->panel_count; i++) {
        Extent extent = extent_of_panel(&chart->x, &chart->panels[i]);
        xs = range_union(xs, extent.x);
        if (i < MOST_PANELS_DESCRIBED) {
            describe_panel(&panels, &chart->panels[i], extent.y);
            describe_second_axis(&panels, panel_second_axis(&chart->panels[i]), extent.y2);
        }
    }
    if (chart->panel_count > MOST_PANELS_DESCRIBED) {
        buffer_format(&panels, " And %zu more.", chart->panel_count - MOST_PANELS_DESCRIBED);
    }
    PrBuffer text = {0};
    buffer_add(&text, chart->panel_count > 0 ? chart->panels[0].mark->noun : "Empty chart");
    if (chart->title != NULL) {
        buffer_format(&text, " “%s”", chart->title);
    }
    if (!range_is_empty(xs)) {
        describe_x(&text, chart, xs);
    }
    buffer_format(&text, ".%s", buffer_text(&panels).data);
    buffer_release(&panels);
    return buffer_intern(&text);
}
