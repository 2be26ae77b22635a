#include "render/plotly/traces/isolines.h"
#include "render/plotly/traces/traces.h"

typedef struct ContourLabel {
    RichText text;
    RichPlace place;
} ContourLabel;

typedef struct ContourLabels {
    ContourLabel *items;
    size_t count;
} ContourLabels;

static Field field_of(Plotter *plotter, const FigTrace *trace)
{
    const FigGrid *grid = &trace->grid;
    Field field = {{grid->counts[0], grid->counts[1]}, .z = grid->z};
    for (size_t dimension = 0; dimension < 2; dimension++) {
        double *places = plotter_allocate(plotter, grid->counts[dimension], sizeof *places);
        for (size_t i = 0; i < grid->counts[dimension]; i++) {
            places[i] = clamp(datum_place(plotter_axis(plotter, trace->axes[dimension]),
                                          grid->centres[dimension][i]),
                              -1e5, 1e5);
        }
        field.places[dimension] = places;
    }
    return field;
}

/* Where there are data: all of the grid but its gaps. */
static Path trace_known(Plotter *plotter, const FigGrid *grid, Field field)
{
    size_t cells = grid->counts[0] * grid->counts[1];
    double *known = plotter_allocate(plotter, cells, sizeof *known);
    for (size_t i = 0; i < cells; i++) {
        known[i] = grid->gaps == NULL || !grid->gaps[i];
    }
    field.z = known;
    Isolines found = find_isolines(&field, 0.9, 0);
    path_release(&found.lines);
    return found.region;
}

/* Lower is better: level, and far from other labels. Infinite if it has no room. */
static double label_cost(const Plotter *plotter, const ContourLabels *labels,
                         const ContourLabel *label)
{
    Rect box = rich_bounds(&label->text, label->place);
    double cost = pow(label->place.angle / 90, 2);
    for (const ContourLabel *other = labels->items; other < labels->items + labels->count;
         other++) {
        double distance = hypot(other->place.pivot.x - label->place.pivot.x,
                                other->place.pivot.y - label->place.pivot.y);
        cost +=
            rect_overlaps(rich_bounds(&other->text, other->place), box) ? INFINITY : 5 / distance;
    }
    return rect_contains(rect_grown(plotter->scene->clip, -4), box) ? cost : INFINITY;
}

/* One label on the line of `count` steps, if it is long enough. */
static void label_line(const Plotter *plotter, const PathStep *steps, size_t count, RichText text,
                       ContourLabels *labels)
{
    enum { TRIES = 12, MOST_LABELS = 300 };
    double length = 0;
    count -= steps[count - 1].verb == PATH_CLOSE;
    for (size_t i = 1; i < count; i++) {
        length += hypot(steps[i].to.x - steps[i - 1].to.x, steps[i].to.y - steps[i - 1].to.y);
    }
    ContourLabel best = {0};
    double least = INFINITY;
    for (size_t try = 1;
         length > 3 * (text.width + text.height) && labels->count < MOST_LABELS && try < TRIES;
         try++) {
        size_t i = 1 + (count - 2) * try / TRIES;
        while (i + 1 < count && steps[i].verb == PATH_CONTROL) {
            i++;
        }
        Spot from = steps[i - 1].to;
        Spot to = steps[i + (i + 1 < count)].to;
        double angle = atan((to.y - from.y) / (to.x - from.x)) * 180 / M_PI;
        ContourLabel label = {text, rich_centred(&text, steps[i].to, isnan(angle) ? 0 : angle, 1)};
        double cost = label_cost(plotter, labels, &label) + fabs((double)try / TRIES - 0.5);
        best = cost < least ? label : best;
        least = fmin(least, cost);
    }
    if (isfinite(least)) {
        labels->items = mem_append(labels->items, labels->count, sizeof best);
        labels->items[labels->count++] = best;
    }
}

