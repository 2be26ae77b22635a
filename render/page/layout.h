/* A document as pages of placed items: plain geometry, with nothing painted. */
#ifndef RENDER_PAGE_LAYOUT_H
#define RENDER_PAGE_LAYOUT_H

#include "render/page/item.h"

enum { LAYOUT_MAX_PAGES = 1000, LAYOUT_MAX_SHEETS = 16 };

/* A length on paper is this many points: type of 13.5 comes out at 9. */
#define LAYOUT_POINTS_PER_UNIT (2.0 / 3.0)

typedef struct Page {
    double height;
    double filled_to; /* where the last strip ends */
    Item *items;      /* in painting order; every link has its anchor */
    size_t item_count;
} Page;

typedef struct Layout {
    PrArena arena;
    Theme theme;
    double width;
    Rect body; /* within the margins of a full page */
    Page *pages;
    size_t page_count;
} Layout;

/* These borrow from the document. `logo_aspect` is 0 without a logo. NULL past the limit. */

/* Numbered pages of the style's paper. */
Layout *layout_paper(const Document *document, double logo_aspect, PrError *error);
/* Sheets of the style's width, each as tall as its content and at most `max_height`. */
Layout *layout_sheets(const Document *document, double logo_aspect, double max_height,
                      PrError *error);
/* Accepts NULL. */
void layout_destroy(Layout *layout);

#endif
