/* The things that stand on a page. Each lies within its box. */
#ifndef RENDER_PAGE_ITEM_H
#define RENDER_PAGE_ITEM_H

#include "render/chart/evidence_plot.h"
#include "render/chart/figure.h"

typedef enum ItemKind {
    ITEM_BOX,
    ITEM_TEXT,        /* one line, exactly as wide as its box */
    ITEM_PAGE_NUMBER, /* `text`, then the page of `target`, flush right; becomes ITEM_TEXT */
    ITEM_SYMBOL,
    ITEM_SPARKLINE,
    ITEM_EVIDENCE, /* the box is the plot's area */
    ITEM_CHART,
    ITEM_PLOTLY,
    ITEM_LOGO,
    ITEM_ANCHOR,   /* names this place `target`; with `text`, also a bookmark */
    ITEM_LINK,     /* to the anchor `target` */
    ITEM_WEB_LINK, /* to the URL `target` */
} ItemKind;

/* Shapes, so that no meaning rests on colour alone. */
typedef enum Symbol {
    SYMBOL_DOT,
    SYMBOL_TRIANGLE_UP,
    SYMBOL_TRIANGLE_DOWN,
    SYMBOL_DIAMOND,
    SYMBOL_TICK
} Symbol;

typedef struct Item {
    ItemKind kind;
    Color color;
    Rect box;
    const char *text;
    const char *target;
    union {
        double radius; /* of a box's corners */
        Font font;
        Symbol symbol;
        bool is_section; /* an anchor: the bookmarks that follow are its children */
        const Figure *figure;
        const struct Fig *plotly;
        struct {
            const double *values;
            size_t value_count;
        };
        struct {
            const EvidencePlot *plot;
            const Theme *theme;
        };
    };
} Item;

#endif
