/* The stories of page one in HTML. */
#ifndef RENDER_HTML_STORIES_H
#define RENDER_HTML_STORIES_H

#include "document/document.h"

/* The stories and the closing lines. */
void html_stories(PrBuffer *page, const Document *document);

#endif
