/* warehouse prune. */
#include "lib/warehouse/curate/publish.h"
#include "lib/warehouse/iceberg/iceberg.h"
#include "lib/warehouse/raw/holds.h"
#include "lib/warehouse/raw/raw.h"
#include "lib/warehouse/store/lock.h"
#include "warehouse/commands/commands.h"

#include <stdlib.h>

typedef struct Prune {
    Warehouse warehouse;
    StoreLock lock;
    Holds holds;
    PrTime now;
    bool deletes;
    size_t count; /* of what is to be deleted */
    size_t spared;
} Prune;

static double age_in_days(const Prune *prune, PrTime time)
{
    return ((double)prune->now - (double)time) / PR_DAY;
}

static void list_item(Prune *prune, const char *tier, const char *what, PrTime since)
{
    say(prune->warehouse.context, "%s: %s %s, %.0f days old", tier,
        prune->deletes ? "deleting" : "would delete", what, floor(age_in_days(prune, since)));
    prune->count++;
}

static bool prune_hot(Prune *prune)
{
    Store *store = prune->warehouse.store;
    Listing listing = {0};
    bool ok = store_list(store, HOT_FOLDER, &listing);
    for (size_t i = 0; ok && i < listing.count; i++) {
        const StoreEntry *file = &listing.items[i];
        if (pr_text_ends(pr_text_of(file->key), ".prom") &&
            age_in_days(prune, file->modified) > prune->warehouse.contract.hot_days) {
            list_item(prune, "hot", file->key, file->modified);
            ok = !prune->deletes || store->remove(store, file->key);
        }
    }
    free(listing.items);
    return ok;
}

/* A receipt without files marks the work as begun, so that a repeat finishes it. The run leaves the
 * readers' sight with its first table. */
static bool demote(const Warehouse *warehouse, const Manifest *manifest, Receipt *receipt)
{
    Store *store = warehouse->store;
    const char *id = receipt->run.id;
    bool expires = receipt->tier == TIER_EXPIRED;
    receipt_forget_files(receipt);
    bool ok =
        receipt_save(warehouse, receipt_key(warehouse, id), receipt) &&
        (!expires || receipt_save(warehouse, raw_key(warehouse, id, EXPIRED_NAME), receipt)) &&
        publish_lineage(warehouse, manifest, receipt);
    for (TableId table = TABLE_RUN; ok && table < TABLE_LINEAGE; table++) {
        ok = store->remove(store,
                           run_file_key(warehouse, table, receipt->run, receipt->finished_at));
    }
    for (size_t i = 0; ok && expires && i < manifest->count; i++) {
        ok = store->remove(store, artifact_key(warehouse, manifest, i));
    }
    return ok && receipt_save(warehouse, receipt_key(warehouse, id), receipt);
}

static Tier tier_due(const Prune *prune, PrTime since)
{
    const Contract *contract = &prune->warehouse.contract;
    double age = age_in_days(prune, since);
    if (age > contract->raw_days) {
        return TIER_EXPIRED;
    }
    return age > contract->warm_days ? TIER_COLD : TIER_WARM;
}

/* Whether the run's metadata says when it ran. */
static bool find_if_dated(const Warehouse *warehouse, const Manifest *manifest, bool *is_dated)
{
    Manifest documents = {manifest->run, .files = pr_allocate(manifest->count, sizeof(Artifact))};
    for (size_t i = 0; i < manifest->count; i++) {
        if (metadata_is_document(manifest->files[i].path)) {
            documents.files[documents.count++] = manifest->files[i];
        }
    }
    Metadata metadata = {0};
    bool ok = raw_fetch(warehouse, &documents) &&
              metadata_read(warehouse->context, &documents, &metadata);
    *is_dated = ok && (metadata_text(&metadata, "finished_at") != NULL ||
                       metadata_text(&metadata, "started_at") != NULL);
    forest_release(&metadata.forest);
    free(documents.files);
    return ok;
}

/* The times in a run's files may be those of an old baseline or a wrong clock. So unless its
 * metadata dates it, a run is no older than its ingest. */
static bool find_start_of_age(const Prune *prune, const Manifest *manifest, PrTime ingested,
                              PrTime *since)
{
    bool is_dated = true;
    bool ok = tier_due(prune, ingested) >= tier_due(prune, *since) ||
              find_if_dated(&prune->warehouse, manifest, &is_dated);
    *since = is_dated ? *since : ingested;
    return ok;
}

