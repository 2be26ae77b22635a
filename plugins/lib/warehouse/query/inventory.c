#include "lib/warehouse/query/inventory.h"

#include <stdlib.h>

/* Trino limits a query's length, so it is left to find more runs than this for itself. */
enum { MAX_LISTED_RUNS = 2000 };

static const char *below_folder(const Inventory *inventory, TableId table, const char *key)
{
    return key + strlen(table_folder(inventory->warehouse, table));
}

static void add_runs(Inventory *inventory, TableId table)
{
    Context *context = inventory->warehouse->context;
    for (size_t i = 0; i < inventory->listings[table].count; i++) {
        const char *key = inventory->listings[table].items[i].key;
        KnownRun run = {.is_warm = table == TABLE_RUN, .file = below_folder(inventory, table, key)};
        if (run_file_parse(context, key, &run.name) &&
            pr_dict_add(inventory->ids, pr_text_of(run.name.id)) == inventory->count) {
            inventory->runs = pr_array_append(inventory->runs, inventory->count, sizeof run);
            inventory->runs[inventory->count++] = run;
        }
    }
}

static bool list_table(Inventory *inventory, TableId table)
{
    const Warehouse *warehouse = inventory->warehouse;
    if (inventory->is_listed[table]) {
        return true;
    }
    free(inventory->listings[table].items);
    inventory->listings[table] = (Listing){0};
    if (!store_list(warehouse->store, table_folder(warehouse, table),
                    &inventory->listings[table])) {
        return false;
    }
    inventory->is_listed[table] = true;
    if (table == TABLE_RUN || table == TABLE_LINEAGE) {
        add_runs(inventory, table);
    }
    return true;
}

/* A run's other files are written before this table's, so later listings lack none of them. */
bool inventory_open(const Warehouse *warehouse, Inventory *inventory)
{
    *inventory = (Inventory){warehouse, .ids = pr_dict_create()};
    return list_table(inventory, TABLE_RUN);
}

void inventory_release(Inventory *inventory)
{
    for (TableId table = 0; table < TABLE_COUNT; table++) {
        free(inventory->listings[table].items);
        free(inventory->paths[table]);
    }
    if (inventory->ids != NULL) {
        pr_dict_destroy(inventory->ids);
    }
    free(inventory->runs);
}

static KnownRun *find_run(const Inventory *inventory, const char *id)
{
    size_t number = pr_dict_find(inventory->ids, pr_text_of(id));
    return number != PR_NOT_FOUND ? &inventory->runs[number] : NULL;
}

bool inventory_choose(Inventory *inventory, const char *const *ids, size_t count, bool with_lineage)
{
    if (with_lineage && !list_table(inventory, TABLE_LINEAGE)) {
        return false;
    }
    inventory->has_choice = count > 0;
    for (size_t i = 0; i < inventory->count; i++) {
        inventory->runs[i].is_chosen = count == 0 && (with_lineage || inventory->runs[i].is_warm);
    }
    for (size_t i = 0; i < count; i++) {
        KnownRun *run = find_run(inventory, ids[i]);
        if (run == NULL || !(with_lineage || run->is_warm)) {
            return pr_fail(
                inventory->warehouse->context->error,
                "the tables of %s have no run '%s'; if it was pruned, `warehouse rebuild` "
                "brings it back",
                inventory->warehouse->store->root, ids[i]);
        }
        run->is_chosen = true;
    }
    return true;
}

static const char *among_chosen(const Inventory *inventory, bool is_warm, bool is_local)
{
    Context *context = inventory->warehouse->context;
    Names ids = {0};
    for (size_t i = 0; i < inventory->count; i++) {
        if (inventory->runs[i].is_chosen && inventory->runs[i].is_warm == is_warm) {
            names_add(&ids, pr_keep_format(context->source, "'%s'", inventory->runs[i].name.id));
        }
    }
    const char *list = names_join(context, ids);
    free(ids.items);
    if (ids.count > MAX_LISTED_RUNS && !inventory->has_choice && !is_local) {
        return is_warm ? "run_id IN (SELECT run_id FROM benchmark_run_fact)" : "true";
    }
    return ids.count > 0 ? pr_keep_format(context->source, "run_id IN (%s)", list) : "false";
}

/* A lineage row that says warm, of a run that is not, is that of an unfinished ingest. */
static const char *condition_of(const Inventory *inventory, TableId table, bool is_local)
{
    Context *context = inventory->warehouse->context;
    if (!table_is_per_run(table) || (is_local && table != TABLE_LINEAGE)) {
        return NULL;
    }
    if (is_local) {
        /* The files are chosen already, and a long list would be tested against each. */
        const char *others = among_chosen(inventory, false, is_local);
        return same(others, "false")
                   ? NULL
                   : pr_keep_format(context->source, "tier <> 'warm' OR NOT (%s)", others);
    }
    const char *warm = among_chosen(inventory, true, is_local);
    return table != TABLE_LINEAGE
               ? warm
               : pr_keep_format(context->source, "(%s OR (tier <> 'warm' AND %s))", warm,
                                among_chosen(inventory, false, is_local));
}

static bool is_visible(const Inventory *inventory, TableId table, const char *key)
{
    if (!table_is_per_run(table)) {
        return pr_text_ends(pr_text_of(key), ".parquet");
    }
    RunName name;
    const KnownRun *run = run_file_parse(inventory->warehouse->context, key, &name)
                              ? find_run(inventory, name.id)
                              : NULL;
    return run != NULL && run->is_chosen && (run->is_warm || table == TABLE_LINEAGE) &&
           same(run->file, below_folder(inventory, table, key));
}

bool inventory_files(Inventory *inventory, TableId id, Listing *files, const char **condition)
{
    if (!list_table(inventory, id)) {
        return false;
    }
    Listing all = inventory->listings[id];
    *files = (Listing){.items = pr_allocate(all.count, sizeof *all.items)};
    for (size_t i = 0; i < all.count; i++) {
        if (is_visible(inventory, id, all.items[i].key)) {
            files->items[files->count++] = all.items[i];
        }
    }
    *condition = condition_of(inventory, id, true);
    return true;
}

static bool add_files(Inventory *inventory, TableId id, EngineTable *table)
{
    Store *store = inventory->warehouse->store;
    Listing visible;
    if (!inventory_files(inventory, id, &visible, &table->condition)) {
        return false;
    }
    int64_t bytes = 0;
    for (size_t i = 0; i < visible.count; i++) {
        bytes += visible.items[i].size;
    }
    pr_count_file(store->context->source,
                  store_place(store, table_folder(inventory->warehouse, id)), bytes);
    free(inventory->paths[id]);
    inventory->paths[id] = pr_allocate(visible.count, sizeof(char *));
    table->files = inventory->paths[id];
    table->file_count = visible.count;
    bool ok = store->localize(store, visible, inventory->paths[id]);
    free(visible.items);
    return ok;
}

bool inventory_table(Inventory *inventory, TableId id, bool is_local, EngineTable *table)
{
    const Warehouse *warehouse = inventory->warehouse;
    const Store *store = warehouse->store;
    *table = (EngineTable){table_name(id),
                           warehouse->tables[id].items,
                           warehouse->tables[id].count,
                           schema_later_count(id),
                           table_is_per_run(id),
                           pr_keep_format(warehouse->context->source, "%s%s/curated/%s",
                                          store->folder != NULL ? "file://" : "", store->root,
                                          table_name(id)),
                           .condition = is_local ? NULL : condition_of(inventory, id, false)};
    return !is_local || add_files(inventory, id, table);
}
