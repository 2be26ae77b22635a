/* The result files that a dataset has at one commit. */
#ifndef HFBENCH_HUB_LISTING_H
#define HFBENCH_HUB_LISTING_H

#include <perfreport/kit.h>

/* The text is interned. */
typedef struct Entry {
    const char *path;
    const char *checksum; /* git's SHA-1 of a blob, or for a large file SHA-256 of the content */
    int64_t size;
    bool is_held; /* the copy has it, and it is intact */
} Entry;

typedef struct Listing {
    const char *commit;
    Entry *entries;
    size_t count;
} Listing;

/* Fails, adding nothing, unless the values can be those of a file. Text may be NULL. */
bool listing_add(Listing *listing, const char *path, const char *checksum, int64_t size);
void listing_release(Listing *listing);

/* Whether `text`, which may be NULL, is forty hexadecimal digits. */
bool is_commit(const char *text);

/* A digest that gives the entry's checksum once the content is added. NULL on failure. */
PrDigest *entry_start_digest(const Entry *entry, PrError *error);

#endif
