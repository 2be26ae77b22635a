#include "lib/warehouse/raw/raw.h"

#include <stdlib.h>

#define INGESTED_NAME "ingested_at"

static bool judge_file(const Warehouse *warehouse, const Manifest *manifest, size_t index,
                       const char *hex)
{
    const char *place = store_place(warehouse->store, artifact_key(warehouse, manifest, index));
    const char *expected = manifest->files[index].hex;
    if (hex == NULL) {
        return pr_fail(warehouse->context->error, "the raw file %s is missing", place);
    }
    return same(hex, expected) ||
           pr_fail(warehouse->context->error,
                   "the raw file %s has the SHA-256 %s, but its manifest says %s", place, hex,
                   expected);
}

bool raw_check_file(const Warehouse *warehouse, const Manifest *manifest, size_t index)
{
    const char *hex = NULL;
    return store_hash(warehouse->store, artifact_key(warehouse, manifest, index), &hex) &&
           judge_file(warehouse, manifest, index, hex);
}

/* A private folder hides its files' names too. A bucket knows nothing of either. */
static bool guard_folder(const Warehouse *warehouse, const Manifest *manifest)
{
    Context *context = warehouse->context;
    const Store *store = warehouse->store;
    for (size_t i = 0; store->folder == NULL && i < manifest->count; i++) {
        if (manifest->files[i].readers.circle != CIRCLE_ANYONE) {
            pr_note(context->source, PR_WARNING, NULL, 0,
                    "the run has private files, such as %s, and all who may read %s can read them",
                    manifest->files[i].local, store->root);
            break;
        }
    }
    if (store->folder == NULL || manifest->readers.circle == CIRCLE_ANYONE) {
        return true;
    }
    const char *folder = store_place(store, manifest_folder(warehouse, manifest));
    return pr_make_folders(folder, context->error) &&
           readers_admit(manifest->readers, folder, context->error);
}

static bool put_run(const Warehouse *warehouse, const Manifest *manifest)
{
    Context *context = warehouse->context;
    Store *store = warehouse->store;
    bool taken = false;
    for (size_t i = 0; i < manifest->count; i++) {
        const Artifact *file = &manifest->files[i];
        pr_progress(context->source, "Storing", (int64_t)i, (int64_t)manifest->count);
        if (!store_put_file(store, artifact_key(warehouse, manifest, i), file->local, file->hex,
                            file->readers, &taken) ||
            (taken && !raw_check_file(warehouse, manifest, i))) {
            return false;
        }
    }
    const char *now = keep_time(context, pr_period(context->source)->now, "%Y-%m-%dT%H:%M:%SZ\n");
    return store_put_text(store, raw_key(warehouse, manifest->run.id, INGESTED_NAME), now,
                          &taken) &&
           store_put_text(store, raw_key(warehouse, manifest->run.id, MANIFEST_NAME),
                          manifest->text, &taken);
}

bool raw_store(const Warehouse *warehouse, const Manifest *offered, Manifest *stored)
{
    Context *context = warehouse->context;
    /* A writer that wins tidies away our drafts, so failing is no fault if there is a manifest. */
    bool was_put = guard_folder(warehouse, offered) && put_run(warehouse, offered);
    PrError cause = *context->error;
    bool was_loaded = manifest_load(warehouse, offered->run.id, stored);
    if (was_loaded && stored->text != NULL) {
        return true;
    }
    if (!was_put) {
        *context->error = cause;
    } else if (was_loaded) {
        pr_fail(context->error, "%s lost the manifest that it was just given",
                warehouse->store->root);
    }
    return false;
}

bool raw_tidy(const Warehouse *warehouse, const Manifest *stored)
{
    const char *run_folder = raw_key(warehouse, stored->run.id, "");
    const char *own_folder = manifest_folder(warehouse, stored);
    PrDict *own = pr_dict_create();
    for (size_t i = 0; i < stored->count; i++) {
        pr_dict_add(own, pr_text_of(artifact_key(warehouse, stored, i)));
    }
    Listing listing = {0};
    bool ok = store_list(warehouse->store, run_folder, &listing);
    for (size_t i = 0; ok && i < listing.count; i++) {
        PrText key = pr_text_of(listing.items[i].key);
        bool is_foreign =
            strchr(key.data + strlen(run_folder), '/') != NULL && !pr_text_starts(key, own_folder);
        if (is_foreign || (store_is_draft(key.data) && pr_dict_find(own, key) == PR_NOT_FOUND)) {
            ok = warehouse->store->remove(warehouse->store, key.data);
        }
    }
    free(listing.items);
    pr_dict_destroy(own);
    return ok;
}

bool raw_ingested_at(const Warehouse *warehouse, const char *run_id, PrTime *time)
{
    Context *context = warehouse->context;
    const char *key = raw_key(warehouse, run_id, INGESTED_NAME);
    const char *text = NULL;
    return store_get_text(warehouse->store, key, &text) &&
           ((text != NULL && pr_parse_time(pr_text_trim(pr_text_of(text)), NULL, NULL, time)) ||
            pr_fail(context->error, "%s is missing or holds no time",
                    store_place(warehouse->store, key)));
}

bool raw_fetch(const Warehouse *warehouse, Manifest *manifest)
{
    Context *context = warehouse->context;
    Listing entries = {pr_allocate(manifest->count, sizeof(StoreEntry)), manifest->count};
    const char **paths = pr_allocate(manifest->count, sizeof *paths);
    for (size_t i = 0; i < manifest->count; i++) {
        entries.items[i] = (StoreEntry){artifact_key(warehouse, manifest, i), .size = -1};
    }
    const char *scratch = scratch_folder(context);
    bool ok = scratch != NULL &&
              pr_remove_tree(pr_keep_format(context->source, "%s/" COPIES_FOLDER, scratch),
                             context->error) &&
              warehouse->store->localize(warehouse->store, entries, paths);
    for (size_t i = 0; ok && i < manifest->count; i++) {
        manifest->files[i].local = paths[i];
        manifest->files[i].readers = readers_of(paths[i]);
        const char *hex = hash_file(context, paths[i], NULL);
        ok = hex != NULL && judge_file(warehouse, manifest, i, hex);
    }
    free(paths);
    free(entries.items);
    return ok;
}

bool raw_list_runs(const Warehouse *warehouse, Names *ids)
{
    Context *context = warehouse->context;
    const char *folder = pr_keep_format(context->source, "%s/", warehouse->contract.raw_folder);
    Listing listing = {0};
    bool ok = store_list(warehouse->store, folder, &listing);
    const char *previous = NULL;
    for (size_t i = 0; i < listing.count; i++) {
        PrText rest = pr_text_of(listing.items[i].key + strlen(folder));
        const char *id = pr_keep(context->source, pr_text_cut(&rest, '/'));
        if (rest.size > 0 && !same(id, previous) && is_run_id(id)) {
            names_add(ids, id);
            previous = id;
        }
    }
    free(listing.items);
    return ok;
}
