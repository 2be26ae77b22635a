/* warehouse rebuild: replaces each run's table files one by one, then removes those left over. */
#include "lib/warehouse/curate/publish.h"
#include "lib/warehouse/iceberg/iceberg.h"
#include "lib/warehouse/raw/raw.h"
#include "lib/warehouse/store/lock.h"
#include "warehouse/commands/commands.h"

#include <stdlib.h>

typedef struct Rebuild {
    Warehouse warehouse;
    StoreLock lock;
    Listing earlier; /* listed before the runs are, so that it has nothing of a later ingest */
    PrDict *written; /* keys */
    PrDict *rebuilt; /* run ids */
    size_t failures;
    const char *first_failure;
} Rebuild;

static bool curate(Rebuild *rebuild, Manifest *manifest, Receipt *receipt)
{
    const Warehouse *warehouse = &rebuild->warehouse;
    const char *id = manifest->run.id;
    if (!receipt_load(warehouse, raw_key(warehouse, id, EXPIRED_NAME), id, receipt)) {
        return false;
    }
    if (receipt->exists) {
        return publish_lineage(warehouse, manifest, receipt) &&
               receipt_save(warehouse, receipt_key(warehouse, id), receipt);
    }
    Staging staging = {0};
    bool ok = raw_fetch(warehouse, manifest) && staging_fill(warehouse, manifest, &staging) &&
              publish_run(warehouse, &staging, manifest, rebuild->written, receipt);
    staging_close(&staging);
    return ok;
}

/* Otherwise a rebuild would make good a manifest that was changed along with its files. A receipt
 * that cannot be read is just replaced. */
static bool check_manifest(const Warehouse *warehouse, const Manifest *manifest)
{
    Receipt receipt;
    receipt_load(warehouse, receipt_key(warehouse, manifest->run.id), manifest->run.id, &receipt);
    bool ok =
        !receipt.exists || same(receipt.run.digest, manifest->run.digest) ||
        pr_fail(warehouse->context->error,
                "its manifest has changed since the ingest, when it was %s", receipt.run.digest);
    receipt_release(&receipt);
    return ok;
}

static void rebuild_run(Rebuild *rebuild, const char *id)
{
    Context *context = rebuild->warehouse.context;
    Manifest manifest;
    Receipt receipt = {0};
    bool ok = manifest_load(&rebuild->warehouse, id, &manifest);
    if (ok && manifest.text == NULL) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "the run %s has no manifest and is left out; repeat its ingest", id);
    } else if (ok && check_manifest(&rebuild->warehouse, &manifest) &&
               curate(rebuild, &manifest, &receipt)) {
        pr_dict_add(rebuild->rebuilt, pr_text_of(id));
        for (size_t i = 0; i < receipt.files.count; i++) {
            pr_dict_add(rebuild->written, pr_text_of(receipt.files.items[i]));
        }
    } else {
        pr_note(context->source, PR_WARNING, NULL, 0, "the run %s was not rebuilt: %s", id,
                context->error->message);
        if (rebuild->failures++ == 0) {
            rebuild->first_failure = id;
        }
    }
    receipt_release(&receipt);
    free(manifest.files);
}

/* The files of a run that was not rebuilt stay, for `verify` to name. */
static bool remove_leftovers(const Rebuild *rebuild)
{
    Store *store = rebuild->warehouse.store;
    Context *context = store->context;
    bool has_other_runs = rebuild->failures > 0;
    for (size_t i = 0; i < rebuild->earlier.count; i++) {
        RunName run;
        has_other_runs |= run_file_parse(context, rebuild->earlier.items[i].key, &run) &&
                          pr_dict_find(rebuild->rebuilt, pr_text_of(run.id)) == PR_NOT_FOUND;
    }
    for (size_t i = 0; i < rebuild->earlier.count; i++) {
        PrText key = pr_text_of(rebuild->earlier.items[i].key);
        RunName run;
        bool is_leftover = run_file_parse(context, key.data, &run)
                               ? pr_dict_find(rebuild->rebuilt, pr_text_of(run.id)) != PR_NOT_FOUND
                               : !has_other_runs && pr_text_ends(key, ".parquet");
        if (is_leftover && pr_dict_find(rebuild->written, key) == PR_NOT_FOUND &&
            !store->remove(store, key.data)) {
            return false;
        }
    }
    return true;
}

/* Raw runs are enough to start a warehouse from. */
static bool start_warehouse(Warehouse *warehouse)
{
    if (warehouse->exists) {
        return true;
    }
    Names ids = {0};
    Manifest manifest = {0};
    bool ok = raw_list_runs(warehouse, &ids);
    for (size_t i = 0; ok && manifest.text == NULL && i < ids.count; i++) {
        ok = manifest_load(warehouse, ids.items[i], &manifest);
    }
    free(manifest.files);
    free(ids.items);
    return ok &&
           (manifest.text != NULL ||
            pr_fail(warehouse->context->error,
                    "%s is not a warehouse: it has no " LAYOUT_KEY " and no stored run",
                    warehouse->store->root)) &&
           warehouse_create(warehouse);
}

static bool rebuild_all(Rebuild *rebuild)
{
    Warehouse *warehouse = &rebuild->warehouse;
    Context *context = warehouse->context;
    Names ids = {0};
    bool ok = start_warehouse(warehouse) && lock_take(warehouse->store, &rebuild->lock) &&
              (option(context, "contract") == NULL ||
               store_put_text(warehouse->store, CONTRACT_KEY, warehouse->contract.text, NULL));
    for (TableId table = 0; ok && table < TABLE_COUNT; table++) {
        ok = store_list(warehouse->store, table_folder(warehouse, table), &rebuild->earlier);
    }
    ok = ok && raw_list_runs(warehouse, &ids);
    for (size_t i = 0; ok && i < ids.count; i++) {
        pr_progress(context->source, "Rebuilding", (int64_t)i, (int64_t)ids.count);
        rebuild_run(rebuild, ids.items[i]);
        ok = lock_renew(&rebuild->lock);
    }
    free(ids.items);
    if (!ok || !remove_leftovers(rebuild) || !iceberg_commit(warehouse)) {
        return false;
    }
    say(context, "Rebuilt %s", pr_counted((int64_t)pr_dict_count(rebuild->rebuilt), "run"));
    return rebuild->failures == 0 ||
           pr_fail(context->error, "%s could not be rebuilt, the first being %s",
                   pr_counted((int64_t)rebuild->failures, "run"), rebuild->first_failure);
}

bool command_rebuild(Context *context, Names arguments)
{
    (void)arguments;
    Rebuild rebuild = {.written = pr_dict_create(), .rebuilt = pr_dict_create()};
    bool ok =
        warehouse_open(context, NULL, OPEN_TO_ADOPT, &rebuild.warehouse) && rebuild_all(&rebuild);
    lock_release(&rebuild.lock);
    free(rebuild.earlier.items);
    pr_dict_destroy(rebuild.written);
    pr_dict_destroy(rebuild.rebuilt);
    warehouse_close(&rebuild.warehouse);
    return ok;
}
