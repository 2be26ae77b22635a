/* Text with Plotly's tags, set in lines. */
#ifndef RENDER_PLOTLY_RICH_TEXT_H
#define RENDER_PLOTLY_RICH_TEXT_H

#include "render/plotly/plotter.h"

/* In ems: from one baseline to the next, and from a baseline up to the middle of a digit. */
#define RICH_LINE_HEIGHT 1.3
#define RICH_MIDDLE 0.35

/* Characters in one style. */
typedef struct RichSpan {
    const char *text;
    FigFont style;
    double rise; /* above the line's baseline */
    size_t line;
    Font font; /* this and the rest are set when it is measured */
    double x;
    double width;
} RichSpan;

typedef struct RichText {
    RichSpan *spans;
    size_t span_count;
    double *line_widths;
    size_t line_count;
    double size;
    double width;
    double ascent; /* from the top down to the first baseline */
    double height;
} RichText;

/* The first line's baseline is at `offset` from `pivot`, before the text is scaled and turned
 * about the pivot. */
typedef struct RichPlace {
    Spot pivot;
    Spot offset;
    double align; /* which part of each line is there: 0 its start, 1 its end */
    double angle; /* degrees, clockwise */
    double scale; /* 0 is 1 */
} RichPlace;

/* Splits text at its tags. Sets the spans, which lie in `arena`, and the count of lines. */
RichText rich_parse(const char *markup, FigFont font, PrArena *arena);
/* Parses and measures. NULL is empty. */
RichText rich_set(Plotter *plotter, const char *markup, FigFont font);
/* Puts the middle of the text at `centre`. */
RichPlace rich_centred(const RichText *text, Spot centre, double angle, double scale);
Rect rich_bounds(const RichText *text, RichPlace place);
void rich_draw(Plotter *plotter, const RichText *text, RichPlace place);

/* From the first baseline to the last. */
static inline double rich_drop(const RichText *text)
{
    return (double)(text->line_count - 1) * RICH_LINE_HEIGHT * text->size;
}

/* What "uniformtext" makes of the scale that fits a text in its bar or slice; 0 hides it. */
double rich_uniform_scale(Plotter *plotter, const RichText *text, double scale);

#endif
