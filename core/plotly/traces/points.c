/* What traces made of points share: coordinates, markers, texts and error bars. */
#include "plotly/colors.h"
#include "plotly/dates.h"
#include "plotly/ranges.h"
#include "plotly/read/axes.h"
#include "plotly/read/style.h"
#include "plotly/read/templates.h"
#include "plotly/steps.h"
#include "plotly/traces/types.h"

static const struct {
    const char *data, *start, *step, *period, *period_start, *alignment, *errors;
} KEYS[] = {{"x", "x0", "dx", "xperiod", "xperiod0", "xperiodalignment", "error_x"},
            {"y", "y0", "dy", "yperiod", "yperiod0", "yperiodalignment", "error_y"}};

size_t count_points(Attrs attrs)
{
    Array x = attr_array(attrs, "x");
    Array y = attr_array(attrs, "y");
    if (x.numbers == NULL || y.numbers == NULL) {
        return point_count(x) + point_count(y);
    }
    return point_count(x) < point_count(y) ? point_count(x) : point_count(y);
}

static void align_to_periods(Draft *draft, size_t dimension, double *dates, size_t count)
{
    const FigAxis *axis = draft->trace->axes[dimension];
    FigStep period = read_step(axis, attr_item(draft->attrs, KEYS[dimension].period));
    double origin = position_of(axis, attr_item(draft->attrs, KEYS[dimension].period_start));
    double share =
        attr_choice(draft->attrs, KEYS[dimension].alignment, "start|middle|end", 1) / 2.0;
    period.origin = isnan(origin) ? period.origin : origin;
    for (size_t i = 0; period.size > 0 && i < count; i++) {
        if (!isnan(dates[i])) {
            double next = fig_step_first(period, dates[i] + 0.5);
            double start = fig_step_mark(period, next - 1);
            dates[i] = start + share * (fig_step_mark(period, next) - start);
        }
    }
}

double *read_coordinates(Draft *draft, size_t dimension, size_t count)
{
    FigAxis *axis = draft->trace->axes[dimension];
    Array array = attr_array(draft->attrs, KEYS[dimension].data);
    double *data = data_of(draft->reading, axis, array, count);
    if (array.numbers == NULL) {
        Item first = attr_item(draft->attrs, KEYS[dimension].start);
        double start = item_is_null(first) ? 0 : datum_of(draft->reading, axis, first);
        double step = attr_number(draft->attrs, KEYS[dimension].step, 1);
        for (size_t i = 0; i < count; i++) {
            data[i] = start + (double)i * step;
        }
    }
    if (axis->type == FIG_DATE) {
        align_to_periods(draft, dimension, data, count);
    }
    return data;
}

static FigNumbers read_radii(Attrs attrs)
{
    Array sizes = attr_array(attrs, "size");
    double reference = attr_number(attrs, "sizeref", 1);
    double least = attr_size(attrs, "sizemin", 0);
    bool is_area = attr_is(attrs, "sizemode", "area");
    double *radii = reading_allocate(attrs.reading, sizes.count, sizeof *radii);
    for (size_t i = 0; i < sizes.count; i++) {
        double half = sizes.numbers[i] / 2 / (reference != 0 ? reference : 1);
        radii[i] = half > 0 ? fmin(fmax(is_area ? sqrt(half) : half, least), 1e4) : 0;
    }
    return (FigNumbers){sizes.numbers != NULL ? 0 : attr_size(attrs, "size", 6) / 2, radii,
                        sizes.count};
}

FigMarker read_point_marker(Attrs attrs, Color color, Color line_color)
{
    bool is_bubble = attr_array(attrs, "size").numbers != NULL;
    return (FigMarker){
        .color = read_scaled_colors(attrs, color),
        .opacity = attr_numbers(attrs, "opacity", is_bubble ? 0.7 : 1),
        .line_color = read_scaled_colors(attrs_in(attrs, "line"), line_color),
        .line_width = attr_numbers(attrs, "line.width", is_bubble),
        .radius = read_radii(attrs),
        .symbol = attr_texts(attrs, "symbol", "circle"),
        .angle = attr_numbers(attrs, "angle", 0),
        .follows_line = attr_is(attrs, "angleref", "previous"),
        .gradient = attr_texts(attrs, "gradient.type", "none"),
        .gradient_color = attr_colors(attrs, "gradient.color", FIG_GREY),
        .most_shown = attr_size(attrs, "maxdisplayed", 0),
    };
}

