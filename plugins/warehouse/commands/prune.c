/* warehouse prune. Every age counts from the run's end. */
#include "lib/warehouse/curate/publish.h"
#include "lib/warehouse/iceberg/iceberg.h"
#include "lib/warehouse/raw/raw.h"
#include "warehouse/commands/commands.h"

#include <stdlib.h>

typedef struct Prune {
    Warehouse warehouse;
    PrTime now;
    bool deletes;
    size_t count; /* of lines listed */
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

static bool prune_stored(Prune *prune, const Manifest *manifest, Receipt *receipt)
{
    Context *context = prune->warehouse.context;
    const Contract *contract = &prune->warehouse.contract;
    double age = age_in_days(prune, receipt->finished_at);
    Tier due = age > contract->warm_days ? TIER_COLD : TIER_WARM;
    due = age > contract->raw_days ? TIER_EXPIRED : due;
    bool was_begun = receipt->tier != TIER_WARM && receipt->files.count == 0;
    if (due <= receipt->tier && !was_begun) {
        return true;
    }
    if (!same(receipt->run.digest, manifest->run.digest)) {
        return fail(context, "the manifest of the run %s has changed; see `warehouse verify`",
                    receipt->run.id);
    }
    if (receipt->tier == TIER_WARM || was_begun) {
        list_item(prune, "warm", keep_format(context, "the table rows of %s", receipt->run.id),
                  receipt->finished_at);
    }
    receipt->tier = due > receipt->tier ? due : receipt->tier;
    if (receipt->tier == TIER_EXPIRED) {
        list_item(prune, "cold",
                  keep_format(context, "the raw files of %s (%s)", receipt->run.id,
                              pr_figure((double)manifest_bytes(manifest), "B")),
                  receipt->finished_at);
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
        warn(warehouse->context, "the run %s is unfinished, and is left alone", id);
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
    bool ok = warehouse_open(context, NULL, OPEN_EXISTING, &prune.warehouse) && prune_hot(&prune) &&
              raw_list_runs(&prune.warehouse, &ids);
    for (size_t i = 0; ok && i < ids.count; i++) {
        ok = prune_run(&prune, ids.items[i]);
    }
    ok = ok && (!prune.deletes || iceberg_expire(&prune.warehouse));
    if (ok && prune.count == 0) {
        say(context, "Nothing is past its tier");
    } else if (ok && !prune.deletes) {
        say(context, "Nothing was deleted; add --delete to do so");
    }
    free(ids.items);
    warehouse_close(&prune.warehouse);
    return ok;
}
