#include "plotly/colors.h"
#include "plotly/ranges.h"
#include "plotly/read/axes.h"
#include "plotly/read/style.h"
#include "plotly/traces/stacks.h"
#include "text/text.h"

static void read_polar_points(Draft *draft, FigScatter *scatter)
{
    Attrs attrs = draft->attrs;
    FigAxis *const *axes = draft->trace->axes;
    Array radii = attr_array(attrs, "r");
    Array angles = attr_array(attrs, "theta");
    bool follows_angles =
        radii.numbers == NULL || (angles.numbers != NULL && angles.count < radii.count);
    scatter->count = follows_angles ? angles.count : radii.count;
    scatter->x = data_of(draft->reading, axes[0], radii, scatter->count);
    scatter->y = data_of(draft->reading, axes[1], angles, scatter->count);
    double unit =
        axes[1]->type == FIG_LINEAR && attr_is(attrs, "thetaunit", "radians") ? 180 / M_PI : 1;
    const double starts[] = {attr_number(attrs, "r0", 0), attr_number(attrs, "theta0", 0)};
    const double steps[] = {
        attr_number(attrs, "dr", 1),
        attr_number(attrs, "dtheta", 360 / unit / fmax((double)scatter->count, 1))};
    for (size_t i = 0; i < scatter->count; i++) {
        scatter->x[i] = radii.numbers != NULL ? scatter->x[i] : starts[0] + steps[0] * (double)i;
        scatter->y[i] =
            unit * (angles.numbers != NULL ? scatter->y[i] : starts[1] + steps[1] * (double)i);
    }
}

static void read_line_and_marker(Draft *draft, FigScatter *scatter)
{
    Attrs attrs = draft->attrs;
    Color marker_color =
        attr_color(attrs, "marker.color", attr_color(attrs, "line.color", draft->color));
    scatter->line = read_line(attrs, "line.", (FigLine){marker_color, .width = 2});
    scatter->shape =
        (FigLineShape)attr_choice(attrs, "line.shape", "linear|spline|hv|vh|hvh|vhv", 0);
    scatter->smoothing = attr_within(attrs, "line.smoothing", 0, 1.3, 1);
    scatter->connects_gaps = attr_flag(attrs, "connectgaps", false);
    scatter->clips_markers = attr_flag(attrs, "cliponaxis", draft->trace->polar == NULL);
    if (!scatter->has_markers) {
        scatter->marker.color.all = marker_color;
        return;
    }
    bool differs = attr_has_color(attrs, "line.color") &&
                   memcmp(&marker_color, &scatter->line.color, sizeof marker_color) != 0;
    Color outline = differs                                            ? scatter->line.color
                    : attr_array(attrs, "marker.size").numbers != NULL ? FIG_WHITE
                                                                       : FIG_GREY;
    scatter->marker = read_point_marker(attrs_in(attrs, "marker"), marker_color, outline);
    apply_selection(draft, &scatter->marker, scatter->count);
}

static void read_fill(Draft *draft, FigScatter *scatter)
{
    Attrs attrs = draft->attrs;
    int usual = scatter->stack == NULL     ? FIG_FILL_NONE
                : draft->trace->horizontal ? FIG_FILL_TO_NEXT_X
                                           : FIG_FILL_TO_NEXT_Y;
    scatter->fill = (FigFill)attr_choice(
        attrs, "fill", "none|tozeroy|tozerox|tonexty|tonextx|toself|tonext", usual);
    Color color = scatter->has_lines ? scatter->line.color
                  : scatter->has_markers && scatter->marker.color.count == 0
                      ? scatter->marker.color.all
                      : draft->color;
    scatter->fill_color = attr_color(attrs, "fillcolor", fig_color_with_alpha(color, 0.5));
    scatter->fill_pattern = read_pattern(attrs_in(attrs, "fillpattern"));
    int direction = attr_choice(attrs, "fillgradient.type", "horizontal|vertical|radial", -1);
    FigColorScale stops = {0};
    if (direction >= 0 && read_color_stops(attrs, "fillgradient.colorscale", &stops)) {
        stops.min = attr_number(attrs, "fillgradient.start", NAN);
        stops.max = attr_number(attrs, "fillgradient.stop", NAN);
        scatter->fill_gradient =
            memcpy(reading_allocate(draft->reading, 1, sizeof stops), &stops, sizeof stops);
        scatter->gradient_direction = "hvr"[direction];
    }
}

