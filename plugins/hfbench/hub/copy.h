/* The local copy of a dataset: files named by their checksums, and a manifest that gives them
 * their paths. Replacing the manifest moves the copy from one commit to the next in one step, and
 * no path from the Hub ever reaches the file system. */
#ifndef HFBENCH_HUB_COPY_H
#define HFBENCH_HUB_COPY_H

#include "hfbench/hub/listing.h"

typedef struct Manifest {
    Listing listing; /* its commit is NULL if there is no copy */
    PrTime synced_at;
    const char *endpoint_digest;
} Manifest;

/* A manifest that is missing, damaged or of another version gives no copy. */
Manifest copy_read_manifest(const char *folder);
bool copy_write_manifest(const char *folder, const Manifest *manifest, PrError *error);

/* Release the result with free(). */
char *copy_file_path(const char *folder, const Entry *entry);
/* Sets is_held where the copy has the entry's content. */
bool copy_verify(const char *folder, Listing *listing, PrError *error);
/* Removes the files that `listing` does not need. */
bool copy_prune(const char *folder, const Listing *listing, PrError *error);

#endif
