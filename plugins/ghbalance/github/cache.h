/* JSON files kept from earlier runs, apart for each server and repository. Any thread may call.
 *
 * A file that is missing, damaged or of another version is simply not there. */
#ifndef GHBALANCE_GITHUB_CACHE_H
#define GHBALANCE_GITHUB_CACHE_H

#include "ghbalance/jobs.h"

#include <stdatomic.h>

typedef enum Shelf {
    SHELF_RUN_PAGES, /* and those of workflows */
    SHELF_RUNS,      /* lets --offline list them */
    SHELF_JOB_PAGES,
    SHELF_LOGS, /* what was found in them, never their text */
    SHELF_COUNT
} Shelf;

typedef struct Cache {
    PrSource *source;
    char *folder; /* NULL if there is no cache */
    atomic_bool has_fault;
    PrError fault; /* the first; it costs only speed, so cache_close makes a note of it */
} Cache;

void cache_open(Cache *cache, PrSource *source, const char *identity);
/* Also removes what is too old to be asked for again. */
void cache_close(Cache *cache);

/* An object with the members that were stored, or NULL. The caller releases it. */
PrJson *cache_load(const Cache *cache, Shelf shelf, const char *key);
/* An open object for the members to store. The caller frees its text. */
PrJsonWriter cache_new_entry(void);
/* Closes the entry, and keeps it if there is a cache. */
void cache_store(Cache *cache, Shelf shelf, const char *key, PrJsonWriter *entry);

/* Calls `take` with each object on the shelf, which is borrowed. */
void cache_visit(const Cache *cache, Shelf shelf, void (*take)(void *context, const PrJson *entry),
                 void *context);

#endif