/* The furthest tier that the run may go to. Says so if that is short of `due`. */
static Tier tier_allowed(Prune *prune, const char *id, PrTime ingested, Tier due)
{
    Context *context = prune->warehouse.context;
    const Holds *holds = &prune->holds;
    if (pr_dict_find(holds->held, pr_text_of(id)) != PR_NOT_FOUND) {
        say(context, "held: sparing %s; `warehouse release` ends the hold", id);
        prune->spared++;
        return TIER_WARM;
    }
    bool is_published = pr_dict_find(holds->published, pr_text_of(id)) != PR_NOT_FOUND;
    if (due != TIER_EXPIRED || !(is_published || ingested <= holds->unknown_until) ||
        !prune->warehouse.contract.is_traceable ||
        !pr_option_flag(context->source, "spare_published")) {
        return due;
    }
    say(context, "published: sparing the raw files of %s, on which a report %s", id,
        is_published ? "rests" : "may rest");
    prune->spared++;
    return TIER_COLD;
}

static bool prune_stored(Prune *prune, const Manifest *manifest, Receipt *receipt)
{
    Context *context = prune->warehouse.context;
    const char *id = receipt->run.id;
    PrTime since = receipt->finished_at;
    PrTime ingested = 0;
    bool was_begun = receipt->tier != TIER_WARM && receipt->files.count == 0;
    Tier due = receipt->tier;
    if (tier_due(prune, since) <= due && !was_begun) {
        return true;
    }
    if (!same(receipt->run.digest, manifest->run.digest)) {
        return pr_fail(context->error,
                       "the manifest of the run %s has changed; see `warehouse verify`", id);
    }
    if (tier_due(prune, since) > due) {
        if (!raw_ingested_at(&prune->warehouse, id, &ingested) ||
            !find_start_of_age(prune, manifest, ingested, &since)) {
            return false;
        }
        due = tier_due(prune, since);
        due = due > receipt->tier ? tier_allowed(prune, id, ingested, due) : due;
    }
    if (due <= receipt->tier && !was_begun) {
        return true;
    }
    if (receipt->tier == TIER_WARM || was_begun) {
        list_item(prune, "warm", pr_keep_format(context->source, "the table rows of %s", id),
                  since);
    }
    receipt->tier = due > receipt->tier ? due : receipt->tier;
    if (receipt->tier == TIER_EXPIRED) {
        list_item(prune, "cold",
                  pr_keep_format(context->source, "the raw files of %s (%s)", id,
                                 pr_figure((double)manifest_bytes(manifest), "B")),
                  since);
    }
    return !prune->deletes || demote(&prune->warehouse, manifest, receipt);
}

static bool prune_run(Prune *prune, const char *id)
{
    const Warehouse *warehouse = &prune->warehouse;
    Manifest manifest;
    Receipt receipt = {0};
    bool ok = manifest_load(warehouse, id, &manifest) &&
              receipt_load(warehouse, receipt_key(warehouse, id), id, &receipt);
    if (ok && (manifest.text == NULL || (receipt.tier == TIER_WARM && receipt.files.count == 0))) {
        pr_note(warehouse->context->source, PR_WARNING, NULL, 0,
                "the run %s is unfinished, and is left alone", id);
    } else if (ok) {
        ok = prune_stored(prune, &manifest, &receipt);
    }
    receipt_release(&receipt);
    free(manifest.files);
    return ok;
}

bool command_prune(Context *context, Names arguments)
{
    (void)arguments;
    Prune prune = {.now = pr_period(context->source)->now,
                   .deletes = pr_option_flag(context->source, "delete")};
    Names ids = {0};
    bool ok = warehouse_open(context, NULL, OPEN_EXISTING, &prune.warehouse) &&
              (!prune.deletes || !prune.warehouse.exists ||
               lock_take(prune.warehouse.store, &prune.lock)) &&
              holds_open(&prune.warehouse, &prune.holds) && prune_hot(&prune) &&
              raw_list_runs(&prune.warehouse, &ids);
    for (size_t i = 0; ok && i < ids.count; i++) {
        ok = lock_renew(&prune.lock) && prune_run(&prune, ids.items[i]);
    }
    ok = ok && (!prune.deletes || iceberg_expire(&prune.warehouse));
    if (ok && prune.count == 0) {
        say(context, "Nothing %sis past its tier", prune.spared > 0 ? "else " : "");
    } else if (ok && !prune.deletes) {
        say(context, "Nothing was deleted; add --delete to do so");
    }
    free(ids.items);
    holds_close(&prune.holds);
    lock_release(&prune.lock);
    warehouse_close(&prune.warehouse);
    return ok;
}
