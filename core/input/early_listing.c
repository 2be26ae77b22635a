#include "input/early_listing.h"

#include "base/memory.h"
#include "base/workers.h"
#include "input/encoding.h"
#include "input/wildcard.h"

#include <pthread.h>
#include <sys/stat.h>

struct EarlyListing {
    pthread_t thread;
    const char *pattern;
    PathList list;
    bool ok;
    PrError error;
};

static void *list_files(void *context)
{
    EarlyListing *listing = context;
    listing->ok = paths_expand(listing->pattern, &listing->list, &listing->error);
    return NULL;
}

EarlyListing *early_listing_start(const char *pattern)
{
    struct stat status;
    bool may_be_many =
        stat(pattern, &status) == 0 ? S_ISDIR(status.st_mode) : wildcard_is_in(pattern);
    if (!may_be_many || workers_count() == 1) {
        return NULL;
    }
    EarlyListing *listing = mem_allocate(1, sizeof *listing);
    listing->pattern = pattern;
    if (pthread_create(&listing->thread, NULL, list_files, listing) != 0) {
        free(listing);
        return NULL;
    }
    return listing;
}

bool early_listing_finish(EarlyListing *listing, PathList *list, PrError *error)
{
    pthread_join(listing->thread, NULL);
    listing->list.encoding = list->encoding;
    *list = listing->list;
    /* Not before now, as the source before may have read the same files in another encoding. */
    for (size_t i = 0; list->encoding != NULL && i < list->count; i++) {
        encoding_assign(list->files[i].path, list->encoding);
    }
    bool ok = listing->ok;
    if (!ok) {
        *error = listing->error;
    }
    free(listing);
    return ok;
}

void early_listing_discard(EarlyListing *listing)
{
    if (listing != NULL) {
        PathList list = {0};
        PrError unused;
        early_listing_finish(listing, &list, &unused);
        paths_release(&list);
    }
}
