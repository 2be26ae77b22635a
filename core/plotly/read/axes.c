#include "plotly/read/axes.h"

#include "base/buffer.h"
#include "plotly/read/grid.h"
#include "plotly/read/style.h"
#include "text/text.h"

Attrs attrs_numbered(Reading *reading, const char *family, const char *name)
{
    Attrs attrs = attrs_in(reading->layout, name);
    if (attrs.layers[1] == NULL) {
        attrs.layers[1] = attrs_in(reading->layout, family).layers[1];
    }
    return attrs;
}

FigAxis *add_axis(Reading *reading, const char *name, AxisDraft draft)
{
    Fig *figure = reading->figure;
    FigAxis *axis = reading_allocate(reading, 1, sizeof *axis);
    *axis =
        (FigAxis){.name = name, .index = figure->axis_count++, .leader = axis, .domain = {0, 1}};
    figure->axes = arena_append(reading->arena, figure->axes, axis->index, sizeof(FigAxis *));
    reading->axes = arena_append(reading->arena, reading->axes, axis->index, sizeof draft);
    figure->axes[axis->index] = axis;
    reading->axes[axis->index] = draft;
    reading_allows(reading, figure->axis_count, FIG_MAX_AXES, "axes");
    return axis;
}

/* "x1" is "x". */
static const char *plain_id(const char *id)
{
    return text_equal(id, "x1") ? "x" : text_equal(id, "y1") ? "y" : id;
}

static FigAxis *find_axis(const Reading *reading, const char *id)
{
    for (size_t i = 0; id != NULL && i < reading->figure->axis_count; i++) {
        if (text_equal(reading->axes[i].id, plain_id(id))) {
            return reading->figure->axes[i];
        }
    }
    return NULL;
}

FigAxis *declare_axis(Reading *reading, char letter, const char *id)
{
    if (id[0] != letter || id[1] == '0' || id[1 + strspn(id + 1, "0123456789")] != '\0') {
        return NULL;
    }
    FigAxis *axis = find_axis(reading, id);
    if (axis != NULL || reading->figure->axis_count > FIG_MAX_AXES) {
        return axis;
    }
    id = arena_copy(reading->arena, pr_text_of(plain_id(id)));
    PrBuffer text = {0};
    buffer_format(&text, "%caxis%s", letter, id + 1);
    const char *name = reading_keep(reading, &text);
    Attrs attrs = attrs_numbered(reading, letter == 'x' ? "xaxis" : "yaxis", name);
    if (attrs.layers[0] == NULL && id[1] == '\0') {
        attrs.layers[0] = attrs_in(reading->layout, letter == 'x' ? "xaxis1" : "yaxis1").layers[0];
    }
    axis = add_axis(reading, name, (AxisDraft){attrs, .id = id});
    axis->vertical = letter == 'y';
    return axis;
}

void declare_plot(Reading *reading, const FigAxis *x, const FigAxis *y)
{
    Fig *figure = reading->figure;
    for (size_t i = 0; i < figure->plot_count; i++) {
        if (figure->plots[i].axes[0] == x && figure->plots[i].axes[1] == y) {
            return;
        }
    }
    figure->plots =
        arena_append(reading->arena, figure->plots, figure->plot_count, sizeof(FigPlot));
    figure->plots[figure->plot_count++] = (FigPlot){{x, y}};
}

static void read_pair(const FigAxis *axis, Attrs attrs, const char *low, const char *high,
                      double pair[2])
{
    pair[0] = position_of_datum(attrs.reading, axis, attr_item(attrs, low));
    pair[1] = position_of_datum(attrs.reading, axis, attr_item(attrs, high));
}

static void read_range_options(FigAxis *axis, Attrs attrs)
{
    FigRangeRule *rule = &axis->range;
    Attrs options = attrs_in(attrs, "autorangeoptions");
    rule->allowed[0] = position_of(axis, attr_item(attrs, "minallowed"));
    rule->allowed[1] = position_of(axis, attr_item(attrs, "maxallowed"));
    read_pair(axis, options, "clipmin", "clipmax", rule->clip);
    read_pair(axis, options, "minallowed", "maxallowed", rule->fixed);
    read_pair(axis, options, "include", "include", rule->include);
    Array included = attr_array(options, "include");
    for (size_t i = 0; i < included.count; i++) {
        double at = position_of_datum(attrs.reading, axis, array_item(included, i));
        rule->include[0] = fmin(rule->include[0], at);
        rule->include[1] = fmax(rule->include[1], at);
    }
}

void read_axis_range(FigAxis *axis, Attrs attrs)
{
    enum { AS_GIVEN, AUTOMATIC, REVERSED, MIN_REVERSED, MAX_REVERSED, MIN, MAX };
    FigRangeRule *rule = &axis->range;
    Array given = attr_array(attrs, attr_is_own(attrs, "insiderange") ? "insiderange" : "range");
    int mode = attr_choice(attrs, "autorange",
                           "false|true|reversed|min reversed|max reversed|min|max", AS_GIVEN);
    bool frees[] = {mode == AUTOMATIC || mode == REVERSED || mode == MIN || mode == MAX_REVERSED,
                    mode == AUTOMATIC || mode == REVERSED || mode == MAX || mode == MIN_REVERSED};
    for (size_t end = 0; end < 2; end++) {
        rule->given[end] = frees[end] ? NAN : position_of(axis, array_item(given, end));
    }
    bool was_reversed =
        position_of(axis, array_item(given, 0)) > position_of(axis, array_item(given, 1));
    rule->reversed =
        (mode >= REVERSED && mode <= MAX_REVERSED) || (mode == AUTOMATIC && was_reversed);
    int usual = axis->radial ? FIG_RANGE_TO_ZERO : FIG_RANGE_NORMAL;
    rule->mode =
        axis->type != FIG_LINEAR
            ? FIG_RANGE_NORMAL
            : (FigRangeMode)attr_choice(attrs, "rangemode", "normal|tozero|nonnegative", usual);
    read_range_options(axis, attrs);
}

