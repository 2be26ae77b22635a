#include "lib/warehouse/curate/publish.h"

#include "lib/warehouse/raw/raw.h"

#include <stdlib.h>

typedef struct Publisher {
    Staging *staging;
    const Warehouse *warehouse;
    Context *context;
    const Manifest *manifest;
    Receipt *receipt;
    PrDict *rewritten;
    const char *dimension_keys[GROUP_COUNT];
} Publisher;

static bool stage_row(const Publisher *publisher, TableId table, const PrValue *row)
{
    PrError *error = publisher->context->error;
    Columns columns = staged_columns(publisher->warehouse, table);
    DuckAppender *appender = duck_appender_open(publisher->staging->duck, table_name(table),
                                                columns.items, columns.count, error);
    bool ok = appender != NULL && duck_append(appender, row, error) &&
              duck_appender_flush(appender, error);
    duck_appender_close(appender);
    return ok;
}

/* The lineage table has both digests whatever the contract says. */
static bool is_withheld(const Contract *contract, TableId table, const char *key)
{
    return table != TABLE_LINEAGE &&
           ((same(key, "artifact_manifest_digest") && !contract->has_manifest_digest) ||
            (same(key, "workload_spec_digest") && !contract->has_workload_digest));
}

static void add_run_keys(const Publisher *publisher, TableId table, PrBuffer *sql)
{
    const Receipt *receipt = publisher->receipt;
    Names keys = publisher->warehouse->contract.run_keys;
    for (size_t i = 0; i < keys.count; i++) {
        size_t known = 0;
        while (known < receipt->key_names.count &&
               !same(receipt->key_names.items[known], keys.items[i])) {
            known++;
        }
        if (known < receipt->key_names.count &&
            !is_withheld(&publisher->warehouse->contract, table, keys.items[i])) {
            sql_add_text(sql, receipt->key_values.items[known]);
        } else {
            pr_append(sql, pr_text_of("NULL::VARCHAR"));
        }
        pr_append_format(sql, " AS \"%s\", ", keys.items[i]);
    }
}

/* Returns the path of a scratch file. */
static const char *export_table(const Publisher *publisher, TableId table)
{
    Context *context = publisher->context;
    const char *scratch = scratch_folder(context);
    if (scratch == NULL) {
        return NULL;
    }
    const char *path = pr_keep_format(context->source, "%s/%s.parquet", scratch, table_name(table));
    PrBuffer sql = {0};
    pr_append(&sql, pr_text_of("COPY (SELECT "));
    if (table_is_per_run(table)) {
        add_run_keys(publisher, table, &sql);
        pr_append_format(&sql, "*, '%s' AS run_date",
                         run_date(context, publisher->receipt->finished_at));
    } else {
        pr_append(&sql, pr_text_of("*"));
    }
    pr_append_format(&sql, " FROM %s) TO ", table_name(table));
    sql_add_text(&sql, path);
    pr_append(&sql, pr_text_of(" (FORMAT parquet, COMPRESSION zstd)"));
    bool ok = duck_run(publisher->staging->duck, sql.data, context->error);
    free(sql.data);
    return ok ? path : NULL;
}

static bool put_table(const Publisher *publisher, TableId table, const char *key, bool replaces)
{
    Context *context = publisher->context;
    Store *store = publisher->warehouse->store;
    const char *path = export_table(publisher, table);
    const char *hex = path != NULL ? hash_file(context, path, NULL) : NULL;
    bool is_measured = table >= TABLE_SERVING && table <= TABLE_TELEMETRY;
    Readers readers = is_measured ? staging_readers(publisher->staging) : (Readers){0};
    bool taken = false;
    if (hex == NULL || !store_put_file(store, key, path, hex, readers, replaces ? NULL : &taken) ||
        (taken && !store_hash(store, key, &hex))) {
        return false;
    }
    names_add(&publisher->receipt->files, key);
    names_add(&publisher->receipt->hexes, hex);
    return true;
}

static bool put_run_table(const Publisher *publisher, TableId table)
{
    const Receipt *receipt = publisher->receipt;
    return put_table(publisher, table,
                     run_file_key(publisher->warehouse, table, receipt->run, receipt->finished_at),
                     true);
}

/* *has_rows says whether it had any, and so a file. */
static bool put_measurements(const Publisher *publisher, TableId table, bool *has_rows)
{
    int64_t count = 0;
    bool ok =
        duck_count(publisher->staging->duck, table_name(table), &count, publisher->context->error);
    *has_rows = count > 0;
    return ok && (count == 0 || put_run_table(publisher, table));
}

