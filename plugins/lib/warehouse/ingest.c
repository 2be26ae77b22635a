/* The raw files, the manifest, the tables, the receipt; in that order, so that
 * a repeat can go on from wherever an earlier one stopped. */
#include "lib/warehouse/ingest.h"

#include "lib/warehouse/curate/publish.h"
#include "lib/warehouse/iceberg/iceberg.h"
#include "lib/warehouse/raw/raw.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Ingest {
    Warehouse *warehouse;
    Manifest offered;
    Manifest stored;
    Staging staging;
    Receipt receipt;
    const char *outcome;
} Ingest;

static bool check_folder(const Warehouse *warehouse, const char *folder)
{
    Context *context = warehouse->context;
    struct stat status;
    char *real = realpath(folder, NULL);
    if (real == NULL || stat(real, &status) != 0) {
        fail_errno(context, "read", folder);
        free(real);
        return false;
    }
    const char *inside = keep_format(context, "%s/", same(real, "/") ? "" : real);
    free(real);
    if (!S_ISDIR(status.st_mode)) {
        return fail(context, "%s is not a folder; ingest takes the folder of a run", folder);
    }
    return !pr_text_starts(pr_text_of(store_place(warehouse->store, "")), inside) ||
           fail(context, "the warehouse %s lies inside the run's folder %s", warehouse->store->root,
                folder);
}

static bool check_same_bytes(const Ingest *ingest)
{
    Context *context = ingest->warehouse->context;
    const char *difference = manifest_difference(context, &ingest->stored, &ingest->offered);
    return difference == NULL ||
           fail(context,
                "the run %s is already stored with different bytes (%s); stored runs never "
                "change, so choose another --run-id",
                ingest->stored.run.id, difference);
}

/* Leaves the receipt all zeros unless nothing is left to do. */
static bool find_receipt(Ingest *ingest)
{
    const Warehouse *warehouse = ingest->warehouse;
    const char *id = ingest->stored.run.id;
    Receipt *receipt = &ingest->receipt;
    bool ok = receipt_load(warehouse, receipt_key(warehouse, id), id, receipt) &&
              (receipt->exists ||
               receipt_load(warehouse, raw_key(warehouse, id, EXPIRED_NAME), id, receipt));
    if (receipt->tier == TIER_WARM && receipt->files.count == 0) {
        receipt_release(receipt);
    }
    return ok;
}

/* A file that changed between its digest and now may have given other rows. */
static bool check_unchanged(Context *context, const Manifest *manifest)
{
    for (size_t i = 0; i < manifest->count; i++) {
        const Artifact *file = &manifest->files[i];
        const char *hex = hash_file(context, file->local, NULL);
        if (!same(hex, file->hex)) {
            return hex != NULL &&
                   fail(context, "%s changed while it was read; ingest a run after it has ended",
                        file->local);
        }
    }
    return true;
}

static void report(Ingest *ingest, const char *outcome)
{
    Context *context = ingest->warehouse->context;
    const Manifest *manifest = &ingest->stored;
    const char *missing = manifest_missing(ingest->warehouse, manifest);
    ingest->outcome =
        keep_format(context, "%s: %s; %s, %s, manifest %s", manifest->run.id, outcome,
                    counted(context, manifest->count, "file"),
                    pr_figure((double)manifest_bytes(manifest), "B"), manifest->run.digest);
    if (missing != NULL) {
        warn(context, "the run %s is marked incomplete: it lacks %s", manifest->run.id, missing);
    }
}

static bool store_run(Ingest *ingest, const char *id, const char *folder)
{
    Warehouse *warehouse = ingest->warehouse;
    Context *context = warehouse->context;
    if (!check_folder(warehouse, folder) ||
        !manifest_of_folder(context, id, folder, &ingest->offered) ||
        !manifest_load(warehouse, id, &ingest->stored)) {
        return false;
    }
    bool was_stored = ingest->stored.text != NULL;
    if (was_stored && !(check_same_bytes(ingest) && find_receipt(ingest))) {
        return false;
    }
    if (ingest->receipt.exists) {
        report(ingest, ingest->receipt.tier == TIER_EXPIRED ? "expired, nothing changed"
                                                            : "already stored, nothing changed");
        return true;
    }
    if (!staging_fill(warehouse, &ingest->offered, &ingest->staging) ||
        !warehouse_create(warehouse) ||
        !(was_stored ? check_unchanged(context, &ingest->offered)
                     : raw_store(warehouse, &ingest->offered, &ingest->stored)) ||
        !raw_tidy(warehouse, &ingest->stored) || !check_same_bytes(ingest) ||
        !publish_run(&ingest->staging, &ingest->stored, NULL, &ingest->receipt)) {
        return false;
    }
    report(ingest, "stored");
    return true;
}

const char *ingest_run(Warehouse *warehouse, const char *id, const char *folder)
{
    Context *context = warehouse->context;
    Ingest ingest = {.warehouse = warehouse};
    bool ok =
        run_id_check(context, id) && store_run(&ingest, id, without_final_slashes(context, folder));
    receipt_release(&ingest.receipt);
    staging_close(&ingest.staging);
    free(ingest.stored.files);
    free(ingest.offered.files);
    return ok ? ingest.outcome : NULL;
}

static bool ingest_named(Warehouse *warehouse, const char *folder)
{
    folder = without_final_slashes(warehouse->context, folder);
    const char *slash = strrchr(folder, '/');
    return ingest_run(warehouse, slash != NULL ? slash + 1 : folder, folder) != NULL;
}

bool ingest_matching(Warehouse *warehouse, const char *pattern)
{
    Context *context = warehouse->context;
    if (access(pattern, F_OK) == 0) {
        return ingest_named(warehouse, pattern) && iceberg_commit(warehouse);
    }
    glob_t found = {0};
    /* With a final slash, only folders match. */
    const char *folders = keep_format(context, "%s/", without_final_slashes(context, pattern));
    bool ok = glob(folders, 0, NULL, &found) == 0 ||
              fail(context, "ingest: no folder matches %s", pattern);
    for (size_t i = 0; ok && i < found.gl_pathc; i++) {
        ok = ingest_named(warehouse, found.gl_pathv[i]);
    }
    globfree(&found);
    return ok && iceberg_commit(warehouse);
}
