/* Walks a paged list of the API, through the cache. */
#ifndef GHBALANCE_GITHUB_PAGES_H
#define GHBALANCE_GITHUB_PAGES_H

#include "ghbalance/github/api.h"

typedef struct Listing {
    const char *url;
    const char *member; /* of each page, with its items */
    Shelf shelf;
    /* Pages that were cached in the same state are used without asking. May be NULL. */
    const char *state;
    PrDict *seen; /* the ids so far; an item that comes again is dropped */
    /* Returns whether more are wanted. The item is borrowed. */
    bool (*take)(void *context, const PrJson *item);
    void *context;
    /* Set by the walk: */
    int64_t total;    /* what the server says there is */
    int64_t received; /* repeats included */
} Listing;

Answer pages_walk(Api *api, Listing *listing, PrError *error);

#endif
