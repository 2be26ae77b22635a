/* The raw files, the manifest, the tables, the receipt; in that order, so that
 * a repeat can go on from wherever an earlier one stopped. */
#include "lib/warehouse/ingest.h"

#include "lib/warehouse/curate/account.h"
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
        pr_fail_errno(context->error, "read", folder);
        free(real);
        return false;
    }
    const char *inside = pr_keep_format(context->source, "%s/", same(real, "/") ? "" : real);
    free(real);
    if (!S_ISDIR(status.st_mode)) {
        return pr_fail(context->error, "%s is not a folder; ingest takes the folder of a run",
                       folder);
    }
    return !pr_text_starts(pr_text_of(store_place(warehouse->store, "")), inside) ||
           pr_fail(context->error, "the warehouse %s lies inside the run's folder %s",
                   warehouse->store->root, folder);
}

static bool check_same_bytes(const Ingest *ingest)
{
    Context *context = ingest->warehouse->context;
    const char *difference = manifest_difference(context, &ingest->stored, &ingest->offered);
    return difference == NULL ||
           pr_fail(context->error,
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
                   pr_fail(context->error,
                           "%s changed while it was read; ingest a run after it has ended",
                           file->local);
        }
    }
    return true;
}

/* What a run must meet when it is first stored. */
static bool check_new_run(const Ingest *ingest)
{
    enum { MOST_NAMED = 20 };
    Context *context = ingest->warehouse->context;
    const Discrepancies *found = &ingest->staging.discrepancies;
    if (found->absent.count > 0) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "the run %s lacks %s that its own manifest lists: %s", ingest->offered.run.id,
                pr_counted((int64_t)found->absent.count, "file"),
                pr_listed(found->absent.items, found->absent.count, MOST_NAMED));
    }
    const char *fault =
        found->contradiction != NULL ? found->contradiction : ingest->staging.metadata.zone_fault;
    return fault == NULL || pr_fail(context->error, "%s; nothing was stored", fault);
}

static void report(Ingest *ingest, const char *outcome)
{
    Context *context = ingest->warehouse->context;
    const Manifest *manifest = &ingest->stored;
    const char *missing =
        manifest_missing(context, manifest, ingest->warehouse->contract.required_artifacts);
    ingest->outcome =
        pr_keep_format(context->source, "%s: %s; %s, %s, manifest %s", manifest->run.id, outcome,
                       pr_counted((int64_t)manifest->count, "file"),
                       pr_figure((double)manifest_bytes(manifest), "B"), manifest->run.digest);
    if (missing != NULL) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "the run %s is marked incomplete: it lacks %s", manifest->run.id, missing);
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
        !(was_stored || check_new_run(ingest)) || !warehouse_create(warehouse) ||
        !(was_stored ? check_unchanged(context, &ingest->offered)
                     : raw_store(warehouse, &ingest->offered, &ingest->stored)) ||
        !raw_tidy(warehouse, &ingest->stored) || !check_same_bytes(ingest) ||
        !publish_run(warehouse, &ingest->staging, &ingest->stored, NULL, &ingest->receipt)) {
        return false;
    }
    report(ingest, "stored");
    ingest->outcome =
        pr_keep_format(context->source, "%s%s", ingest->outcome, account_of(&ingest->staging));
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
    return ingest_run(warehouse, pr_path_name(folder), folder) != NULL;
}

bool ingest_matching(Warehouse *warehouse, const char *pattern)
{
    Context *context = warehouse->context;
    if (access(pattern, F_OK) == 0) {
        return ingest_named(warehouse, pattern) && iceberg_commit(warehouse);
    }
    glob_t found = {0};
    /* With a final slash, only folders match. */
    const char *folders =
        pr_keep_format(context->source, "%s/", without_final_slashes(context, pattern));
    bool ok = glob(folders, 0, NULL, &found) == 0 ||
              pr_fail(context->error, "ingest: no folder matches %s", pattern);
    for (size_t i = 0; ok && i < found.gl_pathc; i++) {
        ok = ingest_named(warehouse, found.gl_pathv[i]);
    }
    globfree(&found);
    return ok && iceberg_commit(warehouse);
}
