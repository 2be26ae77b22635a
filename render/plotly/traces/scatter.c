#include "render/chart/shapes.h"
#include "render/plotly/traces/lines.h"
#include "render/plotly/traces/traces.h"

/* A line with more corners than this is painted by the plain pen, whose cost follows its pixels. */
enum { MOST_MITRED = 300 };

/* The unbroken parts of a line, ready to be traced. */
typedef struct Runs {
    Spots *items;
    size_t count;
    double smoothing;
} Runs;

static Spot place_point(const Plotter *plotter, const FigTrace *trace, size_t index)
{
    double x = trace->scatter.x[index];
    double y = trace->scatter.y[index];
    if (trace->polar != NULL) {
        return polar_spot(plotter, trace->polar, x, y);
    }
    return (Spot){datum_place(plotter_axis(plotter, trace->axes[0]), x),
                  datum_place(plotter_axis(plotter, trace->axes[1]), y)};
}

static void end_run(const Plotter *plotter, const FigScatter *scatter, Spots *run, Runs *runs)
{
    if (run->count == 0) {
        return;
    }
    if (run->count > MOST_MITRED) {
        line_thin(run, plotter->resolution);
    }
    double reach = runs->smoothing > 0 ? 2e4 : 100 + scatter->line.width;
    Spots stepped = line_stepped(run->items, run->count, scatter->shape);
    runs->items = mem_append(runs->items, runs->count, sizeof *runs->items);
    runs->items[runs->count++] =
        line_within(stepped.items, stepped.count,
                    rect_grown((Rect){0, 0, plotter->size[0], plotter->size[1]}, reach));
    free(stepped.items);
    free(run->items);
    *run = (Spots){0};
}

static Runs find_runs(const Plotter *plotter, const FigTrace *trace)
{
    const FigScatter *scatter = &trace->scatter;
    Runs runs = {.smoothing = scatter->shape == FIG_SPLINE ? scatter->smoothing : 0};
    Spots run = {0};
    for (size_t i = 0; i < scatter->count; i++) {
        Spot spot = place_point(plotter, trace, i);
        if (isfinite(spot.x + spot.y)) {
            spots_add(&run, spot);
        } else if (!scatter->connects_gaps) {
            end_run(plotter, scatter, &run, &runs);
        }
    }
    end_run(plotter, scatter, &run, &runs);
    return runs;
}

static void release_runs(Runs *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        free(runs->items[i].items);
    }
    free(runs->items);
}

static void trace_run(Path *path, Spots run, double smoothing)
{
    Spot first = run.items[0];
    Spot last = run.items[run.count - 1];
    bool is_loop = run.count > 3 && first.x == last.x && first.y == last.y;
    path_through(path, run.items, run.count - (is_loop && smoothing > 0), smoothing,
                 is_loop && smoothing > 0);
}

static void trace_runs(Path *path, const Runs *runs, bool closes_each)
{
    for (size_t i = 0; i < runs->count; i++) {
        trace_run(path, runs->items[i], runs->smoothing);
        if (closes_each) {
            path_close(path);
        }
    }
}

static void trace_backwards(Path *path, Runs *runs)
{
    for (size_t i = runs->count; i-- > 0;) {
        Spot *spots = runs->items[i].items;
        for (size_t low = 0, high = runs->items[i].count - 1; low < high; low++, high--) {
            Spot spot = spots[low];
            spots[low] = spots[high];
            spots[high] = spot;
        }
        trace_run(path, runs->items[i], runs->smoothing);
    }
}

static void trace_to_zero(const Plotter *plotter, const FigTrace *trace, const Runs *runs,
                          Path *path)
{
    FigFill fill = trace->scatter.fill;
    bool along_y = fill == FIG_FILL_TO_ZERO_Y || fill == FIG_FILL_TO_NEXT_Y;
    double zero = clamp(datum_place(plotter_axis(plotter, trace->axes[along_y]), 0), -100,
                        plotter->size[along_y] + 100);
    Spots last = runs->items[runs->count - 1];
    const Spot ends[] = {last.items[last.count - 1], runs->items[0].items[0]};
    for (size_t i = 0; i < PR_COUNT(ends); i++) {
        path_line(path, along_y ? (Spot){ends[i].x, zero} : (Spot){zero, ends[i].y});
    }
}

