/* Keeping apart the configs that name the same history. The first to use the folder keeps its runs
 * there, and each other one in a folder inside it. A folder's newest entry says whose it is. */
#ifndef FINDINGS_HISTORY_OWNER_H
#define FINDINGS_HISTORY_OWNER_H

#include "document/past_run.h"

typedef struct Home {
    const char *folder; /* need not exist yet */
    bool is_shared;     /* other configs have folders inside it */
    bool is_new;        /* it is inside another config's, and has no runs yet */
} Home;

/* Where the runs of `owner` lie, or will. Its paths start from the working folder. */
Home history_home(const char *history, const RunOwner *owner);
/* The owner as an entry in `folder` records it. */
RunOwner owner_seen_from(const char *folder, const RunOwner *owner);

/* The way from `folder` to `path`, so that the two can be moved or served together. Both are
 * absolute. */
const char *way_between(const char *folder, const char *path);

#endif
