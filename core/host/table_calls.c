#include "host/table_calls.h"

#include "base/intern.h"
#include "host/descriptor.h"
#include "host/findings_table.h"
#include "host/source.h"
#include "text/text.h"

struct PrTable {
    PrSource *source;
    const char *name;
    Table *held; /* rows added singly, until they make a batch */
    Sink sink;   /* all zeros if nothing takes the rows */
    size_t row_count;
    PrValue *row;
    const PrValue **columns;
};

static bool set_fault(PrSource *source, const PrError *error)
{
    if (!source->has_fault) {
        source->has_fault = true;
        source->fault = *error;
    }
    return false;
}

static PrTable *find_open(const PrSource *source, const char *name)
{
    for (size_t i = 0; i < source->table_count; i++) {
        if (text_equal(source->tables[i]->name, name)) {
            return source->tables[i];
        }
    }
    return NULL;
}

static bool make_schema(const PrSource *source, const char *name, const PrColumn *columns,
                        size_t count, Schema *schema, PrError *error)
{
    const PrPlugin *descriptor = source->setup->plugin->descriptor;
    const PrTableSpec *spec = descriptor_find_table(descriptor, name);
    if (spec == NULL) {
        return error_set(error, "its descriptor does not declare it");
    }
    if (find_open(source, name) != NULL) {
        return error_set(error, "it is open already");
    }
    if (columns == NULL) {
        columns = spec->columns;
        count = spec->column_count;
    }
    if (columns == NULL) {
        return error_set(error, "it has no columns");
    }
    if (!columns_validate(columns, count, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        schema_add(schema, &columns[i]);
    }
    return true;
}

static PrTable *open_table(PrSource *source, const char *name, const PrColumn *columns,
                           size_t count)
{
    source_await_turn(source->setup);
    name = intern(pr_text_of(name));
    Schema schema = {0};
    PrError error;
    if (!make_schema(source, name, columns, count, &schema, &error)) {
        error_set(&error, "the plugin %s cannot open the table '%s': %s",
                  source->setup->plugin->name, name, error.message);
        set_fault(source, &error);
    }
    PrTable *table = mem_allocate(1, sizeof *table);
    *table = (PrTable){.source = source,
                       .name = name,
                       .held = table_create(&schema),
                       .row = mem_allocate(schema.count, sizeof(PrValue)),
                       .columns = mem_allocate(schema.count, sizeof(PrValue *))};
    suspects_add_schema(&source->suspects, &schema);
    schema_release(&schema);
    source->tables = mem_append(source->tables, source->table_count, sizeof(PrTable *));
    source->tables[source->table_count++] = table;

    const Listener *listener = &source->setup->listener;
    if (!source->has_fault && listener->open != NULL &&
        !listener->open(listener->context, name, &table->held->schema, &table->sink, &error)) {
        set_fault(source, &error);
    }
    return table;
}

static bool is_wanted(const PrSource *source, const char *name)
{
    const Listener *listener = &source->setup->listener;
    return name != NULL && listener->wants != NULL && listener->wants(listener->context, name);
}

static PrDemand demand(const PrSource *source, const char *name)
{
    const Listener *listener = &source->setup->listener;
    if (!is_wanted(source, name)) {
        return PR_DEMAND_NONE;
    }
    return listener->demand != NULL ? listener->demand(listener->context, name)
                                    : PR_DEMAND_ALL_TIME;
}

static void count_rows(PrSource *source, const PrRowCount *count)
{
    if (source->depth == 0) {
        record_add_rows(source->record, count);
    }
}

static bool flush(PrTable *table)
{
    PrError error;
    bool ok = !table->source->has_fault;
    suspects_add_rows(&table->source->suspects, &table->held->schema,
                      (const PrValue *const *)table->held->columns, table->held->rows);
    if (ok && table->sink.push != NULL && !table_replay(table->held, table->sink, &error)) {
        ok = set_fault(table->source, &error);
    }
    table_clear(table->held);
    return ok;
}

static bool add_row(PrTable *table, const PrValue *row)
{
    if (table->source->has_fault) {
        return false;
    }
    const Schema *schema = &table->held->schema;
    for (size_t i = 0; i < schema->count; i++) {
        table->row[i] = row[i];
        if (schema->columns[i].type == PR_TEXT) {
            table->row[i] = pr_text(intern_string(row[i].text));
        } else if (schema->columns[i].type == PR_BOOL && row[i].integer != PR_NULL_INT) {
            table->row[i] = pr_int(row[i].integer != 0);
        }
    }
    table_append_row(table->held, table->row);
    table->row_count++;
    return table->held->rows < BATCH_ROWS || flush(table);
}

static bool add_batch(PrTable *table, const PrValue *const *values, size_t row_count)
{
    if (!flush(table)) {
        return false;
    }
    const Schema *schema = &table->held->schema;
    table->row_count += row_count;
    suspects_add_rows(&table->source->suspects, schema, values, row_count);
    for (size_t start = 0; table->sink.push != NULL && start < row_count; start += BATCH_ROWS) {
        for (size_t i = 0; i < schema->count; i++) {
            table->columns[i] =
                values[i] != NULL ? values[i] + start : batch_nulls(schema->columns[i].type);
        }
        size_t left = row_count - start;
        Batch batch = {table->columns, left < BATCH_ROWS ? left : BATCH_ROWS};
        PrError error;
        if (!table->sink.push(table->sink.context, &batch, &error)) {
            return set_fault(table->source, &error);
        }
    }
    return true;
}

size_t tables_add_finding(PrSource *source, const Finding *finding)
{
    PrTable *table = find_open(source, FINDINGS_TABLE.name);
    if (table == NULL) {
        table = open_table(source, FINDINGS_TABLE.name, FINDINGS_TABLE.columns,
                           FINDINGS_TABLE.column_count);
    }
    finding_to_row(finding, &table->held->schema, table->row);
    size_t row = table->row_count;
    add_row(table, table->row);
    return row;
}

void tables_flush(PrSource *source)
{
    for (size_t i = 0; i < source->table_count; i++) {
        flush(source->tables[i]);
    }
}

void tables_release(PrSource *source)
{
    for (size_t i = 0; i < source->table_count; i++) {
        PrTable *table = source->tables[i];
        table_destroy(table->held);
        free(table->row);
        free(table->columns);
        free(table);
    }
    free(source->tables);
}

const PrTableApi table_api = {
    .open = open_table,
    .is_wanted = is_wanted,
    .add_row = add_row,
    .add_batch = add_batch,
    .demand = demand,
    .count_rows = count_rows,
};
