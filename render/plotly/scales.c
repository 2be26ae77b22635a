/* Ranges, the ratios between axes, and ticks, for the area that the margins leave. */
#include "plotly/ranges.h"
#include "render/plotly/plotter.h"

static bool is_polar(const FigAxis *axis)
{
    return axis->radial || axis->angular;
}

static void set_ends(const Plotter *plotter, AxisView *view)
{
    for (int end = 0; end < 2; end++) {
        view->ends[end] = area_place(plotter, view->axis->vertical, view->domain[end]);
    }
}

static void clear_inside_labels(const Plotter *plotter, const FigAxis *axis, FigExtremes *extremes)
{
    for (const AxisView *other = plotter->axes; other < plotter->axes + plotter->figure->axis_count;
         other++) {
        if (other->inside_depth > 0 && other->axis->anchor == axis) {
            int end = other->axis->far_side != axis->range.reversed;
            for (size_t i = 0; i < extremes->counts[end]; i++) {
                extremes->ends[end][i].pixels += other->inside_depth;
            }
        }
    }
}

static void find_range(Plotter *plotter, AxisView *view)
{
    const Fig *figure = plotter->figure;
    FigExtremes extremes = {0};
    for (size_t i = view->axis->index; fig_range_is_automatic(view->axis) && i < figure->axis_count;
         i++) {
        if (figure->axes[i]->leader == view->axis) {
            fig_extremes_merge(&extremes, &figure->axes[i]->extremes, &plotter->scene->arena);
            hold_annotations(plotter, figure->axes[i], &extremes);
        }
    }
    clear_inside_labels(plotter, view->axis, &extremes);
    view->extremes = extremes;
    fig_range(view->axis, &extremes, axis_length(view), view->range);
}

/* Follows "scaleanchor" to its end, and says how many times that axis's scale this one has. */
static const FigAxis *scale_root(const FigAxis *axis, double *ratio)
{
    enum { LONGEST_CHAIN = 16 };
    const FigAxis *first = axis;
    *ratio = 1;
    for (int i = 0; i < LONGEST_CHAIN && axis->scale_anchor != NULL; i++) {
        bool is_mutual = axis->scale_anchor->scale_anchor == axis;
        if (axis->scale_anchor == first || (is_mutual && axis->index > axis->scale_anchor->index)) {
            break;
        }
        *ratio *= axis->scale_ratio;
        axis = axis->scale_anchor;
    }
    return axis;
}

static void stretch(double interval[2], double factor, double toward)
{
    double fixed = interval[0] + toward * (interval[1] - interval[0]);
    interval[0] = fixed + (interval[0] - fixed) * factor;
    interval[1] = fixed + (interval[1] - fixed) * factor;
}

/* Markers need as many pixels on a shortened axis as before. Returns by how much the range grew. */
static double keep_padding(AxisView *view, double factor)
{
    double length = axis_length(view);
    double span = fabs(view->range[1] - view->range[0]);
    double per_pixel = span * factor / length;
    double most = span * (factor - 1) / 2;
    bool descends = view->range[0] > view->range[1];
    for (int end = FIG_LOW; end <= FIG_HIGH; end++) {
        double *limit = &view->range[end != descends];
        double sign = end == FIG_LOW ? -1 : 1;
        double growth = 0;
        for (size_t i = 0; i < view->extremes.counts[end]; i++) {
            FigExtreme extreme = view->extremes.ends[end][i];
            growth = fmax(growth, sign * (extreme.at - *limit) +
                                      fig_extreme_room(extreme, length) * per_pixel);
        }
        *limit += sign * fmin(growth, most);
    }
    return fabs(view->range[1] - view->range[0]) / span;
}

static void loosen(const Plotter *plotter, AxisView *view, const FigAxis *model, double factor)
{
    if (model->shrinks_domain) {
        stretch(view->domain, keep_padding(view, factor) / factor, model->shrink_toward);
        set_ends(plotter, view);
    } else {
        stretch(view->range, factor, model->shrink_toward);
    }
}

/* Of axes that are tied together, all take the scale of the coarsest. */
static void keep_ratios(Plotter *plotter)
{
    size_t count = plotter->figure->axis_count;
    double *scales = plotter_allocate(plotter, count, sizeof *scales);
    double *coarsest = plotter_allocate(plotter, count, sizeof *coarsest);
    size_t *roots = plotter_allocate(plotter, count, sizeof *roots);
    for (size_t i = 0; i < count; i++) {
        const AxisView *view = &plotter->axes[i];
        double ratio = 1;
        roots[i] = scale_root(view->axis, &ratio)->index;
        scales[i] = axis_length(view) / fabs(view->range[1] - view->range[0]) / ratio;
        coarsest[roots[i]] =
            coarsest[roots[i]] > 0 ? fmin(coarsest[roots[i]], scales[i]) : scales[i];
    }
    for (size_t i = 0; i < count; i++) {
        const FigAxis *axis = plotter->axes[i].axis;
        size_t model = scales[i] > coarsest[roots[i]] ? i : axis->leader->index;
        double factor = scales[model] / coarsest[roots[model]];
        if (factor > 1 + 1e-6 && factor < 1e9 && !is_polar(axis)) {
            loosen(plotter, &plotter->axes[i], plotter->axes[model].axis, factor);
        }
    }
}

static void follow_ticks(Plotter *plotter, AxisView *view)
{
    const AxisView *model = plotter_axis(plotter, view->axis->overlaid);
    FigTicks *ticks = &view->ticks;
    double ratio = (view->range[1] - view->range[0]) / (model->range[1] - model->range[0]);
    ticks->major_count = model->ticks.major_count;
    ticks->major = plotter_allocate(plotter, ticks->major_count, sizeof *ticks->major);
    for (size_t i = 0; i < ticks->major_count; i++) {
        double at = view->range[0] + (model->ticks.major[i].at - model->range[0]) * ratio;
        ticks->major[i] = (FigTick){at, at, .text_scale = 1};
    }
    fig_ticks_label(view->axis, view->range, false, ticks, &plotter->scene->arena);
}

void scale_axes(Plotter *plotter)
{
    AxisView *end = plotter->axes + plotter->figure->axis_count;
    for (AxisView *view = plotter->axes; view < end; view++) {
        view->axis = plotter->figure->axes[view - plotter->axes];
        memcpy(view->domain, view->axis->domain, sizeof view->domain);
        set_ends(plotter, view);
        if (view->axis->leader == view->axis) {
            find_range(plotter, view);
        } else {
            view->extremes = plotter_axis(plotter, view->axis->leader)->extremes;
            memcpy(view->range, plotter_axis(plotter, view->axis->leader)->range,
                   sizeof view->range);
        }
    }
    keep_ratios(plotter);
    for (AxisView *view = plotter->axes; view < end; view++) {
        if (!is_polar(view->axis)) {
            view->ticks =
                fig_ticks(view->axis, view->range, axis_length(view), &plotter->scene->arena);
        }
    }
    for (AxisView *view = plotter->axes; view < end; view++) {
        if (view->axis->follows_overlaid) {
            follow_ticks(plotter, view);
        }
    }
}
