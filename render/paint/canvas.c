#include "render/paint/canvas.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "render/paint/glyphs.h"
#include "render/paint/raster.h"

/* The time to draw one jagged stroke grows faster than its length, in cairo and in PDF viewers. */
enum { SEGMENTS_PER_STROKE = 128 };

cairo_status_t canvas_keep_bytes(void *buffer, const unsigned char *bytes, unsigned size)
{
    buffer_append(buffer, (PrText){(const char *)bytes, size});
    return CAIRO_STATUS_SUCCESS;
}

void canvas_set_color(cairo_t *canvas, Color color)
{
    cairo_set_source_rgba(canvas, color.red / 255.0, color.green / 255.0, color.blue / 255.0,
                          color.alpha / 255.0);
}

static void show_run(cairo_t *canvas, const GlyphRun *run, Spot origin, double size)
{
    cairo_glyph_t *glyphs = mem_allocate(run->glyph_count, sizeof *glyphs);
    for (size_t i = 0; i < run->glyph_count; i++) {
        glyphs[i] = (cairo_glyph_t){run->glyphs[i].index, origin.x + run->glyphs[i].x * size,
                                    origin.y + run->glyphs[i].y * size};
    }
    cairo_set_font_face(canvas, run->face);
    cairo_show_text_glyphs(canvas, run->text.data, (int)run->text.size, glyphs,
                           (int)run->glyph_count, run->clusters, (int)run->cluster_count,
                           run->backward ? CAIRO_TEXT_CLUSTER_FLAG_BACKWARD : 0);
    free(glyphs);
}

double canvas_text(cairo_t *canvas, Spot at, Align align, Font font, Color color, const char *text)
{
    const ShapedLine *line = shaper_line(font, text);
    double width = line->width * font.size;
    Spot origin = {at.x - width * align / 2, at.y + font_baseline(font)};
    Raster raster;
    if (raster_open(canvas, &raster) && font.size * raster.scale <= GLYPHS_MAX_SIZE) {
        glyphs_paint(&raster, line, origin, font.size, color);
        raster_close(&raster);
        return width;
    }
    canvas_set_color(canvas, color);
    cairo_set_font_options(canvas, shaper_font_options());
    cairo_set_font_size(canvas, font.size);
    for (size_t i = 0; i < line->run_count; i++) {
        if (line->runs[i].glyph_count > 0) {
            show_run(canvas, &line->runs[i], origin, font.size);
        }
    }
    return width;
}

void canvas_box(cairo_t *canvas, Rect box, Color color)
{
    canvas_boxes(canvas, &box, 1, color);
}

void canvas_boxes(cairo_t *canvas, const Rect *boxes, size_t count, Color color)
{
    Raster raster;
    if (raster_open(canvas, &raster)) {
        raster_boxes(&raster, boxes, count, color);
        raster_close(&raster);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        cairo_rectangle(canvas, boxes[i].x, boxes[i].y, boxes[i].width, boxes[i].height);
    }
    canvas_set_color(canvas, color);
    cairo_fill(canvas);
}

static bool is_picture(cairo_t *canvas)
{
    return cairo_surface_get_type(cairo_get_target(canvas)) == CAIRO_SURFACE_TYPE_IMAGE;
}

void canvas_cells(cairo_t *canvas, const Rect *boxes, size_t count, Color color)
{
    /* Viewers smooth the edges of each box, which lets the background through between two. */
    const double overlap = 0.25;
    if (is_picture(canvas)) {
        canvas_boxes(canvas, boxes, count, color);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        Rect box = rect_grown(boxes[i], overlap);
        cairo_rectangle(canvas, box.x, box.y, box.width, box.height);
    }
    canvas_set_color(canvas, color);
    cairo_fill(canvas);
}

/* An outline through the middles of the ends takes a fraction of the bytes of the boxes. */
static void trace_silhouette(cairo_t *canvas, const Rect *boxes, size_t count)
{
    const Rect *last = &boxes[count - 1];
    cairo_move_to(canvas, boxes->x, boxes->y);
    for (size_t i = 0; i < count; i++) {
        cairo_line_to(canvas, boxes[i].x + boxes[i].width / 2, boxes[i].y);
    }
    cairo_line_to(canvas, rect_right(*last), last->y);
    cairo_line_to(canvas, rect_right(*last), rect_bottom(*last));
    for (size_t i = count; i-- > 0;) {
        cairo_line_to(canvas, boxes[i].x + boxes[i].width / 2, rect_bottom(boxes[i]));
    }
    cairo_line_to(canvas, boxes->x, rect_bottom(*boxes));
}

