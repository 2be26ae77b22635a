#include "render/chart/figure.h"

#include "base/buffer.h"
#include "base/error.h"
#include "render/chart/layout.h"
#include "render/paint/picture.h"

#include <cairo-svg.h>

void figure_paint(cairo_t *canvas, const Figure *figure, Spot corner, double height)
{
    Scene scene = layout_figure(figure, height);
    cairo_save(canvas);
    cairo_translate(canvas, corner.x, corner.y);
    scene_paint(canvas, &scene);
    cairo_restore(canvas);
    scene_release(&scene);
}

static double file_margin(const Figure *figure)
{
    return figure->heading == HEADING_LARGE ? 1.5 * FIGURE_FILE_MARGIN : FIGURE_FILE_MARGIN;
}

static Figure inside_margin(const Figure *figure)
{
    Figure inner = *figure;
    inner.width -= 2 * file_margin(figure);
    return inner;
}

double figure_file_height(const Figure *figure)
{
    Figure inner = inside_margin(figure);
    return figure_heights(&inner).preferred + 2 * file_margin(figure);
}

static void paint_file(cairo_t *canvas, const Figure *figure, double height)
{
    Figure inner = inside_margin(figure);
    double margin = file_margin(figure);
    figure_paint(canvas, &inner, (Spot){margin, margin}, height - 2 * margin);
}

bool figure_png(const Figure *figure, double scale, PrBuffer *png, PrError *error)
{
    double height = figure_file_height(figure);
    cairo_t *canvas =
        picture_create(figure->width, height, scale, figure->theme->background, error);
    if (canvas == NULL) {
        return false;
    }
    paint_file(canvas, figure, height);
    return picture_finish(canvas, png, error);
}

static cairo_status_t append_bytes(void *buffer, const unsigned char *bytes, unsigned size)
{
    buffer_append(buffer, (PrText){(const char *)bytes, size});
    return CAIRO_STATUS_SUCCESS;
}

/* cairo names the drawing after a count of the process's surfaces, which varies from run to run. */
static void append_without_surface_id(PrBuffer *svg, PrText file)
{
    const char *start = strstr(file.data, " id=\"surface");
    const char *end = start != NULL ? strchr(start, '>') : NULL;
    if (end != NULL) {
        buffer_append(svg, (PrText){file.data, (size_t)(start - file.data)});
        file = pr_text_after(file, (size_t)(end - file.data));
    }
    buffer_append(svg, file);
}

bool figure_svg(const Figure *figure, PrBuffer *svg, PrError *error)
{
    if (!fonts_check(error)) {
        return false;
    }
    PrBuffer file = {0};
    double height = figure_file_height(figure);
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(append_bytes, &file, figure->width, height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    cairo_t *canvas = cairo_create(surface);
    canvas_box(canvas, (Rect){0, 0, figure->width, height}, figure->theme->background);
    paint_file(canvas, figure, height);
    cairo_status_t status = cairo_status(canvas);
    cairo_destroy(canvas);
    cairo_surface_finish(surface);
    status = status != CAIRO_STATUS_SUCCESS ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    append_without_surface_id(svg, buffer_text(&file));
    buffer_release(&file);
    return status == CAIRO_STATUS_SUCCESS ||
           error_set(error, "cannot draw an SVG picture: %s", cairo_status_to_string(status));
}
