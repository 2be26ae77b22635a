#include "lib/warehouse/iceberg/iceberg.h"

#include "lib/duckdb/duck.h"
#include "lib/warehouse/iceberg/snapshot.h"
#include "lib/warehouse/query/inventory.h"

#include <inttypes.h>

enum {
    KEPT_VERSIONS = 100, /* for readers that a catalog still points at an earlier one */
    MAX_ATTEMPTS = 100,
    NAME_DIGITS = 32
};

/* One table's files, and what its next version would hold. */
typedef struct Survey {
    Snapshot snapshot; /* with the newest stored version's number, or 0 */
    Listing metadata;
    Listing data;
    PrDict *copies; /* the digests in the names of `data`, which it numbers */
    bool is_current;
} Survey;

/* Opened when a file must first be copied. */
typedef struct Copier {
    const Warehouse *warehouse;
    Duck *duck;
    bool is_allowed;
} Copier;

static bool count_rows(Copier *copier, const char *path, const char *condition, int64_t *rows)
{
    PrError *error = copier->warehouse->context->error;
    copier->duck = copier->duck != NULL ? copier->duck : duck_open(NULL, error);
    PrBuffer sql = {0};
    pr_append_string(&sql, "read_parquet(");
    sql_add_path(&sql, path);
    pr_append_format(&sql, ") WHERE %s", condition != NULL ? condition : "true");
    bool ok = copier->duck != NULL && duck_count(copier->duck, sql.data, rows, error);
    free(sql.data);
    return ok;
}

/* A file whose rows fail `condition` is not copied, and gets no key. */
static bool copy_file(Copier *copier, TableId table, StoreEntry original, const char *digest,
                      const char *condition, DataFile *file)
{
    Store *store = copier->warehouse->store;
    Context *context = store->context;
    const char *path = NULL;
    const char *hex = store->localize(store, (Listing){&original, 1}, &path)
                          ? hash_file(context, path, &file->size)
                          : NULL;
    if (hex == NULL || !count_rows(copier, path, condition, &file->rows)) {
        return false;
    }
    if (file->rows == 0) {
        return true;
    }
    file->key = iceberg_key(
        copier->warehouse, table,
        pr_keep_format(context->source, "data/%s-%" PRId64 ".parquet", digest, file->rows));
    bool taken = false;
    return !copier->is_allowed ||
           store_put_file(store, file->key, path, hex, readers_of(path), &taken);
}

/* Changes whenever the file does, and costs no reading. */
static const char *digest_of_entry(Context *context, const StoreEntry *entry)
{
    const char *identity =
        pr_keep_format(context->source, "%s %" PRId64 " %" PRId64 " %s", entry->key, entry->size,
                       entry->modified, entry->version != NULL ? entry->version : "");
    return pr_keep_format(context->source, "%.*s", NAME_DIGITS, hash_text(context, identity));
}

static bool add_file(Copier *copier, Survey *survey, const StoreEntry *original,
                     const char *condition)
{
    Snapshot *snapshot = &survey->snapshot;
    const char *digest = digest_of_entry(copier->warehouse->context, original);
    size_t known = pr_dict_find(survey->copies, pr_text_of(digest));
    DataFile file = {.original = original->key};
    if (known != PR_NOT_FOUND) {
        file.key = survey->data.items[known].key;
        file.size = survey->data.items[known].size;
        file.rows = strtoll(pr_path_name(file.key) + NAME_DIGITS + 1, NULL, 10);
    } else if (!copy_file(copier, snapshot->table, *original, digest, condition, &file)) {
        return false;
    }
    if (file.key != NULL) {
        snapshot->files = pr_array_append(snapshot->files, snapshot->file_count, sizeof file);
        snapshot->files[snapshot->file_count++] = file;
    }
    return true;
}

