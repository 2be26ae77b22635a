#include "table/table.h"

#include "base/memory.h"

Table *table_create(const Schema *schema)
{
    Table *table = mem_allocate(1, sizeof *table);
    schema_add_all(&table->schema, schema);
    table->columns = mem_allocate(schema->count, sizeof(PrValue *));
    return table;
}

void table_destroy(Table *table)
{
    if (table == NULL) {
        return;
    }
    for (size_t i = 0; i < table->schema.count; i++) {
        free(table->columns[i]);
    }
    free(table->columns);
    schema_release(&table->schema);
    free(table);
}

static void make_room(Table *table, size_t extra)
{
    size_t needed = table->rows + extra;
    if (needed <= table->capacity) {
        return;
    }
    table->capacity = needed > 2 * table->capacity ? needed : 2 * table->capacity;
    for (size_t i = 0; i < table->schema.count; i++) {
        table->columns[i] = mem_resize(table->columns[i], table->capacity, sizeof(PrValue));
    }
}

void table_append(Table *table, const Batch *batch)
{
    make_room(table, batch->rows);
    for (size_t i = 0; batch->rows > 0 && i < table->schema.count; i++) {
        memcpy(table->columns[i] + table->rows, batch->columns[i], batch->rows * sizeof(PrValue));
    }
    table->rows += batch->rows;
}

void table_append_row(Table *table, const PrValue *row)
{
    make_room(table, 1);
    for (size_t i = 0; i < table->schema.count; i++) {
        table->columns[i][table->rows] = row[i];
    }
    table->rows++;
}

void table_clear(Table *table)
{
    table->rows = 0;
}

bool table_replay(const Table *table, Sink sink, PrError *error)
{
    const PrValue **columns = mem_allocate(table->schema.count, sizeof(PrValue *));
    bool ok = true;
    for (size_t start = 0; ok && start < table->rows; start += BATCH_ROWS) {
        for (size_t i = 0; i < table->schema.count; i++) {
            columns[i] = table->columns[i] + start;
        }
        size_t left = table->rows - start;
        Batch batch = {columns, left < BATCH_ROWS ? left : BATCH_ROWS};
        ok = sink.push(sink.context, &batch, error);
    }
    free(columns);
    return ok;
}

static bool push_to_table(void *table, const Batch *batch, PrError *error)
{
    (void)error;
    table_append(table, batch);
    return true;
}

Sink table_sink(Table *table)
{
    return (Sink){table, push_to_table};
}