/* Fills all but the key, and returns the text whose digest is the key. */
static const char *describe_dimension(const Publisher *publisher, DimensionGroup group,
                                      PrValue *row)
{
    Context *context = publisher->context;
    const Metadata *metadata = &publisher->staging->metadata;
    Columns columns = publisher->warehouse->tables[dimension_table(group)];
    Names members = {0};
    for (size_t i = 1; i < columns.count; i++) {
        const PrColumn *column = &columns.items[i];
        const char *text = group == GROUP_WORKLOAD ? metadata_workload_text(metadata, column->name)
                                                   : metadata_text(metadata, column->name);
        if (text == NULL && group == GROUP_HARDWARE && same(column->name, "gpu_model")) {
            text = publisher->staging->gpu_model;
        }
        row[i] = column->type == PR_TEXT ? pr_text(text) : pr_null(PR_INT);
        if (column->type == PR_INT && text != NULL) {
            pr_parse_integer(pr_text_of(text), &row[i].integer);
        }
        PrJsonWriter value = {.is_compact = true};
        pr_json_put_text(&value, column->name, text);
        names_add(&members, pr_keep_buffer(context->source, &value.text));
    }
    const char *identity = pr_keep_format(context->source, "{%s}", names_join(context, members));
    free(members.items);
    if (group == GROUP_WORKLOAD) {
        identity = node_canonical(context, metadata->workload);
        row[columns.count - 1] = pr_text(identity);
    }
    return identity;
}

static bool is_first_rewrite(const Publisher *publisher, const char *key)
{
    if (publisher->rewritten == NULL) {
        return false;
    }
    size_t known = pr_dict_count(publisher->rewritten);
    return pr_dict_add(publisher->rewritten, pr_text_of(key)) == known;
}

static bool put_dimension(Publisher *publisher, DimensionGroup group)
{
    Context *context = publisher->context;
    if (group == GROUP_WORKLOAD && publisher->staging->metadata.workload == NULL) {
        return true;
    }
    TableId table = dimension_table(group);
    PrValue *row = pr_allocate(publisher->warehouse->tables[table].count, sizeof *row);
    const char *digest = digest_text(context, describe_dimension(publisher, group, row));
    row[0] = pr_text(digest);
    bool ok = digest != NULL && stage_row(publisher, table, row);
    free(row);
    if (!ok) {
        return false;
    }
    publisher->dimension_keys[group] = digest;
    const char *key =
        pr_keep_format(context->source, "%s%s.parquet", table_folder(publisher->warehouse, table),
                       digest + strlen(DIGEST_PREFIX));
    return put_table(publisher, table, key, is_first_rewrite(publisher, key));
}

static bool put_lineage(const Publisher *publisher)
{
    const Manifest *manifest = publisher->manifest;
    const char *missing = manifest_missing(publisher->context, manifest,
                                           publisher->warehouse->contract.required_artifacts);
    /* perfreport checks no signature, so it calls nothing signed. */
    const PrValue row[] = {pr_int(publisher->receipt->finished_at),
                           pr_text(manifest_folder(publisher->warehouse, manifest)),
                           pr_int((int64_t)manifest->count),
                           pr_int(manifest_bytes(manifest)),
                           pr_int(missing == NULL),
                           pr_text(missing),
                           pr_int(false),
                           pr_text(tier_name(publisher->receipt->tier))};
    return stage_row(publisher, TABLE_LINEAGE, row) && put_run_table(publisher, TABLE_LINEAGE);
}

static bool is_demanded(const Metadata *metadata, const char *name)
{
    bool flag = false;
    return pr_parse_flag(pr_text_of(metadata_text(metadata, name)), &flag) && flag;
}

/* The classes of file that the run's own documents promise, and that it lacks. */
static const char *unmet_artifacts(const Publisher *publisher)
{
    const Metadata *metadata = &publisher->staging->metadata;
    Names promised = {0};
    for (PrText rest = pr_text_of(metadata_text(metadata, "promised_artifacts")); rest.size > 0;) {
        names_add(&promised, pr_intern(pr_text_trim(pr_text_cut(&rest, ','))));
    }
    if (is_demanded(metadata, "requires_profile") && !names_have(promised, "profiler_reports")) {
        names_add(&promised, "profiler_reports");
    }
    const char *unmet = manifest_missing(publisher->context, publisher->manifest, promised);
    free(promised.items);
    return unmet;
}