/* The lowest numbered of the other direction. */
static FigAxis *usual_anchor(const Reading *reading, const FigAxis *axis)
{
    FigAxis *first = NULL;
    for (size_t i = 0; i < reading->figure->axis_count; i++) {
        FigAxis *other = reading->figure->axes[i];
        if (other != NULL && reading->axes[i].id != NULL && other->vertical != axis->vertical &&
            (first == NULL || text_compare_natural(other->name, first->name) < 0)) {
            first = other;
        }
    }
    return first;
}

static void read_place(Reading *reading, FigAxis *axis, Attrs attrs)
{
    const char *in_grid = grid_place_axis(reading, axis);
    bool has_position = !isnan(attr_number(attrs, "position", NAN));
    const char *id = attr_text(attrs, "anchor", has_position ? "free" : in_grid);
    const FigAxis *anchor = find_axis(reading, id);
    if (!text_equal(id, "free")) {
        bool is_valid = anchor != NULL && anchor->vertical != axis->vertical;
        axis->anchor = is_valid ? anchor : usual_anchor(reading, axis);
    }
    axis->far_side = attr_choice(attrs, "side", axis->vertical ? "left|right" : "bottom|top",
                                 axis->far_side) == 1;
    read_interval(attrs, "domain", axis->domain);
    const FigAxis *overlaid = find_axis(reading, attr_text(attrs, "overlaying", NULL));
    if (overlaid != NULL && overlaid != axis && overlaid->vertical == axis->vertical &&
        find_axis(reading, attr_text(reading->axes[overlaid->index].attrs, "overlaying", NULL)) ==
            NULL) {
        axis->overlaid = overlaid;
    }
    axis->shifts_itself =
        axis->anchor == NULL && axis->vertical && attr_flag(attrs, "autoshift", false);
    axis->shift =
        axis->anchor == NULL && axis->vertical ? attr_within(attrs, "shift", -1e4, 1e4, 0) : 0;
    axis->position =
        attr_within(attrs, "position", 0, 1, axis->shifts_itself ? axis->far_side : axis->position);
    axis->pushes_margins = attr_json(attrs, "automargin") != NULL
                               ? !attr_is(attrs, "automargin", "false")
                               : axis->shifts_itself;
    axis->below_traces = attr_is(attrs, "layer", "below traces");
}

static void read_constraint(Reading *reading, FigAxis *axis, Attrs attrs)
{
    const FigAxis *anchor = find_axis(reading, attr_text(attrs, "scaleanchor", NULL));
    if (anchor != NULL && anchor->leader != axis->leader) {
        axis->scale_anchor = anchor;
    }
    axis->scale_ratio = attr_within(attrs, "scaleratio", 1e-30, 1e30, 1);
    axis->shrinks_domain = attr_is(attrs, "constrain", "domain");
    double part = read_part(attrs, "constraintoward", 0.5);
    axis->shrink_toward = isnan(part) ? 0.5 : axis->vertical ? 1 - part : part;
}

static void read_axis(Reading *reading, FigAxis *axis)
{
    const AxisDraft *draft = &reading->axes[axis->index];
    read_place(reading, axis, draft->attrs);
    read_constraint(reading, axis, draft->attrs);
    read_axis_range(axis, draft->attrs);
    read_axis_ticks(axis, draft);
    axis->follows_overlaid = axis->overlaid != NULL && attr_is(draft->attrs, "tickmode", "sync");
}

/* Axes that match share the range of the first of them that sets one. */
static void share_range(Reading *reading, FigAxis *axis)
{
    Attrs own = reading->axes[axis->index].attrs;
    Attrs leading = reading->axes[axis->leader->index].attrs;
    if (!attr_is_own(leading, "range") && !attr_is_own(leading, "autorange") &&
        (attr_is_own(own, "range") || attr_is_own(own, "autorange"))) {
        axis->leader->range = axis->range;
    }
}

static int compare_plots(const void *first, const void *second)
{
    const FigPlot *a = first;
    const FigPlot *b = second;
    int overlays = (a->axes[0]->overlaid != NULL || a->axes[1]->overlaid != NULL) -
                   (b->axes[0]->overlaid != NULL || b->axes[1]->overlaid != NULL);
    int by_x = text_compare_natural(a->axes[0]->name, b->axes[0]->name);
    return overlays != 0 ? overlays
           : by_x != 0   ? by_x
                         : text_compare_natural(a->axes[1]->name, b->axes[1]->name);
}

void finish_axes(Reading *reading)
{
    Fig *figure = reading->figure;
    for (size_t i = 0; i < figure->axis_count; i++) {
        if (reading->axes[i].id != NULL) {
            read_axis(reading, figure->axes[i]);
            share_range(reading, figure->axes[i]);
        }
    }
    for (size_t i = 0; i < figure->axis_count; i++) {
        FigAxis *axis = figure->axes[i];
        if (axis->overlaid != NULL) {
            memcpy(axis->domain, axis->overlaid->domain, sizeof axis->domain);
        }
    }
    if (figure->plot_count > 1) {
        qsort(figure->plots, figure->plot_count, sizeof *figure->plots, compare_plots);
    }
}
