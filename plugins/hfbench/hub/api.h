/* The three requests that a sync makes of the Hub. */
#ifndef HFBENCH_HUB_API_H
#define HFBENCH_HUB_API_H

#include "hfbench/hub/listing.h"

typedef struct Hub {
    PrSource *source;
    PrHttpClient *client;
    const char *repo;
} Hub;

/* The commit that a branch or tag is at, interned; NULL on failure. */
const char *hub_resolve(const Hub *hub, const char *revision, PrError *error);
/* Adds the result files at listing->commit. Those that cannot be taken count as skipped. */
bool hub_list(const Hub *hub, Listing *listing, PrError *error);
/* A reply whose body has the entry's checksum; NULL on failure. Any thread may call. */
PrHttpReply *hub_download(const Hub *hub, const char *commit, const Entry *entry, PrError *error);

#endif
