/* From what the user typed to a list of files. Any thread may call. The strings given out last as
 * long as the process and keep the path's bytes exactly, so they need not be valid UTF-8. */
#ifndef INPUT_PATHS_H
#define INPUT_PATHS_H

#include <perfreport/input.h>

/* Something found in a folder or by a glob that is not read. */
typedef struct PassedOver {
    const char *path;
    const char *reason; /* follows the path in a sentence: "is a link to nothing" */
} PassedOver;

/* Start from all zeros. */
typedef struct PathList {
    PrFile *files;
    size_t count;
    PassedOver *passed_over;
    size_t passed_over_count;
    struct PrDict *seen;
} PathList;

/* Appends the files of a path, a folder (at any depth), a glob or "-", in natural order. Globs
 * know *, ?, [...], {a,b} and ** for any number of folders. A path that is in the list already is
 * not added again. Standard input and named pipes are copied, once, to a file that vanishes with
 * the process. Fails if nothing has that name or matches; an empty folder adds nothing. */
bool paths_expand(const char *pattern, PathList *list, PrError *error);
void paths_release(PathList *list);

#endif
