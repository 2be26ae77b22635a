/* Keeping files: the cache, atomic writes, locks and digests. Part of <perfreport/plugin.h>.
 *
 * These calls may be made from any thread, on objects that no other thread is using. Those that
 * write a file create its missing folders. */
#ifndef PERFREPORT_STORE_H
#define PERFREPORT_STORE_H

#include "types.h"

/* A file being written. Until it is published it is a hidden temporary beside its destination. */
typedef struct PrDraft PrDraft;
typedef struct PrLock PrLock;
typedef struct PrDigest PrDigest;

typedef enum PrDurability {
    PR_WRITE_FAST,   /* whole or absent to other processes; a power cut may still damage it */
    PR_WRITE_DURABLE /* waits for the disk */
} PrDurability;

typedef enum PrDigestKind { PR_SHA1, PR_SHA256 } PrDigestKind;

/* A digest in lower-case hexadecimal. */
typedef struct PrDigestText {
    char hex[65];
} PrDigestText;

typedef struct PrStoreApi {
    /* The folder `name` (a relative path) in $PERFREPORT_CACHE, else $XDG_CACHE_HOME/perfreport,
     * else ~/.cache/perfreport; made if missing, for this user alone. Release it with free().
     * NULL if it cannot be written to; the error then says how to choose another. */
    char *(*cache_folder)(const char *name, PrError *error);
    /* Like mkdir -p. */
    bool (*make_folders)(const char *path, PrError *error);
    /* Removes a file, or a folder and all in it, following no link. A missing one is no fault. */
    bool (*remove_tree)(const char *path, PrError *error);
    /* Whether `path`, put after a folder and a slash, names something inside that folder: it is
     * relative, and has no empty, "." or ".." part, no backslash and no control code. */
    bool (*stays_inside)(PrText path);

    /* Creates or replaces a file atomically. */
    bool (*write)(const char *path, PrText bytes, PrDurability durability, PrError *error);
    /* Adds to the end of a file, which is created if missing. */
    bool (*append)(const char *path, PrText bytes, PrError *error);

    /* NULL on failure. */
    PrDraft *(*draft_open)(const char *path, PrError *error);
    bool (*draft_write)(PrDraft *draft, PrText bytes, PrError *error);
    /* Gives the draft its name, once. If `taken` is NULL an earlier file is replaced. Otherwise an
     * earlier file stays, *taken says whether there was one, and that is no failure. */
    bool (*draft_publish)(PrDraft *draft, PrDurability durability, bool *taken, PrError *error);
    /* Releases a draft; one that was not published leaves nothing behind. Accepts NULL. */
    void (*draft_close)(PrDraft *draft);

    /* Takes an exclusive advisory lock on the file `path`, which is created and never removed.
     * NULL if that fails or takes over `wait_seconds`. The lock ends with the process at latest. */
    PrLock *(*lock)(const char *path, double wait_seconds, PrError *error);
    void (*unlock)(PrLock *lock); /* accepts NULL */

    /* NULL without libcrypto. */
    PrDigest *(*digest_open)(PrDigestKind kind, PrError *error);
    void (*digest_add)(PrDigest *digest, PrText bytes);
    /* Releases the digest and returns its value; that is empty for NULL. */
    PrDigestText (*digest_close)(PrDigest *digest);
} PrStoreApi;

#endif