/* The first trace of a stack decides its direction. */
static void join_stack(Draft *draft, FigScatter *scatter)
{
    const char *stack = attr_text(draft->attrs, "stackgroup", "");
    scatter->stack = stack[0] != '\0' && text_equal(draft->type->name, "scatter") ? stack : NULL;
    for (const FigTrace *other = draft->reading->figure->traces;
         scatter->stack != NULL && other < draft->trace; other++) {
        if (other->kind == FIG_SCATTER && text_equal(other->scatter.stack, stack) &&
            other->axes[0] == draft->trace->axes[0] && other->axes[1] == draft->trace->axes[1]) {
            draft->trace->horizontal = other->horizontal;
            return;
        }
    }
}

void read_scatter(Draft *draft)
{
    enum { MOST_MARKED = 19 };
    FigScatter *scatter = &draft->trace->scatter;
    if (draft->trace->polar != NULL) {
        read_polar_points(draft, scatter);
    } else {
        scatter->count = count_points(draft->attrs);
        scatter->x = read_coordinates(draft, 0, scatter->count);
        scatter->y = read_coordinates(draft, 1, scatter->count);
    }
    draft->trace->absent = scatter->count == 0;
    join_stack(draft, scatter);
    bool is_marked = scatter->stack == NULL && scatter->count <= MOST_MARKED;
    const char *mode = attr_text(draft->attrs, "mode", is_marked ? "lines+markers" : "lines");
    scatter->has_lines = strstr(mode, "lines") != NULL;
    scatter->has_markers = strstr(mode, "markers") != NULL;
    scatter->has_text = strstr(mode, "text") != NULL;
    read_line_and_marker(draft, scatter);
    read_fill(draft, scatter);
    scatter->text_position = attr_texts(draft->attrs, "textposition", "middle center");
    scatter->font = read_fonts(draft->attrs, "textfont", (FigFonts){.all = draft->reading->font});
}

/* What a marker needs beyond its point. Plotly reckons it from the size, not from the radius. */
static double marker_room(const FigScatter *scatter, size_t index, bool is_area)
{
    size_t source = scatter->sources != NULL ? scatter->sources[index] : index;
    double radius = fig_number(&scatter->marker.radius, source);
    return fmax(is_area ? radius * sqrt(2 / 1.6) : radius * 2 / 1.6, 3);
}

static void hold_points(Draft *draft, size_t dimension, FigRoom room, bool with_markers)
{
    const FigScatter *scatter = &draft->trace->scatter;
    const double *data = dimension == 0 ? scatter->x : scatter->y;
    FigAxis *axis = draft->trace->axes[dimension];
    bool is_area = attr_is(draft->attrs, "marker.sizemode", "area");
    if (!with_markers || scatter->marker.radius.count == 0) {
        double size = 2 * scatter->marker.radius.all / 1.6 /
                      attr_within(draft->attrs, "marker.sizeref", 1e-9, 1e99, 1);
        room.pixels = with_markers ? fmax(is_area ? sqrt(size) : size, 3) : 0;
        fig_axis_hold_all(axis, data, scatter->count, room, draft->reading->arena);
        return;
    }
    for (size_t i = 0; i < scatter->count; i++) {
        room.pixels = marker_room(scatter, i, is_area);
        fig_axis_hold(axis, data[i], room, draft->reading->arena);
    }
}

