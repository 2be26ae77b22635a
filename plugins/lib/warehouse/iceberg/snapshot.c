#include "lib/warehouse/iceberg/snapshot.h"

#include "lib/warehouse/iceberg/avro.h"

#include <inttypes.h>
#include <time.h>

#define DIGEST_PROPERTY "perfreport.digest"

/* Names and ids are those of the Iceberg specification. Optional fields are left out. */
static const unsigned char MANIFEST_SCHEMA[] = {
#include "plugins/lib/warehouse/iceberg/manifest.avsc.inc"
};
static const unsigned char MANIFEST_LIST_SCHEMA[] = {
#include "plugins/lib/warehouse/iceberg/manifest_list.avsc.inc"
};

static const char *const TYPE_NAMES[] = {[PR_REAL] = "double",
                                         [PR_INT] = "long",
                                         [PR_TIME] = "timestamp",
                                         [PR_BOOL] = "boolean",
                                         [PR_TEXT] = "string"};

enum { MANIFEST_FIELDS = 7, STATUS_ADDED = 1, CONTENT_DATA = 0, LAST_UNUSED_PARTITION_ID = 999 };

/* What the files of a version share. */
typedef struct Commit {
    const Snapshot *snapshot;
    Context *context;
    Columns columns;
    const char *digest;
    int64_t id;
    int64_t rows;
} Commit;

const char *iceberg_key(const Warehouse *warehouse, TableId table, const char *name)
{
    return pr_keep_format(warehouse->context->source, "iceberg/%s/%s", table_name(table), name);
}

int64_t snapshot_version_of(const char *key)
{
    const char *name = pr_path_name(key);
    int64_t version = 0;
    return name[0] == 'v' && pr_parse_integer((PrText){name + 1, strcspn(name + 1, ".-")}, &version)
               ? version
               : 0;
}

static const char *metadata_key(const Snapshot *snapshot, const char *ending)
{
    return iceberg_key(snapshot->warehouse, snapshot->table,
                       pr_keep_format(snapshot->warehouse->context->source,
                                      "metadata/v%" PRId64 "%s", snapshot->version, ending));
}

static const char *uri_of(const Snapshot *snapshot, const char *key)
{
    const Store *store = snapshot->warehouse->store;
    return pr_keep_format(store->context->source, "%s%s", store->folder != NULL ? "file://" : "",
                          store_place(store, key));
}

static const char *location_of(const Snapshot *snapshot)
{
    return without_final_slashes(
        snapshot->warehouse->context,
        uri_of(snapshot, iceberg_key(snapshot->warehouse, snapshot->table, "")));
}