static const Gradient *fill_gradient(Plotter *plotter, const FigTrace *trace, const Path *path)
{
    const FigColorScale *scale = trace->scatter.fill_gradient;
    bool vertical = trace->scatter.gradient_direction == 'v';
    Range spans[] = {RANGE_EMPTY, RANGE_EMPTY};
    for (size_t i = 0; i < path->count; i++) {
        if (path->steps[i].verb != PATH_CLOSE) {
            range_include(&spans[0], path->steps[i].to.x);
            range_include(&spans[1], path->steps[i].to.y);
        }
    }
    const AxisView *view = plotter_axis(plotter, trace->axes[vertical]);
    double from = !isnan(scale->min) ? datum_place(view, scale->min)
                  : vertical         ? spans[1].high
                                     : spans[0].low;
    double to = !isnan(scale->max) ? datum_place(view, scale->max)
                : vertical         ? spans[1].low
                                   : spans[0].high;
    Gradient *gradient =
        scale_gradient(plotter, scale, spot_along(vertical, from, 0), spot_along(vertical, to, 0));
    if (trace->scatter.gradient_direction == 'r') {
        gradient->radial = true;
        gradient->from =
            (Spot){(spans[0].low + spans[0].high) / 2, (spans[1].low + spans[1].high) / 2};
        gradient->to = (Spot){spans[0].high, gradient->from.y};
    }
    return gradient;
}

void draw_scatter_fill(Plotter *plotter, const FigTrace *trace)
{
    const FigScatter *scatter = &trace->scatter;
    if (scatter->fill == FIG_FILL_NONE) {
        return;
    }
    bool is_closed = scatter->fill == FIG_FILL_TO_SELF || scatter->fill == FIG_FILL_TO_NEXT ||
                     trace->polar != NULL;
    bool reaches_other = scatter->previous != NULL && scatter->fill != FIG_FILL_TO_SELF &&
                         scatter->fill != FIG_FILL_TO_ZERO_X && scatter->fill != FIG_FILL_TO_ZERO_Y;
    Runs runs = find_runs(plotter, trace);
    Runs others = reaches_other ? find_runs(plotter, scatter->previous) : (Runs){0};
    Outline outline = {.fill = scatter->fill_color, .even_odd = true};
    trace_runs(&outline.path, &runs, is_closed);
    if (is_closed) {
        trace_runs(&outline.path, &others, true);
    } else if (runs.count > 0 && others.count > 0) {
        trace_backwards(&outline.path, &others);
    } else if (runs.count > 0) {
        trace_to_zero(plotter, trace, &runs, &outline.path);
    }
    if (scatter->fill_gradient != NULL && runs.count > 0) {
        outline.fill = (Color){0};
        outline.gradient = fill_gradient(plotter, trace, &outline.path);
    }
    ink_pattern(&outline, &scatter->fill_pattern, 0);
    ink_outline(plotter, outline);
    release_runs(&runs);
    release_runs(&others);
}

static void draw_line(Plotter *plotter, const FigTrace *trace)
{
    Runs runs = find_runs(plotter, trace);
    Stroke stroke = ink_stroke(trace->scatter.line);
    bool is_plain = stroke.dashes[0] == 0 && plotter->clip == NULL;
    for (const Spots *run = runs.items; run < runs.items + runs.count; run++) {
        if (is_plain && (run->count > MOST_MITRED || runs.count > MOST_MITRED)) {
            scene_add(plotter->scene,
                      (Shape){SHAPE_LINE, LAYER_DATA, ink_color(plotter, stroke.color),
                              stroke.width, .spots = run->items, .count = run->count});
            continue;
        }
        for (size_t first = 0; first + 1 < run->count; first += MOST_MITRED) {
            size_t left = run->count - first;
            Outline outline = {.stroke = stroke};
            trace_run(&outline.path,
                      (Spots){run->items + first, left <= MOST_MITRED ? left : MOST_MITRED + 1},
                      runs.smoothing);
            ink_outline(plotter, outline);
        }
    }
    release_runs(&runs);
}