static void hold_scatter(Draft *draft)
{
    const FigScatter *scatter = &draft->trace->scatter;
    if (draft->trace->polar != NULL) {
        hold_points(draft, 0, (FigRoom){.padded = true}, scatter->has_markers);
        return;
    }
    size_t last = scatter->count - 1;
    bool is_open = scatter->count < 2 || scatter->x[0] != scatter->x[last] ||
                   scatter->y[0] != scatter->y[last];
    bool along_x = scatter->fill == FIG_FILL_TO_ZERO_X || scatter->fill == FIG_FILL_TO_NEXT_X;
    bool along_y = scatter->fill == FIG_FILL_TO_ZERO_Y || scatter->fill == FIG_FILL_TO_NEXT_Y;
    bool to_zero =
        is_open && (scatter->fill == FIG_FILL_TO_ZERO_X || scatter->fill == FIG_FILL_TO_ZERO_Y ||
                    scatter->previous == NULL || scatter->stack != NULL);
    bool is_tight = !(along_x && to_zero) && scatter->errors[1].low == NULL &&
                    (along_y || (!scatter->has_markers && !scatter->has_text));
    hold_points(draft, 0, (FigRoom){.padded = !is_tight, .to_zero = along_x && to_zero},
                scatter->has_markers && !is_tight);
    hold_points(draft, 1, (FigRoom){.padded = !along_x, .to_zero = along_y && to_zero},
                scatter->has_markers);
    limit_tick_step(draft->trace->axes[0], 0, 0);
    limit_tick_step(draft->trace->axes[1], 0, 0);
}

/* Links each trace to the one before it in its stack, or among those that are in none. */
static void link_and_stack(Draft **drafts, size_t count)
{
    Draft **mates = mem_allocate(count + 1, sizeof(Draft *));
    for (size_t first = 0; first < count; first++) {
        const FigScatter *leader = &drafts[first]->trace->scatter;
        size_t mate_count = 0;
        for (size_t i = first; leader->previous == NULL && i < count; i++) {
            if (text_equal(drafts[i]->trace->scatter.stack, leader->stack)) {
                drafts[i]->trace->scatter.previous =
                    mate_count > 0 ? mates[mate_count - 1]->trace : NULL;
                mates[mate_count++] = drafts[i];
            }
        }
        if (mate_count > 0 && leader->stack != NULL) {
            stack_scatters(mates, mate_count);
        }
    }
    free(mates);
}

/* Plotly ignores the opacity of a trace that fills to an axis or to another, and of that other. */
static void drop_opacity(Draft *draft)
{
    const FigScatter *scatter = &draft->trace->scatter;
    if (scatter->fill == FIG_FILL_NONE || scatter->fill == FIG_FILL_TO_SELF ||
        !text_equal(draft->type->name, "scatter")) {
        return;
    }
    draft->trace->opacity = 1;
    if (scatter->previous != NULL &&
        (scatter->fill == FIG_FILL_TO_NEXT_X || scatter->fill == FIG_FILL_TO_NEXT_Y)) {
        draft->reading->figure->traces[scatter->previous->index].opacity = 1;
    }
}

void finish_scatters(Reading *reading)
{
    for (Draft *draft = reading->drafts; draft < reading->drafts + reading->figure->trace_count;
         draft++) {
        FigScatter *scatter = &draft->trace->scatter;
        if (draft->trace->kind != FIG_SCATTER || draft->trace->absent) {
            continue;
        }
        size_t count = 0;
        Draft **drafts = drafts_like(draft, &count);
        for (size_t i = 0; i < count; i++) {
            FigScatter *mate = &drafts[i]->trace->scatter;
            if (mate->has_text) {
                mate->text = read_point_texts(drafts[i], mate->x, mate->y, mate->count);
            }
        }
        link_and_stack(drafts, count);
        free(drafts);
        drop_opacity(draft);
        Color color = scatter->has_lines || scatter->marker.color.count > 0
                          ? scatter->line.color
                          : scatter->marker.color.all;
        scatter->errors[0] = read_error_bars(draft, 0, scatter->x, scatter->count, color);
        scatter->errors[1] = read_error_bars(draft, 1, scatter->y, scatter->count, color);
        if (draft->trace->drawn && scatter->count > 0) {
            hold_scatter(draft);
        }
    }
}
