/* Telling a trouble. */
#ifndef EXPLAIN_STORY_H
#define EXPLAIN_STORY_H

#include "entities/relations.h"
#include "explain/troubles.h"

Story story_tell(const Trouble *trouble, Document *document, const Relations *relations);

#endif