void draw_error_bars(Plotter *plotter, const FigTrace *trace, size_t dimension,
                     const FigErrorBars *bars, const Spot *spots, size_t count)
{
    if (bars->low == NULL || plotter->is_measuring) {
        return;
    }
    const AxisView *view = plotter_axis(plotter, trace->axes[dimension]);
    ErrorBar *placed = mem_allocate(count + 1, sizeof *placed);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        ErrorBar bar = {
            dimension == 0 ? spots[i].y : spots[i].x,
            range_between(datum_place(view, bars->low[i]), datum_place(view, bars->high[i]))};
        if (!isfinite(spots[i].x + spots[i].y + bar.y.low + bar.y.high)) {
            continue;
        }
        bar.y = (Range){fmax(bar.y.low, -1e5), fmin(bar.y.high, 1e5)};
        ErrorBar *last = &placed[kept - (kept > 0)];
        if (count > MOST_MITRED && kept > 0 && fabs(last->x - bar.x) * plotter->resolution < 1 &&
            bar.y.low <= last->y.high && bar.y.high >= last->y.low) {
            last->y = range_union(last->y, bar.y);
        } else {
            placed[kept++] = bar;
        }
    }
    Pen pen = {ink_color(plotter, bars->line.color), .width = bars->line.width};
    if (kept > 0) {
        shapes_add_error_bars((Sheet){plotter->scene, LAYER_DATA, dimension == 0}, placed, kept,
                              pen, 2 * bars->cap);
    }
    free(placed);
}

RichPlace place_by_point(const RichText *text, Spot point, double radius, const char *position)
{
    int across = (strstr(position, "right") != NULL) - (strstr(position, "left") != NULL);
    int down = (strstr(position, "bottom") != NULL) - (strstr(position, "top") != NULL);
    double reach = radius > 0 ? radius / 0.8 + 1 : 0;
    double height = rich_drop(text) + text->size;
    return (RichPlace){point,
                       {across * reach, 0.75 * text->size + down * reach + (down - 1) * height / 2},
                       .align = (1 - across) / 2.0};
}

static void draw_texts(Plotter *plotter, const FigScatter *scatter, const Spot *spots)
{
    for (size_t i = 0; i < scatter->count; i++) {
        size_t source = scatter->sources != NULL ? scatter->sources[i] : i;
        const char *markup = source != PR_NOT_FOUND ? fig_text(&scatter->text, source) : NULL;
        if (markup != NULL && isfinite(spots[i].x + spots[i].y)) {
            RichText text = rich_set(plotter, markup, fig_font(&scatter->font, source));
            double radius = scatter->has_markers ? fig_number(&scatter->marker.radius, source) : 0;
            rich_draw(
                plotter, &text,
                place_by_point(&text, spots[i], radius, fig_text(&scatter->text_position, source)));
        }
    }
}

/* Points that are not clipped are whole if they are in the plot, and else not there. */
static bool is_shown(const Plotter *plotter, const FigTrace *trace, size_t index, Spot spot)
{
    const FigScatter *scatter = &trace->scatter;
    double every = scatter->marker.most_shown > 0
                       ? ceil((double)scatter->count / scatter->marker.most_shown)
                       : 1;
    if (isnan(fig_position(trace->axes[0], scatter->x[index]) +
              fig_position(trace->axes[1], scatter->y[index])) ||
        (every > 1 && fmod((double)index, every) != 0)) {
        return false;
    }
    if (trace->polar != NULL) {
        return polar_holds(plotter, trace->polar, scatter->x[index], scatter->y[index]);
    }
    return scatter->clips_markers ||
           rect_contains(rect_grown(plotter->scene->clip, 1e-6), (Rect){spot.x, spot.y, 0, 0});
}

void draw_scatter(Plotter *plotter, const FigTrace *trace)
{
    const FigScatter *scatter = &trace->scatter;
    bool has_points = scatter->has_markers || scatter->has_text || scatter->errors[0].low != NULL ||
                      scatter->errors[1].low != NULL;
    size_t count = has_points ? scatter->count : 0;
    Spot *spots = mem_allocate(count + 1, sizeof *spots);
    for (size_t i = 0; i < count; i++) {
        spots[i] = place_point(plotter, trace, i);
        spots[i].y = is_shown(plotter, trace, i, spots[i]) ? spots[i].y : NAN;
    }
    draw_error_bars(plotter, trace, 1, &scatter->errors[1], spots, count);
    draw_error_bars(plotter, trace, 0, &scatter->errors[0], spots, count);
    if (scatter->has_lines && scatter->line.width > 0) {
        draw_line(plotter, trace);
    }
    const Path *clip = plotter->clip;
    plotter->clip = NULL;
    plotter->scene->clip = scatter->clips_markers ? plotter->scene->clip : (Rect){0};
    if (scatter->has_markers) {
        draw_markers(plotter, &scatter->marker, spots, scatter->sources, count);
    }
    if (scatter->has_text) {
        draw_texts(plotter, scatter, spots);
    }
    plotter->clip = clip;
    free(spots);
}