static void put_schema(PrJsonWriter *json, Columns columns)
{
    pr_json_open(json, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(json, "type", "struct");
    pr_json_put_integer(json, "schema-id", 0);
    pr_json_open(json, "fields", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < columns.count; i++) {
        pr_json_open(json, NULL, '{', PR_JSON_ONE_LINE);
        pr_json_put_integer(json, "id", (int64_t)i + 1);
        pr_json_put_text(json, "name", columns.items[i].name);
        pr_json_put_flag(json, "required", false);
        pr_json_put_text(json, "type", TYPE_NAMES[columns.items[i].type]);
        pr_json_close(json, '}');
    }
    pr_json_close(json, ']');
    pr_json_close(json, '}');
}

static const char *schema_text(const Snapshot *snapshot)
{
    PrJsonWriter json = {.is_compact = true};
    put_schema(&json, snapshot->warehouse->tables[snapshot->table]);
    return pr_keep_buffer(snapshot->warehouse->context->source, &json.text);
}

/* The Parquet files have no field ids, so readers match their columns by name. */
static const char *name_mapping(const Commit *commit)
{
    PrJsonWriter json = {.is_compact = true};
    pr_json_open(&json, NULL, '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < commit->columns.count; i++) {
        pr_json_open(&json, NULL, '{', PR_JSON_ONE_LINE);
        pr_json_put_integer(&json, "field-id", (int64_t)i + 1);
        pr_json_open(&json, "names", '[', PR_JSON_ONE_LINE);
        pr_json_put_text(&json, NULL, commit->columns.items[i].name);
        pr_json_close(&json, ']');
        pr_json_close(&json, '}');
    }
    pr_json_close(&json, ']');
    return pr_keep_buffer(commit->context->source, &json.text);
}

/* Of the place and the columns, and then of the first `file_count` files. */
static const char *digest_of(const Snapshot *snapshot, size_t file_count)
{
    Context *context = snapshot->warehouse->context;
    PrBuffer text = {0};
    pr_append_format(&text, "%s\n%s\n", location_of(snapshot), schema_text(snapshot));
    for (size_t i = 0; i < file_count; i++) {
        pr_append_format(&text, "%s\n", snapshot->files[i].key);
    }
    const char *hex = hash_text(context, text.data);
    free(text.data);
    return hex;
}

bool snapshot_is_stored(const Snapshot *snapshot, bool *is_stored)
{
    const char *key = metadata_key(snapshot, ".metadata.json");
    const char *text = NULL;
    if (!store_get_text(snapshot->warehouse->store, key, &text)) {
        return false;
    }
    PrError ignored; /* a damaged version is followed by a whole one */
    PrJson *metadata = text != NULL ? pr_json_parse(pr_text_of(text), key, &ignored) : NULL;
    *is_stored = same(pr_json_text(pr_json_member(metadata, "properties"), DIGEST_PROPERTY),
                      digest_of(snapshot, snapshot->file_count));
    pr_json_release(metadata);
    return true;
}

/* Returns the file's address. */
static const char *store_avro(const Commit *commit, const char *kind, const AvroFile *file,
                              int64_t *size)
{
    const Snapshot *snapshot = commit->snapshot;
    Store *store = snapshot->warehouse->store;
    const char *key =
        metadata_key(snapshot, pr_keep_format(commit->context->source, "-%" PRId64 "-%s.avro",
                                              commit->id, kind));
    PrBuffer bytes = {0};
    bool ok = avro_file_append(commit->context, file, &bytes);
    Content content = content_of_bytes(commit->context, pr_buffer_text(&bytes));
    ok = ok && store->put(store, key, &content, NULL);
    *size = (int64_t)bytes.size;
    free(bytes.data);
    return ok ? uri_of(snapshot, key) : NULL;
}

static const char *store_manifest(const Commit *commit, int64_t *size)
{
    const Snapshot *snapshot = commit->snapshot;
    PrValue(*entries)[MANIFEST_FIELDS] = pr_allocate(snapshot->file_count, sizeof *entries);
    for (size_t i = 0; i < snapshot->file_count; i++) {
        const DataFile *file = &snapshot->files[i];
        const PrValue entry[MANIFEST_FIELDS] = {
            pr_int(STATUS_ADDED), pr_int(commit->id),
            pr_int(CONTENT_DATA), pr_text(uri_of(snapshot, file->key)),
            pr_text("PARQUET"),   pr_int(file->rows),
            pr_int(file->size)};
        memcpy(entries[i], entry, sizeof entry);
    }
    const char *const metadata[] = {"schema",
                                    schema_text(snapshot),
                                    "schema-id",
                                    "0",
                                    "partition-spec",
                                    "[]",
                                    "partition-spec-id",
                                    "0",
                                    "format-version",
                                    "2",
                                    "content",
                                    "data",
                                    NULL};
    AvroFile file = {(const char *)MANIFEST_SCHEMA, metadata, (const PrValue *)entries,
                     snapshot->file_count};
    const char *uri = store_avro(commit, "manifest", &file, size);
    free(entries);
    return uri;
}

static const char *store_manifest_list(const Commit *commit)
{
    const Snapshot *snapshot = commit->snapshot;
    int64_t size = 0;
    const char *manifest = store_manifest(commit, &size);
    if (manifest == NULL) {
        return NULL;
    }
    const PrValue none = pr_int(0);
    const PrValue entry[] = {pr_text(manifest),
                             pr_int(size),
                             none,
                             pr_int(CONTENT_DATA),
                             pr_int(snapshot->version),
                             pr_int(snapshot->version),
                             pr_int(commit->id),
                             pr_int((int64_t)snapshot->file_count),
                             none,
                             none,
                             pr_int(commit->rows),
                             none,
                             none};
    const char *const metadata[] = {"format-version", "2", NULL};
    return store_avro(commit, "list",
                      &(AvroFile){(const char *)MANIFEST_LIST_SCHEMA, metadata, entry, 1}, &size);
}

/* The table's one partition spec or sort order, which has no fields. */
static void put_only_choice(PrJsonWriter *json, const char *list, const char *id,
                            const char *default_id)
{
    pr_json_put_integer(json, default_id, 0);
    pr_json_open(json, list, '[', PR_JSON_ONE_LINE);
    pr_json_open(json, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_put_integer(json, id, 0);
    pr_json_open(json, "fields", '[', PR_JSON_ONE_LINE);
    pr_json_close(json, ']');
    pr_json_close(json, '}');
    pr_json_close(json, ']');
}

static void put_snapshot(PrJsonWriter *json, const Commit *commit, const char *list, int64_t now_ms)
{
    pr_json_put_integer(json, "current-snapshot-id", commit->id);
    pr_json_open(json, "snapshots", '[', PR_JSON_LINE_EACH);
    pr_json_open(json, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_integer(json, "snapshot-id", commit->id);
    pr_json_put_integer(json, "sequence-number", commit->snapshot->version);
    pr_json_put_integer(json, "timestamp-ms", now_ms);
    pr_json_put_text(json, "manifest-list", list);
    pr_json_put_integer(json, "schema-id", 0);
    pr_json_open(json, "summary", '{', PR_JSON_ONE_LINE);
    pr_json_put_text(json, "operation", "overwrite");
    pr_json_put_text(json, "total-records",
                     pr_keep_format(commit->context->source, "%" PRId64, commit->rows));
    pr_json_close(json, '}');
    pr_json_close(json, '}');
    pr_json_close(json, ']');
}

/* Field ids follow the columns' order, so other columns make it another table. */
static const char *table_uuid(const Commit *commit)
{
    const char *hex = digest_of(commit->snapshot, 0);
    return pr_keep_format(commit->context->source, "%.8s-%.4s-8%.3s-8%.3s-%.12s", hex, hex + 8,
                          hex + 12, hex + 15, hex + 18);
}

static const char *metadata_text(const Commit *commit, const char *list)
{
    int64_t now_ms = (int64_t)time(NULL) * (PR_SECOND / PR_MILLISECOND);
    PrJsonWriter json = {0};
    pr_json_open(&json, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_integer(&json, "format-version", 2);
    pr_json_put_text(&json, "table-uuid", table_uuid(commit));
    pr_json_put_text(&json, "location", location_of(commit->snapshot));
    pr_json_put_integer(&json, "last-sequence-number", commit->snapshot->version);
    pr_json_put_integer(&json, "last-updated-ms", now_ms);
    pr_json_put_integer(&json, "last-column-id", (int64_t)commit->columns.count);
    pr_json_put_integer(&json, "current-schema-id", 0);
    pr_json_open(&json, "schemas", '[', PR_JSON_LINE_EACH);
    put_schema(&json, commit->columns);
    pr_json_close(&json, ']');
    put_only_choice(&json, "partition-specs", "spec-id", "default-spec-id");
    pr_json_put_integer(&json, "last-partition-id", LAST_UNUSED_PARTITION_ID);
    put_only_choice(&json, "sort-orders", "order-id", "default-sort-order-id");
    pr_json_open(&json, "properties", '{', PR_JSON_LINE_EACH);
    pr_json_put_text(&json, "schema.name-mapping.default", name_mapping(commit));
    pr_json_put_text(&json, DIGEST_PROPERTY, commit->digest);
    pr_json_close(&json, '}');
    put_snapshot(&json, commit, list, now_ms);
    pr_json_close(&json, '}');
    return pr_keep_buffer(commit->context->source, &json.text);
}

bool snapshot_store(const Snapshot *snapshot)
{
    const Warehouse *warehouse = snapshot->warehouse;
    Commit commit = {snapshot, warehouse->context, warehouse->tables[snapshot->table],
                     .digest = digest_of(snapshot, snapshot->file_count)};
    /* Writers that race with the same files write the same bytes. */
    commit.id = strtoll(pr_keep_format(commit.context->source, "%.15s", commit.digest), NULL, 16) +
                snapshot->version;
    for (size_t i = 0; i < snapshot->file_count; i++) {
        commit.rows += snapshot->files[i].rows;
    }
    const char *list = store_manifest_list(&commit);
    bool taken = false;
    return list != NULL &&
           store_put_text(warehouse->store, metadata_key(snapshot, ".metadata.json"),
                          metadata_text(&commit, list), &taken);
}
