/* Writing the parts of the HTML page. Users' text reaches it through html_add alone. */
#ifndef RENDER_HTML_MARKUP_H
#define RENDER_HTML_MARKUP_H

#include "base/buffer.h"
#include "render/chart/chart_images.h"
#include "render/wording/captions.h"

/* Appends `markup` with each {} replaced by the next argument: a C string, escaped, or NULL. */
void html_add(PrBuffer *page, const char *markup, ...);
/* The same with one argument; nothing at all if it is NULL or empty. */
void html_add_if(PrBuffer *page, const char *markup, const char *text);
/* A PNG file as a data: URL. */
void html_add_png(PrBuffer *page, PrText png);
/* An inline SVG, coloured by `verdict`. */
void html_sparkline(PrBuffer *page, const double *values, size_t count, Verdict verdict);

/* Class names of the style sheet. */
const char *html_tone_class(Tone tone);
const char *html_verdict_class(Verdict verdict);

/* The sections that list all findings and the muted ones, where they are needed. */
void html_findings(PrBuffer *page, const Document *document);
/* Page one. `logo` may be empty. */
void html_summary(PrBuffer *page, const Document *document, PrText logo);
void html_tiles(PrBuffer *page, const Tile *tiles, size_t count);
bool html_section(PrBuffer *page, const Document *document, const Section *section,
                  ChartImages *images, PrError *error);
/* `anchor` may be NULL. */
void html_table(PrBuffer *page, const TableView *view, const char *anchor);
void html_health(PrBuffer *page, const Document *document);

/* The style sheet, with the colours of both themes. */
void html_styles(PrBuffer *page, const Document *document);
/* The page's one script. */
const char *html_script(void);

#endif
