/* libavro's file writer takes no metadata and drops the schema's field ids, and Iceberg needs both.
 * So the file's header and its block are written as the records that Avro defines them to be. */
#include "lib/warehouse/iceberg/avro.h"

#include <avro.h>
#include <dlfcn.h>

#define MAGIC "Obj\x01"
#define SYNC_MARKER "perfreport-avro."
#define SYNC_FIELD "{\"name\":\"sync\",\"type\":{\"type\":\"fixed\",\"name\":\"sync\",\"size\":16}}"

static const char HEADER_SCHEMA[] =
    "{\"type\":\"record\",\"name\":\"header\",\"fields\":["
    "{\"name\":\"magic\",\"type\":{\"type\":\"fixed\",\"name\":\"magic\",\"size\":4}},"
    "{\"name\":\"meta\",\"type\":{\"type\":\"map\",\"values\":\"bytes\"}}," SYNC_FIELD "]}";
static const char BLOCK_SCHEMA[] =
    "{\"type\":\"record\",\"name\":\"block\",\"fields\":[{\"name\":\"count\",\"type\":\"long\"},"
    "{\"name\":\"records\",\"type\":\"bytes\"}," SYNC_FIELD "]}";

#define LIBAVRO_CALLS(X)         \
    X(schema_from_json_length)   \
    X(schema_decref)             \
    X(generic_class_from_schema) \
    X(generic_value_new)         \
    X(value_decref)              \
    X(value_sizeof)              \
    X(value_write)               \
    X(writer_memory)             \
    X(writer_free)               \
    X(strerror)

typedef struct Libavro {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a member. */
#define MEMBER(name) __typeof__(avro_##name) *name;
    LIBAVRO_CALLS(MEMBER)
} Libavro;

/* The library stays loaded until the process ends. */
static bool load(Context *context, Libavro *avro)
{
    void *library = dlopen("libavro.so.23", RTLD_NOW | RTLD_LOCAL);
    bool ok = library != NULL;
#define FIND(name) ok = ok && (*(void **)&avro->name = dlsym(library, "avro_" #name)) != NULL;
    LIBAVRO_CALLS(FIND)
    if (!ok) {
        pr_fail(context->error, "the iceberg backend needs libavro (libavro23): %s", dlerror());
    }
    return ok;
}

static bool open_value(const Libavro *avro, const char *schema_text, avro_value_t *value)
{
    avro_schema_t schema = NULL;
    if (avro->schema_from_json_length(schema_text, strlen(schema_text), &schema) != 0) {
        return false;
    }
    avro_value_iface_t *class = avro->generic_class_from_schema(schema);
    avro->schema_decref(schema);
    if (class == NULL) {
        return false;
    }
    bool ok = avro->generic_value_new(class, value) == 0;
    avro_value_iface_decref(class);
    return ok;
}

static bool append_value(const Libavro *avro, avro_value_t *value, PrBuffer *bytes)
{
    size_t size = 0;
    if (avro->value_sizeof(value, &size) != 0) {
        return false;
    }
    char *encoded = pr_allocate(size, 1);
    avro_writer_t writer = avro->writer_memory(encoded, (int64_t)size);
    bool ok = writer != NULL && avro->value_write(writer, value) == 0;
    avro->writer_free(writer);
    pr_append(bytes, (PrText){encoded, size});
    free(encoded);
    return ok;
}

/* Takes the record's fields from *next. */
static bool fill_record(avro_value_t *record, const PrValue **next) /* NOLINT(misc-no-recursion) */
{
    size_t count = 0;
    bool ok = avro_value_get_size(record, &count) == 0;
    for (size_t i = 0; ok && i < count; i++) {
        avro_value_t field;
        if (avro_value_get_by_index(record, i, &field, NULL) != 0) {
            return false;
        }
        avro_type_t type = avro_value_get_type(&field);
        if (type == AVRO_RECORD) {
            ok = fill_record(&field, next);
            continue;
        }
        PrValue value = *(*next)++;
        ok = (type == AVRO_STRING  ? avro_value_set_string(&field, value.text)
              : type == AVRO_INT32 ? avro_value_set_int(&field, (int32_t)value.integer)
                                   : avro_value_set_long(&field, value.integer)) == 0;
    }
    return ok;
}

static bool set_fixed(avro_value_t *record, const char *name, const char *text)
{
    avro_value_t field;
    return avro_value_get_by_name(record, name, &field, NULL) == 0 &&
           avro_value_set_fixed(&field, (void *)text, strlen(text)) == 0;
}

static bool add_metadata(avro_value_t *header, const char *name, const char *text)
{
    avro_value_t map;
    avro_value_t entry;
    return avro_value_get_by_name(header, "meta", &map, NULL) == 0 &&
           avro_value_add(&map, name, &entry, NULL, NULL) == 0 &&
           avro_value_set_bytes(&entry, (void *)text, strlen(text)) == 0;
}

static bool append_header(const Libavro *avro, const AvroFile *file, PrBuffer *bytes)
{
    avro_value_t header;
    if (!open_value(avro, HEADER_SCHEMA, &header)) {
        return false;
    }
    bool ok = set_fixed(&header, "magic", MAGIC) && set_fixed(&header, "sync", SYNC_MARKER) &&
              add_metadata(&header, "avro.schema", file->schema) &&
              add_metadata(&header, "avro.codec", "null");
    for (const char *const *pair = file->metadata; ok && pair[0] != NULL; pair += 2) {
        ok = add_metadata(&header, pair[0], pair[1]);
    }
    ok = ok && append_value(avro, &header, bytes);
    avro->value_decref(&header);
    return ok;
}

static bool append_records(const Libavro *avro, const AvroFile *file, PrBuffer *bytes)
{
    avro_value_t record;
    if (!open_value(avro, file->schema, &record)) {
        return false;
    }
    const PrValue *next = file->values;
    bool ok = true;
    for (size_t i = 0; ok && i < file->record_count; i++) {
        ok = fill_record(&record, &next) && append_value(avro, &record, bytes);
    }
    avro->value_decref(&record);
    return ok;
}

static bool append_block(const Libavro *avro, size_t count, PrBuffer records, PrBuffer *bytes)
{
    avro_value_t block;
    avro_value_t field;
    if (!open_value(avro, BLOCK_SCHEMA, &block)) {
        return false;
    }
    bool ok = avro_value_get_by_name(&block, "count", &field, NULL) == 0 &&
              avro_value_set_long(&field, (int64_t)count) == 0 &&
              avro_value_get_by_name(&block, "records", &field, NULL) == 0 &&
              avro_value_set_bytes(&field, records.data, records.size) == 0 &&
              set_fixed(&block, "sync", SYNC_MARKER) && append_value(avro, &block, bytes);
    avro->value_decref(&block);
    return ok;
}

bool avro_file_append(Context *context, const AvroFile *file, PrBuffer *bytes)
{
    Libavro avro;
    if (!load(context, &avro)) {
        return false;
    }
    PrBuffer records = {0};
    bool ok = append_header(&avro, file, bytes) && append_records(&avro, file, &records) &&
              (file->record_count == 0 || append_block(&avro, file->record_count, records, bytes));
    free(records.data);
    return ok || pr_fail(context->error, "cannot write Avro: %s", avro.strerror());
}
