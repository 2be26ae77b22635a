/* Lists of entities, which end with a NULL kind. A NULL list is empty. */
#ifndef DOCUMENT_ENTITIES_H
#define DOCUMENT_ENTITIES_H

#include <perfreport/findings.h>

/* A copy with interned text, without secrets and without the entities that have no name. Never
 * NULL. `last` is added at the end if it has a name. */
const PrEntity *entities_keep(PrArena *arena, const PrEntity *list, PrEntity last);

size_t entities_count(const PrEntity *list);
/* The name of the first entity of this kind, or NULL. */
const char *entities_find(const PrEntity *list, const char *kind);
/* Whether every entity of `part` is in `list`. */
bool entities_include(const PrEntity *list, const PrEntity *part);

/* "GPU" for "gpu", "GPU type" for "gpu_type". Interned. */
const char *kind_noun(const char *kind);
/* The first `count` for people: "node17", "job 4636", "node17 GPU 3". Interned. */
const char *entities_name(const PrEntity *list, size_t count);
/* "node=node17 gpu=3", as a [mute] takes it; NULL if there are none. Interned. */
const char *entities_text(const PrEntity *list);
/* Appends bytes that are equal exactly for lists of the same entities, in whatever order. */
void entities_append_key(PrBuffer *key, const PrEntity *list);

#endif
