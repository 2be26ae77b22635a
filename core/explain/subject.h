/* What a finding is about, in terms that all sources share. */
#ifndef EXPLAIN_SUBJECT_H
#define EXPLAIN_SUBJECT_H

#include "document/finding.h"

/* "node" for "host" or "hostname", and so on; else the kind itself. Interned. */
const char *kind_in_common(const char *kind);

/* The entities of the finding that are things, under their common kinds. A metric, a rule, a commit
 * and a moment are not. Never NULL. */
const PrEntity *subject_of(const Finding *finding, PrArena *arena);
/* The entity by which other sources are likeliest to know the subject. Its kind is NULL if the
 * subject is empty. */
PrEntity subject_anchor(const PrEntity *subject);

#endif