void apply_selection(Draft *draft, FigMarker *marker, size_t count)
{
    Array chosen = attr_array(draft->attrs, "selectedpoints");
    if (chosen.numbers == NULL) {
        return;
    }
    const Attrs styles[] = {attrs_in(draft->attrs, "unselected.marker"),
                            attrs_in(draft->attrs, "selected.marker")};
    bool dims = styles[0].layers[0] == NULL && styles[1].layers[0] == NULL;
    bool *is_chosen = reading_allocate(draft->reading, count, sizeof *is_chosen);
    for (size_t i = 0; i < chosen.count; i++) {
        if (chosen.numbers[i] >= 0 && chosen.numbers[i] < (double)count) {
            is_chosen[(size_t)chosen.numbers[i]] = true;
        }
    }
    double *opacities = reading_allocate(draft->reading, count, sizeof *opacities);
    double *radii = reading_allocate(draft->reading, count, sizeof *radii);
    Color *colors = reading_allocate(draft->reading, count, sizeof *colors);
    for (size_t i = 0; i < count; i++) {
        Attrs style = styles[is_chosen[i]];
        double usual = fig_number(&marker->opacity, i) * (dims && !is_chosen[i] ? 0.2 : 1);
        opacities[i] = attr_within(style, "opacity", 0, 1, usual);
        radii[i] = attr_size(style, "size", 2 * fig_number(&marker->radius, i)) / 2;
        colors[i] = marker->color.scale == NULL
                        ? attr_color(style, "color", fig_color(&marker->color, i))
                        : FIG_GREY;
    }
    marker->opacity = (FigNumbers){marker->opacity.all, opacities, count};
    marker->radius = (FigNumbers){marker->radius.all, radii, count};
    if (marker->color.scale == NULL) {
        marker->color = (FigColors){marker->color.all, colors, .count = count};
    }
}

FigTexts read_point_texts(Draft *draft, const double *x, const double *y, size_t count)
{
    FigTexts templates = attr_texts(draft->attrs, "texttemplate", "");
    if (templates.count == 0 && templates.all[0] == '\0') {
        return attr_texts(draft->attrs, "text", NULL);
    }
    const FigTrace *trace = draft->trace;
    bool is_polar = trace->polar != NULL;
    const char **texts = reading_allocate(draft->reading, count, sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        const double pair[] = {x[i], y[i]};
        const TemplateField fields[] = {
            {is_polar ? "r" : "x", {x[i], NULL}, .axis = trace->axes[0]},
            {is_polar ? "theta" : "y", {y[i], NULL}, .axis = trace->axes[1]},
            {"label", {pair[trace->horizontal], NULL}, .axis = fig_position_axis(trace)},
            {"value", {pair[!trace->horizontal], NULL}, .axis = fig_value_axis(trace)},
            {0}};
        texts[i] = fill_template(draft->attrs, fig_text(&templates, i), i, fields);
    }
    return (FigTexts){NULL, texts, count};
}

static bool has_error_style(Attrs attrs)
{
    return attr_is_own(attrs, "color") || attr_is_own(attrs, "thickness") ||
           attr_is_own(attrs, "width");
}

static void reach_errors(Attrs attrs, const double *centres, size_t count, FigErrorBars *bars)
{
    enum { PERCENT, CONSTANT, ROOT, DATA };
    int type = attr_choice(attrs, "type", "percent|constant|sqrt|data",
                           attr_is_own(attrs, "array") ? DATA : PERCENT);
    bool is_even = attr_flag(attrs, "symmetric",
                             !attr_is_own(attrs, type == DATA ? "arrayminus" : "valueminus"));
    const Array arrays[] = {attr_array(attrs, is_even ? "array" : "arrayminus"),
                            attr_array(attrs, "array")};
    const double values[] = {attr_number(attrs, is_even ? "value" : "valueminus", 10),
                             attr_number(attrs, "value", 10)};
    for (size_t i = 0; i < count; i++) {
        double reach[2];
        for (size_t end = 0; end < 2; end++) {
            reach[end] = type == DATA       ? array_item(arrays[end], i).number
                         : type == CONSTANT ? fabs(values[end])
                         : type == PERCENT  ? fabs(centres[i] * values[end] / 100)
                                            : sqrt(fabs(centres[i]));
        }
        bool is_known = !isnan(reach[0]) || !isnan(reach[1]);
        bars->low[i] = is_known ? centres[i] - (isnan(reach[0]) ? 0 : reach[0]) : NAN;
        bars->high[i] = is_known ? centres[i] + (isnan(reach[1]) ? 0 : reach[1]) : NAN;
    }
}

FigErrorBars read_error_bars(Draft *draft, size_t dimension, const double *centres, size_t count,
                             Color color)
{
    Attrs attrs = attrs_in(draft->attrs, KEYS[dimension].errors);
    bool is_given = attr_is_own(attrs, "array") || attr_is_own(attrs, "value") ||
                    attr_is(attrs, "type", "sqrt");
    if (!attr_flag(attrs, "visible", is_given) || draft->trace->polar != NULL) {
        return (FigErrorBars){0};
    }
    bool copies_y = dimension == 0 && attr_is_own(draft->attrs, "error_y") &&
                    attr_flag(attrs, "copy_ystyle", !has_error_style(attrs));
    Attrs style = copies_y ? attrs_in(draft->attrs, "error_y") : attrs;
    FigErrorBars bars = {
        .low = reading_allocate(draft->reading, count, sizeof(double)),
        .high = reading_allocate(draft->reading, count, sizeof(double)),
        .line = {attr_color(style, "color", color), .width = attr_size(style, "thickness", 2)},
        .cap = attr_size(style, "width", 4),
    };
    reach_errors(attrs, centres, count, &bars);
    if (draft->trace->drawn) {
        FigAxis *axis = draft->trace->axes[dimension];
        FigRoom room = {.padded = true};
        fig_axis_hold_all(axis, bars.low, count, room, draft->reading->arena);
        fig_axis_hold_all(axis, bars.high, count, room, draft->reading->arena);
    }
    return bars;
}