static FigLine level_line(const FigGrid *grid, size_t level)
{
    FigLine line = grid->contours.line;
    if (grid->contours.coloring == FIG_COLORED_LINES) {
        line.color = fig_contour_color(grid->scale, &grid->contours, level);
    }
    return line;
}

static void label_level(Plotter *plotter, const FigGrid *grid, size_t level, const Path *lines,
                        ContourLabels *labels)
{
    FigFont font = grid->contours.font.all;
    font.color = grid->contours.font.has_color ? font.color : level_line(grid, level).color;
    RichText text = rich_set(plotter, grid->contours.labels[level], font);
    for (size_t first = 0, end = 1; first < lines->count; end++) {
        if (end == lines->count || lines->steps[end].verb == PATH_MOVE) {
            label_line(plotter, lines->steps + first, end - first, text, labels);
            first = end;
        }
    }
}

/* Lines stop short of labels. */
static void cut_out_labels(Path *clip, const ContourLabels *labels)
{
    for (const ContourLabel *label = labels->items; label < labels->items + labels->count;
         label++) {
        Spot corners[4];
        for (int i = 0; i < 4; i++) {
            Spot corner = {(label->text.width + 4) * (i == 1 || i == 2 ? 0.5 : -0.5),
                           label->text.size * (i < 2 ? -0.5 : 0.5)};
            corner = spot_turned(corner, label->place.angle * M_PI / 180);
            corners[i] = (Spot){label->place.pivot.x + corner.x, label->place.pivot.y + corner.y};
        }
        path_polygon(clip, corners, 4);
    }
}

/* Each band is painted over the lower ones. */
static void draw_bands(Plotter *plotter, const FigGrid *grid, const Field *field, Path *lines)
{
    const FigContours *contours = &grid->contours;
    bool is_filled = contours->coloring == FIG_FILLED;
    if (is_filled) {
        ink_outline(plotter,
                    (Outline){trace_known(plotter, grid, *field),
                              fig_contour_color(grid->scale, contours, 0), .even_odd = true});
    }
    for (size_t level = 0; level < contours->count; level++) {
        Isolines found = find_isolines(field, contours->start + (double)level * contours->size,
                                       contours->smoothing);
        lines[level] = found.lines;
        if (is_filled) {
            ink_outline(plotter,
                        (Outline){found.region, fig_contour_color(grid->scale, contours, level + 1),
                                  .even_odd = true});
        } else {
            path_release(&found.region);
        }
    }
}

void draw_contours(Plotter *plotter, const FigTrace *trace)
{
    const FigGrid *grid = &trace->grid;
    const FigContours *contours = &grid->contours;
    Field field = field_of(plotter, trace);
    bool is_cut = grid->gaps != NULL || contours->coloring == FIG_SHADED;
    plotter->clip = is_cut ? keep_path(plotter, trace_known(plotter, grid, field)) : NULL;
    if (contours->coloring == FIG_SHADED) {
        draw_heatmap(plotter, trace);
    }
    Path *lines = plotter_allocate(plotter, contours->count, sizeof *lines);
    draw_bands(plotter, grid, &field, lines);
    ContourLabels labels = {0};
    for (size_t level = 0; contours->labels != NULL && level < contours->count; level++) {
        label_level(plotter, grid, level, &lines[level], &labels);
    }
    if (labels.count > 0) {
        Path clip = trace_known(plotter, grid, field);
        cut_out_labels(&clip, &labels);
        plotter->clip = keep_path(plotter, clip);
    }
    for (size_t level = 0; level < contours->count; level++) {
        ink_outline(plotter,
                    (Outline){lines[level], .stroke = ink_stroke(level_line(grid, level))});
    }
    plotter->clip = NULL;
    for (size_t i = 0; i < labels.count; i++) {
        rich_draw(plotter, &labels.items[i].text, labels.items[i].place);
    }
    free(labels.items);
    draw_cell_texts(plotter, trace);
}
