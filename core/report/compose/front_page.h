/* Which tiles go on page one. */
#ifndef REPORT_COMPOSE_FRONT_PAGE_H
#define REPORT_COMPOSE_FRONT_PAGE_H

#include "document/document.h"

/* Moves the first tiles of each source out of their sections, except those whose ids are in
 * `minor`, and drops the blocks and sections that this leaves empty. */
void front_page_take_tiles(Document *document, const PrDict *minor);

#endif
