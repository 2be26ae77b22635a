/* Painting what a layout placed. Anchors and links leave no mark. */
#ifndef RENDER_PAGE_PAINT_H
#define RENDER_PAGE_PAINT_H

#include "render/page/item.h"
#include "render/wording/logo.h"

void item_paint(cairo_t *canvas, const Item *item, const Logo *logo);

#endif
