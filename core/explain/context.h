/* What else was found, changed or done when a trouble began. It says what coincided, and never
 * what caused what. */
#ifndef EXPLAIN_CONTEXT_H
#define EXPLAIN_CONTEXT_H

#include "explain/troubles.h"

/* Fills the story's `context`. `timing` is that of the whole trouble. */
void context_tell(Story *story, const Trouble *trouble, const Timing *timing, Document *document);

#endif
