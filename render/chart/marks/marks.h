/* The marks. Each is a file with one descriptor, and a row in marks.c. */
#ifndef RENDER_CHART_MARKS_MARKS_H
#define RENDER_CHART_MARKS_MARKS_H

#include "render/chart/plot.h"

typedef enum Swatch { SWATCH_BOX, SWATCH_LINE, SWATCH_DASHES, SWATCH_DOT } Swatch;

typedef struct MarkType {
    Mark mark; /* first, so that a panel's mark leads here */
    /* Adds the panel's data to the plot's scene, at a cost bounded by the pixels. */
    void (*draw)(Plot *plot);
    /* Adds a key to the values at the right of `room`, and returns its width. May be NULL. */
    double (*add_key)(const Plot *plot, Rect room);
    Swatch swatch;
    double thickness;   /* the room that each series takes in a category, when lying down */
    bool shows_figures; /* beyond its ends */
    bool is_gapless;    /* its bars touch, and one of no height is no value */
    bool is_live;       /* the script of the HTML page draws it too, under its name */
} MarkType;

/* NULL ends the list. */
extern const Mark *const MARKS[];

static inline const MarkType *mark_type(const Panel *panel)
{
    return (const MarkType *)panel->mark;
}

/* What one mark borrows from another. */

extern const MarkType STATE_MARK;

void line_draw(Plot *plot);
/* Draws a guide or dots, which look the same whatever the mark. False for any other series. */
bool line_draw_overlay(const Plot *plot, const Series *series);
/* One series as markers. */
void scatter_draw_series(const Plot *plot, const Series *series);

void bar_draw(Plot *plot);
/* Bars are paler under other marks, which would be lost in a full colour. */
Color shared_bar_color(const Theme *theme, const Series *series);
/* How many bars or boxes stand side by side at one x. */
size_t bars_abreast(const Panel *panel);
/* The share of `span` that the one at `position` among them takes up. */
Range bars_place(const Plot *plot, Range span, size_t position, size_t abreast);

BoxPlaces box_places(const Plot *plot, const Box *box, double middle, double thickness);
/* Calls `add` with each of the panel's boxes, and the places along x that it may take up. */
void boxes_draw(const Plot *plot,
                void (*add)(const Plot *plot, const Box *box, Range place, Color color));

#endif
