/* The stories of page one in HTML. */
#ifndef RENDER_HTML_STORIES_H
#define RENDER_HTML_STORIES_H

#include "document/document.h"

/* The stories and the closing lines. */
void html_stories(PrBuffer *page, const Document *document);
/* `text`, as a link if the reference leads anywhere. The page's script lights up the panel or row,
 * and the series of the entities in `about`, which may be NULL. */
void html_reference(PrBuffer *page, const Reference *reference, const PrEntity *about,
                    const char *text);

#endif
