/* From what the user typed to a list of files. Any thread may call. The strings given out last as
 * long as the process and keep the path's bytes exactly, so they need not be valid UTF-8. */
#ifndef INPUT_PATHS_H
#define INPUT_PATHS_H

#include "input/stamps.h"

#include <perfreport/input.h>

/* Something under the given paths that is not read. */
typedef struct PassedOver {
    PrSeverity severity;
    const char *path;   /* NULL if the reason names it */
    const char *reason; /* follows the path in a sentence: "is a link to nothing" */
} PassedOver;

/* Start from all zeros, or with `encoding` set. */
typedef struct PathList {
    const char *encoding; /* is assigned to each file that is added; NULL leaves it as it was */
    PrFile *files;
    size_t count;
    PassedOver *passed_over;
    size_t passed_over_count;
    struct PrDict *identities; /* the device and inode of each file, from the second pattern on */
    Stamps stamps;
} PathList;

/* Appends the files of a path, a folder (at any depth), an archive, a glob or "-", in natural
 * order. Globs know *, ?, [...], {a,b} and ** for any number of folders. A file that is in the
 * list, under whatever name, is not added again, and perfreport's own reports are added only if
 * they are asked for. Standard input and named pipes are copied, once, to a file that vanishes with
 * the process. Fails if nothing has that name or matches; an empty folder adds nothing. */
bool paths_expand(const char *pattern, PathList *list, PrError *error);
void paths_release(PathList *list);

void paths_pass_over(PathList *list, PrSeverity severity, const char *path, const char *reason);
/* "PATH: REASON", interned. */
const char *paths_describe(const PassedOver *passed);
/* By name, in natural order. */
void paths_sort(PrFile *files, size_t count);

#endif
