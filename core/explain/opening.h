/* The sentences that open page one. */
#ifndef EXPLAIN_OPENING_H
#define EXPLAIN_OPENING_H

#include "document/document.h"

/* Once the stories, the asides and the tiles are there. */
void opening_tell(Document *document);

#endif
