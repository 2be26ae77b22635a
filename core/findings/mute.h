/* Findings that the config's author knows of, and does not want counted for a time. */
#ifndef FINDINGS_MUTE_H
#define FINDINGS_MUTE_H

#include "document/document.h"

typedef struct Mute {
    const char *name;
    const char *rule;      /* NULL for any */
    const PrEntity *about; /* names may hold wildcards; the kind "source" means the source */
    PrTime until;          /* its last moment, or PR_NULL_INT */
    const char *reason;
} Mute;

/* Reads `node=node17 gpu=3` or `user="Ann Lee", job=7` into a list in `arena`. */
bool mute_parse_about(const char *text, PrArena *arena, const PrEntity **about, PrError *error);

/* Mutes the findings that hold and that the mute covers. If it has expired or covers none, fills
 * `note` with a finding that says so, and returns false. */
bool mute_apply(const Mute *mute, Document *document, Finding *note);

#endif
