/* Composing what page one says. */
#ifndef EXPLAIN_PAGE_ONE_H
#define EXPLAIN_PAGE_ONE_H

#include "document/document.h"
#include "entities/relations.h"

/* Once the findings are ranked, and the charts and tables finished. */
void page_one_compose(Document *document, const Relations *relations);

#endif
