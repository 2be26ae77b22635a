/* A Plotly figure as a file. Any thread may call. */
#ifndef RENDER_PLOTLY_EXPORT_H
#define RENDER_PLOTLY_EXPORT_H

#include "render/plotly/layout.h"

typedef struct PlotlyFormat {
    const char *name;
    const char *suffix;
    /* One of the two. */
    bool (*finish_picture)(cairo_t *canvas, PrBuffer *file, PrError *error);
    cairo_t *(*create_vector)(double width, double height, PrBuffer *file);
    bool is_opaque;
} PlotlyFormat;

/* NULL if there is none. "layout" is what plotly_describe gives. */
const PlotlyFormat *plotly_format(PrText name);

/* `file` starts empty. `*warning` is as for plotly_lay_out. */
bool plotly_export(const Fig *figure, PlotlySize size, const PlotlyFormat *format, PrBuffer *file,
                   const char **warning, PrError *error);

/* At its own size, or smaller if it must be, in the middle of the top of `box`. */
void plotly_paint_within(cairo_t *canvas, const Fig *figure, Rect box);
/* The first line of its title, without tags. Interned. */
const char *plotly_caption(const Fig *figure, const char *otherwise);

#endif
