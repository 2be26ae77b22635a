#include "render/plotly/export.h"

#include "base/buffer.h"
#include "plotly/colors.h"
#include "render/paint/photo.h"
#include "render/paint/vector.h"
#include "render/plotly/rich_text.h"
#include "text/log.h"
#include "text/text.h"

/* Vector files are looked at closer than a screen, so they keep more of a dense trace. */
static const double VECTOR_DETAIL = 2;

const PlotlyFormat *plotly_format(PrText name)
{
    static const PlotlyFormat FORMATS[] = {
        {"png", ".png", .finish_picture = picture_finish},
        {"jpeg", ".jpeg", .finish_picture = photo_finish_jpeg, .is_opaque = true},
        {"jpg", ".jpg", .finish_picture = photo_finish_jpeg, .is_opaque = true},
        {"webp", ".webp", .finish_picture = photo_finish_webp},
        {"svg", ".svg", .create_vector = vector_create_svg},
        {"pdf", ".pdf", .create_vector = vector_create_pdf},
        {"layout", .suffix = ".layout.json"},
    };
    for (size_t i = 0; i < PR_COUNT(FORMATS); i++) {
        if (text_is_word(name, FORMATS[i].name)) {
            return &FORMATS[i];
        }
    }
    return NULL;
}

static void paint_on_paper(cairo_t *canvas, const Fig *figure, PlotlySize size, const Scene *scene)
{
    cairo_save(canvas);
    cairo_rectangle(canvas, 0, 0, size.width, size.height);
    cairo_clip(canvas);
    canvas_box(canvas, (Rect){0, 0, size.width, size.height}, figure->paper);
    scene_paint(canvas, scene);
    cairo_restore(canvas);
}

static bool export_picture(const Fig *figure, PlotlySize size, const PlotlyFormat *format,
                           PrBuffer *file, const char **warning, PrError *error)
{
    Color paper = format->is_opaque ? fig_color_over(figure->paper, FIG_WHITE) : figure->paper;
    cairo_t *canvas = picture_create(size.width, size.height, size.scale, paper, error);
    if (canvas == NULL) {
        return false;
    }
    Scene scene = {0};
    plotly_lay_out(figure, size, &scene, warning);
    scene_paint(canvas, &scene);
    scene_release(&scene);
    return format->finish_picture(canvas, file, error);
}

static bool export_vector(const Fig *figure, PlotlySize size, const PlotlyFormat *format,
                          PrBuffer *file, const char **warning, PrError *error)
{
    if (!fonts_check(error)) {
        return false;
    }
    Scene scene = {0};
    plotly_lay_out(figure, (PlotlySize){size.width, size.height, VECTOR_DETAIL}, &scene, warning);
    cairo_t *canvas =
        format->create_vector(size.width * size.scale, size.height * size.scale, file);
    cairo_scale(canvas, size.scale, size.scale);
    paint_on_paper(canvas, figure, size, &scene);
    scene_release(&scene);
    return vector_finish(canvas, file, error);
}

bool plotly_export(const Fig *figure, PlotlySize size, const PlotlyFormat *format, PrBuffer *file,
                   const char **warning, PrError *error)
{
    *warning = NULL;
    if (format->finish_picture != NULL) {
        return export_picture(figure, size, format, file, warning, error);
    }
    if (format->create_vector != NULL) {
        return export_vector(figure, size, format, file, warning, error);
    }
    plotly_describe(figure, size, file);
    return true;
}

void plotly_paint_within(cairo_t *canvas, const Fig *figure, Rect box)
{
    PlotlySize size = {figure->width, figure->height, VECTOR_DETAIL};
    double scale = fmin(1, fmin(box.width / size.width, box.height / size.height));
    Scene scene = {0};
    const char *warning = NULL;
    plotly_lay_out(figure, size, &scene, &warning);
    if (warning != NULL) {
        log_line(LOG_WARNING, "%s: %s", plotly_caption(figure, "a figure"), warning);
    }
    cairo_save(canvas);
    cairo_translate(canvas, box.x + (box.width - size.width * scale) / 2, box.y);
    cairo_scale(canvas, scale, scale);
    paint_on_paper(canvas, figure, size, &scene);
    cairo_restore(canvas);
    scene_release(&scene);
}

const char *plotly_caption(const Fig *figure, const char *otherwise)
{
    FigTitle title = figure->heading.title;
    PrArena arena = {0};
    PrBuffer plain = {0};
    RichText text = rich_parse(title.text != NULL ? title.text : otherwise, title.font, &arena);
    for (size_t i = 0; i < text.span_count && text.spans[i].line == 0; i++) {
        buffer_add(&plain, text.spans[i].text);
    }
    arena_release(&arena);
    return buffer_intern(&plain);
}
