#include "render/output/sheet.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "render/page/layout.h"
#include "render/page/paint.h"
#include "render/paint/picture.h"

/* In CSS pixels: room for the tallest strip that cannot shrink. */
enum { SHEET_MIN_HEIGHT = 600 };

static bool write_sheet(const Layout *layout, size_t index, double scale, const Logo *logo,
                        Output *output, PrError *error)
{
    const Page *page = &layout->pages[index];
    cairo_t *canvas =
        picture_create(layout->width, page->height, scale, layout->theme.background, error);
    if (canvas == NULL) {
        return false;
    }
    for (size_t i = 0; i < page->item_count; i++) {
        item_paint(canvas, &page->items[i], logo);
    }
    PrBuffer png = {0};
    const char *suffix = index == 0 ? ".png" : intern_format("-%zu.png", index + 1);
    bool ok =
        picture_finish(canvas, &png, error) && output_add(output, suffix, buffer_text(&png), error);
    buffer_release(&png);
    return ok;
}

bool sheet_write(const Document *document, Output *output, PrError *error)
{
    const Style *style = &document->style;
    double max_height = picture_max_height(style->width, style->scale);
    if (max_height < SHEET_MIN_HEIGHT) {
        return error_set(error,
                         "width %g at scale %g is past the limit of %d pixels a side and %d "
                         "million in all for a PNG; lower width or scale",
                         style->width, style->scale, PICTURE_MAX_SIDE, PICTURE_MAX_AREA / 1000000);
    }
    Logo logo = {0};
    Layout *layout = NULL;
    if (fonts_check(error) && logo_load(style->logo, &logo, error)) {
        layout = layout_sheets(document, logo.aspect, max_height, error);
    }
    bool ok = layout != NULL;
    for (size_t i = 0; ok && i < layout->page_count; i++) {
        ok = write_sheet(layout, i, style->scale, &logo, output, error);
    }
    layout_destroy(layout);
    logo_release(&logo);
    return ok;
}
