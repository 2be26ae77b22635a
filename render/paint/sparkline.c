#include "render/paint/sparkline.h"

#include "base/memory.h"

static const double LINE_WIDTH = 1.3;
static const double DOT_RADIUS = 2;
static const double FILL_OPACITY = 0.12;

void sparkline_place(const double *values, size_t count, Rect box, Spot *spots)
{
    /* Halves, so that the span of huge values stays finite. */
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            low = fmin(low, values[i] / 2);
            high = fmax(high, values[i] / 2);
        }
    }
    /* Rounding in a mean of equal values is no movement. */
    bool moves = high - low > 1e-9 * fabs(high);
    double width = fmax(box.width - 2 * DOT_RADIUS, 0);
    double height = fmax(box.height - 2 * DOT_RADIUS, 0);
    for (size_t i = 0; i < count; i++) {
        double across = count > 1 ? (double)i / (double)(count - 1) : 0.5;
        double up = moves ? (values[i] / 2 - low) / (high - low) : 0.5;
        spots[i].x = box.x + DOT_RADIUS + across * width;
        spots[i].y = isfinite(values[i]) ? box.y + DOT_RADIUS + (1 - up) * height : NAN;
    }
}

/* `spots` has no gap. */
static void paint_stretch(cairo_t *canvas, const Spot *spots, size_t count, Rect box, Color color)
{
    if (count == 1) {
        canvas_dots(canvas, spots, 1, LINE_WIDTH, color);
        return;
    }
    Spot *outline = mem_allocate(count + 2, sizeof *outline);
    memcpy(outline, spots, count * sizeof *spots);
    outline[count] = (Spot){spots[count - 1].x, rect_bottom(box)};
    outline[count + 1] = (Spot){spots[0].x, rect_bottom(box)};
    canvas_polygon(canvas, outline, count + 2, color_with_opacity(color, FILL_OPACITY));
    free(outline);
    canvas_line(canvas, spots, count, (Pen){.color = color, .width = LINE_WIDTH});
}

void sparkline_paint(cairo_t *canvas, const double *values, size_t count, Rect box, Color color)
{
    Spot *spots = mem_allocate(count, sizeof *spots);
    sparkline_place(values, count, box, spots);
    const Spot *last = NULL;
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && !isnan(spots[end].y)) {
            end++;
        }
        if (end > first) {
            paint_stretch(canvas, spots + first, end - first, box, color);
            last = &spots[end - 1];
        }
    }
    if (last != NULL) {
        canvas_dots(canvas, last, 1, DOT_RADIUS, color);
    }
    free(spots);
}
