/* The PDF: laid-out pages with their links, bookmarks and metadata. */
#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "render/output/output.h"
#include "render/page/layout.h"
#include "render/page/paint.h"
#include "render/wording/captions.h"
#include "time/calendar.h"

#include <cairo-pdf.h>

/* A link lands this far above its anchor, so that the heading is not at the window's very edge. */
static const double ANCHOR_HEADROOM = 14;

typedef struct Pdf {
    cairo_surface_t *surface;
    cairo_t *canvas;
    PrBuffer attributes;
    int section; /* the bookmark that later ones go under */
} Pdf;

static void set_metadata(cairo_surface_t *surface, const Document *document)
{
    PrBuffer date = {0};
    time_append(&date, document->period.now, NULL, "%Y-%m-%dT%H:%M:%SZ");
    const struct {
        cairo_pdf_metadata_t key;
        const char *value;
    } entries[] = {
        {CAIRO_PDF_METADATA_TITLE, caption_title(document)},
        {CAIRO_PDF_METADATA_AUTHOR, document->author},
        {CAIRO_PDF_METADATA_SUBJECT,
         document->subtitle != NULL ? document->subtitle : document->period_text},
        {CAIRO_PDF_METADATA_CREATOR, intern_format("perfreport %s", document->version)},
        {CAIRO_PDF_METADATA_CREATE_DATE, buffer_text(&date).data},
    };
    for (size_t i = 0; i < PR_COUNT(entries); i++) {
        if (entries[i].value != NULL) {
            cairo_pdf_surface_set_metadata(surface, entries[i].key, entries[i].value);
        }
    }
    buffer_release(&date);
}

/* A PDF's URLs are ASCII, and quotes and backslashes would end cairo's attribute. */
static void append_url(PrBuffer *attributes, const char *url)
{
    for (const unsigned char *byte = (const unsigned char *)url; *byte != '\0'; byte++) {
        if (*byte > '~' || *byte == '\'' || *byte == '\\') {
            buffer_format(attributes, "%%%02X", *byte);
        } else {
            buffer_add_char(attributes, (char)*byte);
        }
    }
}

static void add_tag(Pdf *pdf, const char *tag)
{
    cairo_tag_begin(pdf->canvas, tag, buffer_text(&pdf->attributes).data);
    cairo_tag_end(pdf->canvas, tag);
    buffer_clear(&pdf->attributes);
}

/* Tags take points, whatever the canvas's transform. */
static void add_link(Pdf *pdf, const Item *link)
{
    const double points = LAYOUT_POINTS_PER_UNIT;
    Rect box = link->box;
    buffer_format(&pdf->attributes, "rect=[%.2f %.2f %.2f %.2f] ", box.x * points, box.y * points,
                  box.width * points, box.height * points);
    buffer_add(&pdf->attributes, link->kind == ITEM_LINK ? "dest='" : "uri='");
    append_url(&pdf->attributes, link->target);
    buffer_add_char(&pdf->attributes, '\'');
    add_tag(pdf, CAIRO_TAG_LINK);
}

static void add_anchor(Pdf *pdf, const Item *anchor)
{
    buffer_format(&pdf->attributes, "name='%s' x=0 y=%.2f", anchor->target,
                  fmax(0, anchor->box.y - ANCHOR_HEADROOM) * LAYOUT_POINTS_PER_UNIT);
    add_tag(pdf, CAIRO_TAG_DEST);
    if (anchor->text == NULL) {
        return;
    }
    int parent = anchor->is_section ? CAIRO_PDF_OUTLINE_ROOT : pdf->section;
    const char *link = intern_format("dest='%s'", anchor->target);
    int bookmark = cairo_pdf_surface_add_outline(pdf->surface, parent, anchor->text, link, 0);
    if (anchor->is_section && strcmp(anchor->target, ANCHOR_SUMMARY) != 0) {
        pdf->section = bookmark;
    }
}

static void paint_page(Pdf *pdf, const Layout *layout, const Page *page, const Logo *logo)
{
    if (layout->theme.dark) {
        canvas_set_color(pdf->canvas, layout->theme.background);
        cairo_paint(pdf->canvas);
    }
    for (size_t i = 0; i < page->item_count; i++) {
        const Item *item = &page->items[i];
        if (item->kind == ITEM_ANCHOR) {
            add_anchor(pdf, item);
        } else if (item->kind == ITEM_LINK || item->kind == ITEM_WEB_LINK) {
            add_link(pdf, item);
        } else {
            item_paint(pdf->canvas, item, logo);
        }
    }
    cairo_show_page(pdf->canvas);
}

static bool paint_pages(const Document *document, const Layout *layout, const Logo *logo,
                        PrBuffer *bytes, PrError *error)
{
    const double points = LAYOUT_POINTS_PER_UNIT;
    Pdf pdf = {.section = CAIRO_PDF_OUTLINE_ROOT};
    pdf.surface = cairo_pdf_surface_create_for_stream(
        canvas_keep_bytes, bytes, layout->width * points, layout->pages[0].height * points);
    set_metadata(pdf.surface, document);
    pdf.canvas = cairo_create(pdf.surface);
    cairo_scale(pdf.canvas, points, points);
    /* cairo 1.16 numbers an object for each link, but writes them only if there is another tag. */
    add_tag(&pdf, "NonStruct");
    for (size_t i = 0; i < layout->page_count; i++) {
        paint_page(&pdf, layout, &layout->pages[i], logo);
    }
    /* The context and the surface each keep errors that the other does not know of. */
    cairo_status_t status = cairo_status(pdf.canvas);
    cairo_destroy(pdf.canvas);
    cairo_surface_finish(pdf.surface);
    if (status == CAIRO_STATUS_SUCCESS) {
        status = cairo_surface_status(pdf.surface);
    }
    cairo_surface_destroy(pdf.surface);
    buffer_release(&pdf.attributes);
    return status == CAIRO_STATUS_SUCCESS ||
           error_set(error, "cannot draw the PDF: %s", cairo_status_to_string(status));
}

bool pdf_write(const Document *document, Output *output, PrError *error)
{
    Logo logo = {0};
    Layout *layout = NULL;
    PrBuffer bytes = {0};
    if (fonts_check(error) && logo_load(document->style.logo, &logo, error)) {
        layout = layout_paper(document, logo.aspect, error);
    }
    bool ok = layout != NULL && paint_pages(document, layout, &logo, &bytes, error) &&
              output_add(output, ".pdf", buffer_text(&bytes), error);
    buffer_release(&bytes);
    layout_destroy(layout);
    logo_release(&logo);
    return ok;
}
