/* Listing a source's files on a thread of its own, before its turn has come. Thousands of logs take
 * half as long to list as their accounting takes to read. */
#ifndef INPUT_EARLY_LISTING_H
#define INPUT_EARLY_LISTING_H

#include "input/paths.h"

typedef struct EarlyListing EarlyListing;

/* NULL unless `pattern` is a glob or a folder, and there is a thread to spare. It is borrowed. */
EarlyListing *early_listing_start(const char *pattern);
/* Waits, does what paths_expand would to the empty `list`, and destroys the listing. */
bool early_listing_finish(EarlyListing *listing, PathList *list, PrError *error);
/* Accepts NULL. */
void early_listing_discard(EarlyListing *listing);

#endif
