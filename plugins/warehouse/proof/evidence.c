#include "warehouse/proof/evidence.h"

#include "lib/warehouse/curate/publish.h"
#include "lib/warehouse/raw/raw.h"

#include <stdlib.h>

static bool copy_tables(const Evidence *evidence, const Receipt *stored)
{
    Store *store = evidence->original->store;
    bool ok = true;
    for (size_t i = 0; ok && i < stored->files.count; i++) {
        StoreEntry entry = {stored->files.items[i], .size = -1};
        const char *path = NULL;
        ok = store->localize(store, (Listing){&entry, 1}, &path) &&
             store_put_file(evidence->copy.store, entry.key, path, stored->hexes.items[i],
                            (Readers){0}, NULL);
    }
    return ok;
}

static bool make_tables(Evidence *evidence, Manifest *manifest, const Receipt *stored,
                        Receipt *made)
{
    Staging staging = {0};
    bool ok = raw_fetch(evidence->original, manifest) &&
              staging_fill(evidence->original, manifest, &staging) &&
              publish_run(&evidence->copy, &staging, manifest, NULL, made);
    staging_close(&staging);
    for (size_t i = 0; ok && stored->edition == TABLES_EDITION && i < stored->files.count; i++) {
        RunName unused;
        if (run_file_parse(evidence->copy.context, stored->files.items[i], &unused) &&
            !names_have(made->hexes, stored->hexes.items[i])) {
            evidence->differing = stored->files.items[i];
        }
    }
    return ok;
}

static bool add_loaded(Evidence *evidence, InputRun run, bool keeps_outdated, Manifest *manifest,
                       Receipt *stored)
{
    const Warehouse *warehouse = evidence->original;
    const char *id = run.name.id;
    if (run.was_pruned) {
        stored->tier = stored->tier == TIER_WARM ? TIER_COLD : stored->tier;
        return publish_lineage(&evidence->copy, manifest, stored);
    }
    if (stored->tier == TIER_EXPIRED) {
        evidence->expired = id;
        return pr_fail(
            warehouse->context->error,
            "the evidence is gone: the raw files of the run %s have expired and were deleted", id);
    }
    bool is_outdated =
        stored->exists && stored->tier == TIER_WARM && stored->edition < TABLES_EDITION;
    evidence->outdated = is_outdated ? id : evidence->outdated;
    if (is_outdated && keeps_outdated) {
        return copy_tables(evidence, stored);
    }
    evidence->receipts = pr_array_append(evidence->receipts, evidence->count, sizeof(Receipt));
    return make_tables(evidence, manifest, stored, &evidence->receipts[evidence->count++]);
}

static bool add_run(Evidence *evidence, InputRun run, bool keeps_outdated)
{
    const Warehouse *warehouse = evidence->original;
    const char *id = run.name.id;
    Manifest manifest;
    Receipt stored = {0};
    bool ok = manifest_load(warehouse, id, &manifest) &&
              (same(manifest.run.digest, run.name.digest) ||
               pr_fail(warehouse->context->error,
                       "%s is missing, or is not the manifest %s that the report drew on",
                       store_place(warehouse->store, raw_key(warehouse, id, MANIFEST_NAME)),
                       run.name.digest)) &&
              receipt_load(warehouse, receipt_key(warehouse, id), id, &stored);
    stored.run = manifest.run;
    ok = ok && add_loaded(evidence, run, keeps_outdated, &manifest, &stored);
    receipt_release(&stored);
    free(manifest.files);
    return ok;
}

bool evidence_gather(const Warehouse *warehouse, const Report *report, bool keeps_outdated,
                     Evidence *evidence)
{
    Context *context = warehouse->context;
    *evidence = (Evidence){.original = warehouse};
    const char *scratch = scratch_folder(context);
    const char *root = scratch != NULL ? pr_path_join(scratch, "evidence") : NULL;
    if (root == NULL || !pr_remove_tree(root, context->error)) {
        return false;
    }
    evidence->copy = *warehouse;
    evidence->copy.store = folder_open(context, root);
    evidence->copy.exists = false;
    PrDict *ids = pr_dict_create();
    bool ok = warehouse_create(&evidence->copy);
    for (const Drawn *drawn = report->queries; drawn < report->queries + report->count; drawn++) {
        for (size_t i = 0; ok && i < drawn->run_count; i++) {
            size_t known = pr_dict_count(ids);
            pr_progress(context->source, "Reading the raw files", (int64_t)i,
                        (int64_t)drawn->run_count);
            ok = pr_dict_add(ids, pr_text_of(drawn->runs[i].name.id)) < known ||
                 add_run(evidence, drawn->runs[i], keeps_outdated);
        }
    }
    pr_dict_destroy(ids);
    return ok;
}

void evidence_close(Evidence *evidence)
{
    for (size_t i = 0; i < evidence->count; i++) {
        receipt_release(&evidence->receipts[i]);
    }
    free(evidence->receipts);
    if (evidence->copy.store != NULL) {
        evidence->copy.store->close(evidence->copy.store);
    }
}
