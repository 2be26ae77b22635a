/* The top of a report in Markdown. Each part ends with a blank line. */
#ifndef RENDER_OUTPUT_MARKDOWN_PAGE_ONE_H
#define RENDER_OUTPUT_MARKDOWN_PAGE_ONE_H

#include "document/document.h"

/* The opening, the tiles, the stories and the closing lines. */
void markdown_add_page_one(PrBuffer *out, const Document *document);
/* The events that other formats draw on charts, as a list; nothing if there are none. */
void markdown_add_events(PrBuffer *out, const Document *document);

#endif