static const char *metadata_files(const Metadata *metadata)
{
    const char *paths[METADATA_DOCUMENTS];
    Names files = {.items = paths};
    for (size_t slot = 0; slot < METADATA_DOCUMENTS; slot++) {
        if (metadata->paths[slot] != NULL) {
            paths[files.count++] = metadata->paths[slot];
        }
    }
    return file_list(files);
}

static bool put_run_fact(const Publisher *publisher, bool serves, bool trains)
{
    static const char *const SEEN_TYPES[2][2] = {{NULL, "training"}, {"inference", "mixed"}};
    const Metadata *metadata = &publisher->staging->metadata;
    const char *type = metadata_text(metadata, "workload_type");
    const char *missing = manifest_missing(publisher->context, publisher->manifest,
                                           publisher->warehouse->contract.required_artifacts);
    int64_t trials = 0;
    bool has_trials =
        pr_parse_integer(pr_text_of(metadata_text(metadata, "required_trials")), &trials);
    const PrValue row[] = {pr_int(publisher->staging->started_at),
                           pr_int(publisher->receipt->finished_at),
                           pr_text(type != NULL ? type : SEEN_TYPES[serves][trains]),
                           pr_text(metadata_text(metadata, "purpose")),
                           pr_text(metadata_text(metadata, "cadence")),
                           pr_text(metadata_text(metadata, "scheduler_path")),
                           pr_text(metadata_text(metadata, "grade")),
                           pr_int(missing == NULL),
                           pr_text(missing),
                           pr_text(publisher->dimension_keys[GROUP_SOFTWARE]),
                           pr_text(publisher->dimension_keys[GROUP_HARDWARE]),
                           pr_text(publisher->dimension_keys[GROUP_CLUSTER]),
                           pr_text(metadata_files(metadata)),
                           pr_text(publisher->staging->missing_telemetry),
                           pr_int((int64_t)publisher->staging->discrepancies.absent.count),
                           pr_int(has_trials ? trials : PR_NULL_INT),
                           pr_text(unmet_artifacts(publisher)),
                           pr_int(is_demanded(metadata, "requires_signature"))};
    return stage_row(publisher, TABLE_RUN, row) && put_run_table(publisher, TABLE_RUN);
}

static const char *run_key_value(const Publisher *publisher, const char *name)
{
    if (same(name, "run_id")) {
        return publisher->manifest->run.id;
    }
    if (same(name, "artifact_manifest_digest")) {
        return publisher->manifest->run.digest;
    }
    return same(name, "workload_spec_digest") ? publisher->dimension_keys[GROUP_WORKLOAD]
                                              : metadata_text(&publisher->staging->metadata, name);
}

bool publish_run(const Warehouse *warehouse, Staging *staging, const Manifest *manifest,
                 PrDict *rewritten, Receipt *receipt)
{
    Publisher publisher = {staging,  warehouse, staging->context,
                           manifest, receipt,   .rewritten = rewritten};
    receipt->run = manifest->run;
    receipt->edition = TABLES_EDITION;
    receipt->finished_at = staging->finished_at;
    bool ok = receipt->finished_at != PR_NULL_INT ||
              raw_ingested_at(staging->warehouse, manifest->run.id, &receipt->finished_at);
    for (DimensionGroup group = 0; ok && group < GROUP_COUNT; group++) {
        ok = put_dimension(&publisher, group);
    }
    Names keys = warehouse->contract.run_keys;
    for (size_t i = 0; ok && i < keys.count; i++) {
        const char *value = run_key_value(&publisher, keys.items[i]);
        if (value != NULL) {
            names_add(&receipt->key_names, keys.items[i]);
            names_add(&receipt->key_values, value);
        }
    }
    bool has_rows[TABLE_COUNT] = {0};
    for (TableId table = TABLE_SERVING; ok && table <= TABLE_TELEMETRY; table++) {
        ok = put_measurements(&publisher, table, &has_rows[table]);
    }
    Receipt begun = *receipt;
    begun.files = begun.hexes = (Names){0};
    const char *key = receipt_key(warehouse, manifest->run.id);
    return ok && put_lineage(&publisher) && receipt_save(warehouse, key, &begun) &&
           put_run_fact(&publisher, has_rows[TABLE_SERVING], has_rows[TABLE_TRAINING]) &&
           receipt_save(warehouse, key, receipt);
}

bool publish_lineage(const Warehouse *warehouse, const Manifest *manifest, Receipt *receipt)
{
    Staging staging;
    Publisher publisher = {&staging, warehouse, warehouse->context, manifest, .receipt = receipt};
    receipt_forget_files(receipt);
    bool ok = staging_open(warehouse, &staging) && put_lineage(&publisher);
    staging_close(&staging);
    return ok;
}
