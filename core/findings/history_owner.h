/* Keeping apart the configs that name the same history. The first to use the folder keeps its runs
 * there, and each other one in a folder inside it. A folder's newest entry says whose it is. */
#ifndef FINDINGS_HISTORY_OWNER_H
#define FINDINGS_HISTORY_OWNER_H

#include "document/past_run.h"
#include "plan/plan.h"

/* A report that may have a history. Its paths start from the working folder. */
typedef struct HistoryUser {
    const char *folder; /* as `history` names it, or NULL */
    RunOwner owner;
    const char *name; /* of its files, with {date} and the like not filled in */
} HistoryUser;

HistoryUser history_user(const Plan *plan);

typedef struct Home {
    const char *folder; /* need not exist yet */
    bool is_shared;     /* other configs have folders inside it */
    bool is_new;        /* it is inside another config's, and has no runs yet */
} Home;

/* Where the report's runs lie, or will. */
Home history_home(const HistoryUser *user);
/* The owner as an entry in `folder` records it. */
RunOwner owner_seen_from(const char *folder, const RunOwner *owner);

/* The way from `folder` to `path`, so that the two can be moved or served together. Both are
 * absolute. */
const char *way_between(const char *folder, const char *path);

#endif
