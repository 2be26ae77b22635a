#include "lib/warehouse/warehouse.h"

#include "lib/warehouse/document.h"

#include <stdlib.h>

#define RUN_FILE_START "run-"
#define RUN_FILE_END ".parquet"

enum { MAX_RUN_ID = 128 };

/* A folder in which a first ingest has not got far. */
static bool is_empty_folder(const Store *store)
{
    PrEntry *entries = NULL;
    size_t count = 0;
    PrError ignored;
    bool is_empty = store->folder != NULL &&
                    pr_list_folder(store->folder, &entries, &count, &ignored) &&
                    (count == 0 || (count == 1 && same(entries[0].name, CONTRACT_KEY)));
    free(entries);
    return is_empty;
}

static bool check_layout(Warehouse *warehouse, OpenMode mode)
{
    Context *context = warehouse->context;
    const char *text = NULL;
    if (!store_get_text(warehouse->store, LAYOUT_KEY, &text)) {
        return false;
    }
    warehouse->exists = text != NULL;
    if (text == NULL) {
        return mode != OPEN_EXISTING || is_empty_folder(warehouse->store) ||
               pr_fail(context->error,
                       "%s is not a warehouse: it has no " LAYOUT_KEY "; `warehouse ingest` "
                       "starts one",
                       warehouse->store->root);
    }
    PrJson *layout = document_parse(context, text, store_place(warehouse->store, LAYOUT_KEY));
    pr_json_release(layout);
    return layout != NULL;
}

/* Takes the stored contract unless one was chosen, which must then agree with it. */
static bool settle_contract(Warehouse *warehouse, OpenMode mode)
{
    Context *context = warehouse->context;
    Contract *chosen = &warehouse->contract;
    const char *place = store_place(warehouse->store, CONTRACT_KEY);
    const char *text = NULL;
    if (!store_get_text(warehouse->store, CONTRACT_KEY, &text)) {
        return false;
    }
    if (text == NULL && chosen->text == NULL && warehouse->exists) {
        return pr_fail(context->error,
                       "%s is missing; `warehouse rebuild --contract FILE` restores it", place);
    }
    if (chosen->text == NULL) {
        return contract_parse(context, text != NULL ? text : (const char *)DEFAULT_CONTRACT, place,
                              chosen);
    }
    Contract stored = {0};
    bool ok = text == NULL || contract_parse(context, text, place, &stored);
    if (ok && text != NULL && !same(stored.raw_folder, chosen->raw_folder)) {
        ok = pr_fail(context->error,
                     "%s keeps its runs in %s/, and a contract cannot move them to %s/",
                     warehouse->store->root, stored.raw_folder, chosen->raw_folder);
    } else if (ok && text != NULL && mode != OPEN_TO_ADOPT && !same(stored.shape, chosen->shape)) {
        ok = pr_fail(context->error,
                     "the contract has another backend or other keys, artifacts or dimensions than "
                     "%s; adopt it "
                     "with `warehouse rebuild --contract FILE`",
                     place);
    }
    contract_release(&stored);
    return ok;
}

bool warehouse_open(Context *context, const char *root, OpenMode mode, Warehouse *warehouse)
{
    *warehouse = (Warehouse){.context = context};
    const char *path = option(context, "contract");
    if (path != NULL) {
        const char *text = small_file_read(context, path);
        if (text == NULL || !contract_parse(context, text, path, &warehouse->contract)) {
            return false;
        }
    }
    root = root != NULL ? root : option(context, "root");
    root = root != NULL ? root : warehouse->contract.root;
    if (root == NULL || root[0] == '\0') {
        return pr_fail(context->error,
                       "no warehouse is named; give its root, a folder or s3://BUCKET/PREFIX");
    }
    warehouse->store = store_open(context, root);
    if (warehouse->store == NULL || !check_layout(warehouse, mode) ||
        !settle_contract(warehouse, mode)) {
        return false;
    }
    for (TableId table = 0; table < TABLE_COUNT; table++) {
        warehouse->tables[table] = schema_columns(&warehouse->contract, table);
    }
    return true;
}

bool warehouse_create(Warehouse *warehouse)
{
    if (warehouse->exists) {
        return true;
    }
    Store *store = warehouse->store;
    bool taken = false;
    /* The second write shows whether the store honours the condition. */
    for (int attempt = 0; attempt < 2 && !taken; attempt++) {
        if (!store_put_text(store, CONTRACT_KEY, warehouse->contract.text, &taken)) {
            return false;
        }
    }
    if (!taken) {
        return pr_fail(warehouse->context->error,
                       "%s ignores If-None-Match, so it cannot keep runs write-once", store->root);
    }
    PrJsonWriter layout = document_begin();
    pr_json_put_text(&layout, "format", "perfreport-warehouse");
    const char *text = document_end(warehouse->context, &layout);
    warehouse->exists = settle_contract(warehouse, OPEN_EXISTING) &&
                        store_put_text(store, LAYOUT_KEY, text, &taken);
    return warehouse->exists;
}

void warehouse_close(Warehouse *warehouse)
{
    if (warehouse->store != NULL) {
        warehouse->store->close(warehouse->store);
    }
    for (TableId table = 0; table < TABLE_COUNT; table++) {
        free(warehouse->tables[table].items);
    }
    contract_release(&warehouse->contract);
}

bool is_run_id(const char *id)
{
    size_t length = strspn(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-");
    return length > 0 && length <= MAX_RUN_ID && id[length] == '\0' && id[0] != '.';
}

bool run_id_check(Context *context, const char *id)
{
    return is_run_id(id) || pr_fail(context->error,
                                    "'%.140s' cannot be a run id: use up to %d letters, digits, "
                                    "'.', '_' and '-', with no dot first",
                                    id, MAX_RUN_ID);
}

const char *raw_key(const Warehouse *warehouse, const char *run_id, const char *name)
{
    return pr_keep_format(warehouse->context->source, "%s/%s/%s", warehouse->contract.raw_folder,
                          run_id, name);
}

const char *table_folder(const Warehouse *warehouse, TableId table)
{
    return pr_keep_format(warehouse->context->source, "curated/%s/", table_name(table));
}

const char *run_date(Context *context, PrTime finished_at)
{
    return keep_time(context, finished_at, "%Y-%m-%d");
}

const char *run_file_key(const Warehouse *warehouse, TableId table, RunName run, PrTime finished_at)
{
    return pr_keep_format(warehouse->context->source,
                          "%srun_date=%s/" RUN_FILE_START "%s-%s" RUN_FILE_END,
                          table_folder(warehouse, table), run_date(warehouse->context, finished_at),
                          run.id, run.digest + strlen(DIGEST_PREFIX));
}

bool run_file_parse(Context *context, const char *key, RunName *run)
{
    PrText name = pr_text_of(pr_path_name(key));
    size_t frame = strlen(RUN_FILE_START "-" RUN_FILE_END) + HEX_LENGTH;
    if (name.size <= frame || !pr_text_starts(name, RUN_FILE_START) ||
        !pr_text_ends(name, RUN_FILE_END)) {
        return false;
    }
    PrText id = {name.data + strlen(RUN_FILE_START), name.size - frame};
    PrText hex = {id.data + id.size + 1, HEX_LENGTH};
    *run = (RunName){pr_keep(context->source, id),
                     pr_keep_format(context->source, DIGEST_PREFIX "%.*s", HEX_LENGTH, hex.data)};
    return is_run_id(run->id) && is_hex(hex);
}
