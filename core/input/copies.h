/* Leaving out files whose content another file has too, so that no row counts twice. */
#ifndef INPUT_COPIES_H
#define INPUT_COPIES_H

#include "input/paths.h"

/* A file that repeats another, but is not shown to be its copy and so is read too. */
typedef struct Doubt {
    const char *name;
    const char *remark;
} Doubt;

typedef struct Doubts {
    Doubt *items; /* release with free() */
    size_t count;
} Doubts;

/* Moves to `passed_over` each file whose content, decompressed, is all or the start of another's.
 *
 * Two runs or two hosts can write the same bytes, so there must be evidence. Files that are
 * numbered apart are never copies. Any other is one if it is named so, or, unless `names_are_keys`,
 * if two writers would not agree on its content. The rest stay
 * in the list, and are returned. */
Doubts copies_drop(PathList *list, bool names_are_keys);

#endif
