/* Objects under a root, which is a folder or an S3 prefix. Keys are relative paths.
 * An object appears whole or not at all. */
#ifndef LIB_WAREHOUSE_STORE_STORE_H
#define LIB_WAREHOUSE_STORE_STORE_H

#include "lib/warehouse/store/content.h"

/* In the scratch folder: local copies of entries that have no version. */
#define COPIES_FOLDER "copies"

typedef struct StoreEntry {
    const char *key;
    int64_t size;
    PrTime modified;
    const char *version; /* changes with the content; NULL if the service gives none */
} StoreEntry;

/* Release `items` with free(). */
typedef struct Listing {
    StoreEntry *items;
    size_t count;
} Listing;

/* The first member of each backend's own struct. */
typedef struct Store Store;
struct Store {
    Context *context;
    const char *root;   /* an absolute path or s3://..., without a final slash */
    const char *folder; /* the root if it is a folder; else NULL */

    /* If `taken` is NULL an earlier object is replaced. Otherwise it stays, and *taken says
     * whether there was one. */
    bool (*put)(Store *store, const char *key, Content *content, bool *taken);
    /* A missing object is no failure. The sink's `start` may be called more than once. */
    bool (*get)(Store *store, const char *key, const PrHttpSink *sink, bool *found);
    /* Adds all objects below `prefix`, which ends in a slash, in any order. */
    bool (*list)(Store *store, const char *prefix, Listing *listing);
    /* A missing object is no failure. */
    bool (*remove)(Store *store, const char *key);
    /* Fills `paths` with a local file for each entry. */
    bool (*localize)(Store *store, Listing entries, const char **paths);
    void (*close)(Store *store);
};

/* `root` is a path, file://PATH or s3://BUCKET/PREFIX. Nothing is created or contacted. */
Store *store_open(Context *context, const char *root);
Store *folder_open(Context *context, const char *path);
Store *s3_open(Context *context, const char *root);

/* Where an object is, for people. */
const char *store_place(const Store *store, const char *key);
/* Sorted by key. */
bool store_list(Store *store, const char *prefix, Listing *listing);
bool store_put_text(Store *store, const char *key, const char *text, bool *taken);
/* Fails, and stores nothing, unless the file has the SHA-256 `hex`. */
bool store_put_file(Store *store, const char *key, const char *path, const char *hex,
                    Readers readers, bool *taken);
/* *text and *hex are NULL if there is no such object. */
bool store_get_text(Store *store, const char *key, const char **text);
bool store_hash(Store *store, const char *key, const char **hex);

/* Whether this is a file that a writer has not yet published, or left when it was killed. */
bool store_is_draft(const char *key);

#endif