void canvas_columns(cairo_t *canvas, const Rect *boxes, size_t count, Color color)
{
    if (is_picture(canvas)) {
        canvas_boxes(canvas, boxes, count, color);
        return;
    }
    for (size_t first = 0, end = 1; first < count; end++) {
        if (end == count || boxes[end].x > rect_right(boxes[end - 1]) + 1) {
            trace_silhouette(canvas, boxes + first, end - first);
            first = end;
        }
    }
    canvas_set_color(canvas, color);
    cairo_fill(canvas);
}

static void trace_rounded_box(cairo_t *canvas, Rect box, double radius)
{
    radius = clamp(radius, 0, fmin(box.width, box.height) / 2);
    cairo_new_sub_path(canvas);
    cairo_arc(canvas, rect_right(box) - radius, box.y + radius, radius, -M_PI_2, 0);
    cairo_arc(canvas, rect_right(box) - radius, rect_bottom(box) - radius, radius, 0, M_PI_2);
    cairo_arc(canvas, box.x + radius, rect_bottom(box) - radius, radius, M_PI_2, M_PI);
    cairo_arc(canvas, box.x + radius, box.y + radius, radius, M_PI, 3 * M_PI_2);
    cairo_close_path(canvas);
}

static void stroke(cairo_t *canvas, Pen pen)
{
    const double dashes[] = {PEN_DASH, PEN_DASH_GAP};
    cairo_save(canvas);
    canvas_set_color(canvas, pen.color);
    cairo_set_line_width(canvas, pen.width);
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(canvas, pen.dashed ? CAIRO_LINE_CAP_BUTT : CAIRO_LINE_CAP_ROUND);
    cairo_set_dash(canvas, dashes, pen.dashed ? (int)PR_COUNT(dashes) : 0, 0);
    cairo_stroke(canvas);
    cairo_restore(canvas);
}

void canvas_rounded_box(cairo_t *canvas, Rect box, double radius, Color color)
{
    trace_rounded_box(canvas, box, radius);
    canvas_set_color(canvas, color);
    cairo_fill(canvas);
}

static void trace(cairo_t *canvas, const Spot *spots, size_t count)
{
    cairo_new_path(canvas);
    for (size_t i = 0; i < count; i++) {
        if (isnan(spots[i].y)) {
            continue;
        }
        if (i > 0 && !isnan(spots[i - 1].y)) {
            cairo_line_to(canvas, spots[i].x, spots[i].y);
        } else {
            cairo_move_to(canvas, spots[i].x, spots[i].y);
        }
    }
}

void canvas_line(cairo_t *canvas, const Spot *spots, size_t count, Pen pen)
{
    Raster raster;
    if (!pen.dashed && raster_open(canvas, &raster)) {
        raster_line(&raster, spots, count, pen.width, pen.color);
        raster_close(&raster);
        return;
    }
    for (size_t first = 0; first + 1 < count; first += SEGMENTS_PER_STROKE) {
        size_t left = count - first;
        trace(canvas, spots + first, left <= SEGMENTS_PER_STROKE ? left : SEGMENTS_PER_STROKE + 1);
        stroke(canvas, pen);
    }
}

void canvas_polygon(cairo_t *canvas, const Spot *spots, size_t count, Color color)
{
    trace(canvas, spots, count);
    canvas_set_color(canvas, color);
    cairo_fill(canvas);
}

void canvas_dots(cairo_t *canvas, const Spot *spots, size_t count, double radius, Color color)
{
    Raster raster;
    if (raster_open(canvas, &raster)) {
        raster_dots(&raster, spots, count, radius, color);
        raster_close(&raster);
        return;
    }
    /* A round-capped stroke of almost no length takes a fifth of the bytes of a circle. */
    const double nudge = 0.02;
    for (size_t i = 0; i < count; i++) {
        cairo_move_to(canvas, spots[i].x - nudge, spots[i].y);
        cairo_line_to(canvas, spots[i].x + nudge, spots[i].y);
        if (color.alpha < UINT8_MAX || (i + 1) % SEGMENTS_PER_STROKE == 0 || i + 1 == count) {
            stroke(canvas, (Pen){.color = color, .width = 2 * radius});
        }
    }
}
