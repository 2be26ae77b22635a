/* Which tiles go on page one. */
#ifndef REPORT_COMPOSE_FRONT_PAGE_H
#define REPORT_COMPOSE_FRONT_PAGE_H

#include "document/document.h"

/* Moves the user's tiles and the most telling of the others out of their sections, and drops the
 * blocks and sections that this leaves empty. */
void front_page_take_tiles(Document *document);

#endif
