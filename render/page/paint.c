#include "render/page/paint.h"

#include "render/paint/sparkline.h"
#include "render/plotly/export.h"

enum { OUTLINE_MAX_SPOTS = 6 };

/* Polygons in a unit square. */
static const struct {
    size_t count;
    Spot spots[OUTLINE_MAX_SPOTS];
} OUTLINES[] = {
    [SYMBOL_TRIANGLE_UP] = {3, {{0.5, 0.04}, {1, 0.92}, {0, 0.92}}},
    [SYMBOL_TRIANGLE_DOWN] = {3, {{0, 0.1}, {1, 0.1}, {0.5, 0.98}}},
    [SYMBOL_DIAMOND] = {4, {{0.5, 0}, {1, 0.5}, {0.5, 1}, {0, 0.5}}},
    [SYMBOL_TICK] = {6,
                     {{0, 0.55}, {0.15, 0.4}, {0.36, 0.61}, {0.85, 0.1}, {1, 0.25}, {0.36, 0.91}}},
};

static const double DOT_RADIUS = 0.38;

static void paint_symbol(cairo_t *canvas, const Item *item)
{
    Rect box = item->box;
    if (item->symbol == SYMBOL_DOT) {
        Spot center = {box.x + box.width / 2, box.y + box.height / 2};
        canvas_dots(canvas, &center, 1, box.width * DOT_RADIUS, item->color);
        return;
    }
    Spot spots[OUTLINE_MAX_SPOTS];
    size_t count = OUTLINES[item->symbol].count;
    for (size_t i = 0; i < count; i++) {
        Spot unit = OUTLINES[item->symbol].spots[i];
        spots[i] = (Spot){box.x + unit.x * box.width, box.y + unit.y * box.height};
    }
    canvas_polygon(canvas, spots, count, item->color);
}

static void paint_logo(cairo_t *canvas, Rect box, const Logo *logo)
{
    double scale = box.width / cairo_image_surface_get_width(logo->pixels);
    cairo_save(canvas);
    cairo_translate(canvas, box.x, box.y);
    cairo_scale(canvas, scale, scale);
    cairo_set_source_surface(canvas, logo->pixels, 0, 0);
    cairo_paint(canvas);
    cairo_restore(canvas);
}

static void paint_evidence(cairo_t *canvas, const Item *item)
{
    cairo_save(canvas);
    cairo_translate(canvas, item->box.x - item->plot->area.x, item->box.y - item->plot->area.y);
    evidence_paint(canvas, item->plot, item->theme, item->color);
    cairo_restore(canvas);
}

void item_paint(cairo_t *canvas, const Item *item, const Logo *logo)
{
    Spot corner = {item->box.x, item->box.y};
    switch (item->kind) {
    case ITEM_BOX:
        if (item->radius > 0) {
            canvas_rounded_box(canvas, item->box, item->radius, item->color);
        } else {
            canvas_box(canvas, item->box, item->color);
        }
        break;
    case ITEM_TEXT:
        canvas_text(canvas, corner, ALIGN_LEFT, item->font, item->color, item->text);
        break;
    case ITEM_SYMBOL:
        paint_symbol(canvas, item);
        break;
    case ITEM_EVIDENCE:
        paint_evidence(canvas, item);
        break;
    case ITEM_SPARKLINE:
        sparkline_paint(canvas, item->values, item->value_count, item->box, item->color);
        break;
    case ITEM_CHART:
        figure_paint(canvas, item->figure, corner, item->box.height);
        break;
    case ITEM_PLOTLY:
        plotly_paint_within(canvas, item->plotly, item->box);
        break;
    case ITEM_LOGO:
        paint_logo(canvas, item->box, logo);
        break;
    case ITEM_PAGE_NUMBER:
    case ITEM_ANCHOR:
    case ITEM_LINK:
    case ITEM_WEB_LINK:
        break;
    }
}
