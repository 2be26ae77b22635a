/* Carrying what other sources said to a plugin in a child process, and its relations back. */
#ifndef HOST_ISOLATION_SHARING_H
#define HOST_ISOLATION_SHARING_H

#include "entities/relations.h"
#include "host/isolation/wire.h"

#include <perfreport/entities.h>

/* A writer sends the relations from number `first` on; a reader adds them. Accepts NULL. */
void carry_relations(Wire *wire, Relations *relations, size_t first);
/* *review may be NULL. A reader's lies in the arena. */
void carry_review(Wire *wire, const PrReview **review);

#endif
