/* Links to the place in the page that shows something. web/views.js follows them. */
#ifndef RENDER_HTML_LINKS_H
#define RENDER_HTML_LINKS_H

#include "document/document.h"

/* `text`, as a link if the reference has a block. */
void html_link_to(PrBuffer *page, const Reference *reference, const char *text);

/* These also point out the series, categories or rows that the findings are about, and the time.
 * They add nothing if there is no block to show. */
void html_link_to_finding(PrBuffer *page, const Document *document, const Finding *finding);
void html_link_to_story(PrBuffer *page, const Document *document, const Story *story);

#endif
