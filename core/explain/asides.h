/* The lines that close page one: what got better, what is muted, what could not be checked. */
#ifndef EXPLAIN_ASIDES_H
#define EXPLAIN_ASIDES_H

#include "document/document.h"

/* Puts each finding that belongs in an aside there, and words the lines. */
void asides_tell(Document *document);

#endif
