#include "render/paint/vector.h"

#include "base/error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

static cairo_t *canvas_on(cairo_surface_t *surface)
{
    cairo_t *canvas = cairo_create(surface);
    cairo_surface_destroy(surface);
    return canvas;
}

cairo_t *vector_create_svg(double width, double height, PrBuffer *file)
{
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(canvas_keep_bytes, file, width, height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    return canvas_on(surface);
}

cairo_t *vector_create_pdf(double width, double height, PrBuffer *file)
{
    const double points = 0.75;
    cairo_t *canvas = canvas_on(cairo_pdf_surface_create_for_stream(
        canvas_keep_bytes, file, width * points, height * points));
    cairo_scale(canvas, points, points);
    return canvas;
}

/* cairo names the drawing after a count of the process's surfaces, which varies from run to run. */
static void remove_surface_id(PrBuffer *svg)
{
    char *start = strstr(svg->data, " id=\"surface");
    char *end = start != NULL ? strchr(start, '>') : NULL;
    if (end != NULL) {
        memmove(start, end, svg->size + 1 - (size_t)(end - svg->data));
        svg->size -= (size_t)(end - start);
    }
}

bool vector_finish(cairo_t *canvas, PrBuffer *file, PrError *error)
{
    cairo_surface_t *surface = cairo_surface_reference(cairo_get_target(canvas));
    bool is_svg = cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_SVG;
    /* The context and the surface each keep errors that the other does not know of. */
    cairo_status_t status = cairo_status(canvas);
    cairo_destroy(canvas);
    cairo_surface_finish(surface);
    status = status != CAIRO_STATUS_SUCCESS ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status != CAIRO_STATUS_SUCCESS) {
        return error_set(error, "cannot draw the %s: %s", is_svg ? "SVG picture" : "PDF",
                         cairo_status_to_string(status));
    }
    if (is_svg) {
        remove_surface_id(file);
    }
    return true;
}
