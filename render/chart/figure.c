#include "render/chart/figure.h"

#include "render/chart/layout.h"
#include "render/paint/picture.h"
#include "render/paint/vector.h"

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

bool figure_svg(const Figure *figure, PrBuffer *svg, PrError *error)
{
    if (!fonts_check(error)) {
        return false;
    }
    double height = figure_file_height(figure);
    cairo_t *canvas = vector_create_svg(figure->width, height, svg);
    canvas_box(canvas, (Rect){0, 0, figure->width, height}, figure->theme->background);
    paint_file(canvas, figure, height);
    return vector_finish(canvas, svg, error);
}