static bool list_stored(Survey *survey)
{
    const Warehouse *warehouse = survey->snapshot.warehouse;
    TableId table = survey->snapshot.table;
    if (!store_list(warehouse->store, iceberg_key(warehouse, table, "metadata/"),
                    &survey->metadata) ||
        !store_list(warehouse->store, iceberg_key(warehouse, table, "data/"), &survey->data)) {
        return false;
    }
    for (size_t i = 0; i < survey->metadata.count; i++) {
        const char *key = survey->metadata.items[i].key;
        if (pr_text_ends(pr_text_of(key), ".metadata.json") &&
            snapshot_version_of(key) > survey->snapshot.version) {
            survey->snapshot.version = snapshot_version_of(key);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < survey->data.count; i++) {
        PrText name = pr_text_of(pr_path_name(survey->data.items[i].key));
        PrText digest = pr_text_cut(&name, '-');
        if (digest.size == NAME_DIGITS && pr_text_ends(name, ".parquet") &&
            pr_dict_add(survey->copies, digest) == count) {
            survey->data.items[count++] = survey->data.items[i];
        }
    }
    survey->data.count = count;
    return true;
}

/* The curated files are listed after the versions. So a later version never holds an earlier state,
 * and a copy that the survey lists and does not use is one that no writer still wants. */
static bool survey_open(Copier *copier, TableId table, Survey *survey)
{
    *survey = (Survey){{copier->warehouse, .table = table}, .copies = pr_dict_create()};
    Inventory inventory = {0};
    Listing originals = {0};
    const char *condition = NULL;
    bool ok = list_stored(survey) && inventory_open(copier->warehouse, &inventory) &&
              inventory_choose(&inventory, NULL, 0, table == TABLE_LINEAGE) &&
              inventory_files(&inventory, table, &originals, &condition);
    for (size_t i = 0; ok && i < originals.count; i++) {
        ok = add_file(copier, survey, &originals.items[i], condition);
    }
    free(originals.items);
    inventory_release(&inventory);
    return ok && snapshot_is_stored(&survey->snapshot, &survey->is_current);
}

static void survey_close(Survey *survey)
{
    free(survey->snapshot.files);
    free(survey->metadata.items);
    free(survey->data.items);
    pr_dict_destroy(survey->copies);
}

static bool remove_unused(const Survey *survey, bool expires)
{
    const Snapshot *snapshot = &survey->snapshot;
    Store *store = snapshot->warehouse->store;
    int64_t last_removed = snapshot->version - (expires ? 1 : KEPT_VERSIONS);
    bool ok = true;
    for (size_t i = 0; ok && i < survey->metadata.count; i++) {
        int64_t version = snapshot_version_of(survey->metadata.items[i].key);
        ok = version == 0 || version > last_removed ||
             store->remove(store, survey->metadata.items[i].key);
    }
    PrDict *used = pr_dict_create();
    for (size_t i = 0; i < snapshot->file_count; i++) {
        pr_dict_add(used, pr_text_of(snapshot->files[i].key));
    }
    for (size_t i = 0; ok && expires && i < survey->data.count; i++) {
        const char *key = survey->data.items[i].key;
        ok = pr_dict_find(used, pr_text_of(key)) != PR_NOT_FOUND || store->remove(store, key);
    }
    pr_dict_destroy(used);
    return ok;
}

static const char *hint_key(const Snapshot *snapshot)
{
    return iceberg_key(snapshot->warehouse, snapshot->table, "metadata/version-hint.text");
}

static const char *hint_text(const Snapshot *snapshot)
{
    return pr_keep_format(snapshot->warehouse->context->source, "%" PRId64, snapshot->version);
}

/* Whether the newest version is current, and the hint leads readers to it. */
static bool is_settled(const Survey *survey)
{
    const char *hint = NULL;
    store_get_text(survey->snapshot.warehouse->store, hint_key(&survey->snapshot), &hint);
    return survey->is_current && same(hint, hint_text(&survey->snapshot));
}

static bool settle(Survey *survey)
{
    Snapshot *snapshot = &survey->snapshot;
    snapshot->version += !survey->is_current;
    return (survey->is_current || snapshot_store(snapshot)) &&
           store_put_text(snapshot->warehouse->store, hint_key(snapshot), hint_text(snapshot),
                          NULL);
}

/* Looks again after each write, since a racing writer may have taken the version or the hint. */
static bool commit_table(Copier *copier, TableId table, bool expires)
{
    bool ok = true;
    bool is_done = false;
    for (int attempt = 0; ok && !is_done && attempt < MAX_ATTEMPTS; attempt++) {
        Survey survey;
        ok = survey_open(copier, table, &survey);
        is_done = ok && is_settled(&survey);
        ok = ok && (is_done ? remove_unused(&survey, expires) : settle(&survey));
        survey_close(&survey);
    }
    return ok &&
           (is_done ||
            pr_fail(copier->warehouse->context->error,
                    "the Iceberg table %s kept changing during its commit; repeat the command",
                    table_name(table)));
}

/* benchmark_run_fact comes last, so that a run which it has is in the other tables too. */
static bool commit_tables(const Warehouse *warehouse, bool expires)
{
    Copier copier = {warehouse, .is_allowed = true};
    bool ok = true;
    for (int table = TABLE_COUNT - 1; ok && warehouse->contract.is_iceberg && table >= 0; table--) {
        ok = commit_table(&copier, (TableId)table, expires);
    }
    duck_close(copier.duck);
    return ok;
}

bool iceberg_commit(const Warehouse *warehouse)
{
    return commit_tables(warehouse, false);
}

bool iceberg_expire(const Warehouse *warehouse)
{
    return commit_tables(warehouse, true);
}

static bool verify_copy(Store *store, const DataFile *file)
{
    const char *original = NULL;
    const char *copy = NULL;
    return store_hash(store, file->original, &original) && store_hash(store, file->key, &copy) &&
           (same(original, copy) ||
            pr_fail(store->context->error, "%s differs from %s; `warehouse rebuild` writes it anew",
                    store_place(store, file->key), file->original));
}

bool iceberg_verify(const Warehouse *warehouse)
{
    Copier copier = {warehouse, .is_allowed = false};
    bool ok = true;
    for (TableId table = 0; ok && warehouse->contract.is_iceberg && table < TABLE_COUNT; table++) {
        Survey survey;
        ok = survey_open(&copier, table, &survey) &&
             (is_settled(&survey) ||
              pr_fail(warehouse->context->error,
                      "the Iceberg table %s is behind the curated one; repeating "
                      "any ingest commits it",
                      table_name(table)));
        for (size_t i = 0; ok && i < survey.snapshot.file_count; i++) {
            ok = verify_copy(warehouse->store, &survey.snapshot.files[i]);
        }
        survey_close(&survey);
    }
    duck_close(copier.duck);
    return ok;
}
