/* The list of a run's files. It holds no address and no time, so a store can be moved. */
#ifndef LIB_WAREHOUSE_RAW_MANIFEST_H
#define LIB_WAREHOUSE_RAW_MANIFEST_H

#include "lib/warehouse/warehouse.h"

#define MANIFEST_NAME "manifest.json"

typedef struct Artifact {
    const char *path;
    const char *class;
    int64_t size;
    const char *hex;
    const char *local; /* where it can be read; NULL until it is fetched */
    Readers readers;   /* of `local`, through the folders above it within the run */
} Artifact;

/* Release `files` with free(). */
typedef struct Manifest {
    RunName run;
    const char *text; /* NULL if there is no manifest */
    Artifact *files;  /* sorted by path */
    size_t count;
    Readers readers; /* of the folder that it was made from */
} Manifest;

/* Lists and hashes a run's folder. */
bool manifest_of_folder(Context *context, const char *run_id, const char *folder,
                        Manifest *manifest);
/* A missing one is no failure. */
bool manifest_load(const Warehouse *warehouse, const char *run_id, Manifest *manifest);

/* The key of the folder that holds the files, with its final slash. Two writers that race with
 * different bytes have different folders, so only the manifest is contended. */
const char *manifest_folder(const Warehouse *warehouse, const Manifest *manifest);
const char *artifact_key(const Warehouse *warehouse, const Manifest *manifest, size_t index);
int64_t manifest_bytes(const Manifest *manifest);
/* Those of the `required` classes that no file has, between commas; NULL if there are none. */
const char *manifest_missing(Context *context, const Manifest *manifest, Names required);
/* NULL if it has no such file. */
const Artifact *manifest_find(const Manifest *manifest, const char *path);
/* The first difference in words, or NULL if both have the same files. */
const char *manifest_difference(Context *context, const Manifest *stored, const Manifest *offered);

#endif
