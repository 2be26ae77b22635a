#include "graph/union.h"

#include "base/error.h"
#include "base/memory.h"
#include "table/unit.h"
#include "table/value.h"

/* Where one of the union's columns is in one input. */
typedef struct Origin {
    size_t column; /* or PR_NOT_FOUND */
    PrType type;
    double factor;
} Origin;

struct Union {
    Schema schema;
    Origin *origins; /* [input][column] */
    PrValue *converted;
    const PrValue **columns;
    Batch result;
};

/* NaN if there is no conversion. A column without a unit is taken to have the other's. */
static double conversion(const char *from, const char *to)
{
    if (from == to || from == NULL || to == NULL) {
        return 1;
    }
    UnitMeaning source = unit_meaning(from);
    UnitMeaning target = unit_meaning(to);
    bool is_alike = source.family == target.family && source.family != UNIT_PLAIN;
    return is_alike ? source.in_base / target.in_base : (double)NAN;
}

static bool is_quantity(PrType type)
{
    return type == PR_INT || type == PR_REAL;
}

static bool merge_column(Schema *schema, const PrColumn *column, PrError *error)
{
    size_t index = schema_find(schema, column->name);
    if (index == PR_NOT_FOUND) {
        schema_add(schema, column);
        return true;
    }
    PrColumn *merged = &schema->columns[index];
    double factor = conversion(column->unit, merged->unit);
    if (merged->type != column->type && !(is_quantity(merged->type) && is_quantity(column->type))) {
        return error_set(error, "column '%s' is %s in one table and %s in another", column->name,
                         type_name(merged->type), type_name(column->type));
    }
    if (isnan(factor)) {
        return error_set(error, "column '%s' is in %s in one table and %s in another", column->name,
                         merged->unit, column->unit);
    }
    if (is_quantity(merged->type) && (merged->type != column->type || factor != 1)) {
        merged->type = PR_REAL;
    }
    merged->unit = merged->unit != NULL ? merged->unit : column->unit;
    return true;
}

static Origin find_origin(const Schema *input, const PrColumn *merged)
{
    size_t index = schema_find(input, merged->name);
    if (index == PR_NOT_FOUND) {
        return (Origin){.column = PR_NOT_FOUND};
    }
    const PrColumn *column = &input->columns[index];
    return (Origin){index, column->type, conversion(column->unit, merged->unit)};
}

Union *union_create(const Schema *const *inputs, size_t count, PrError *error)
{
    Union *merger = mem_allocate(1, sizeof *merger);
    for (size_t input = 0; input < count; input++) {
        for (size_t i = 0; i < inputs[input]->count; i++) {
            if (!merge_column(&merger->schema, &inputs[input]->columns[i], error)) {
                union_destroy(merger);
                return NULL;
            }
        }
    }
    size_t width = merger->schema.count;
    merger->origins = mem_allocate(count * width, sizeof(Origin));
    for (size_t i = 0; i < count * width; i++) {
        merger->origins[i] = find_origin(inputs[i / width], &merger->schema.columns[i % width]);
    }
    merger->converted = mem_allocate(width * BATCH_ROWS, sizeof(PrValue));
    merger->columns = mem_allocate(width, sizeof(PrValue *));
    return merger;
}

void union_destroy(Union *merger)
{
    if (merger == NULL) {
        return;
    }
    schema_release(&merger->schema);
    free(merger->origins);
    free(merger->converted);
    free(merger->columns);
    free(merger);
}

const Schema *union_schema(const Union *merger)
{
    return &merger->schema;
}

const Batch *union_adapt(Union *merger, size_t input, const Batch *batch)
{
    for (size_t i = 0; i < merger->schema.count; i++) {
        const Origin *origin = &merger->origins[input * merger->schema.count + i];
        PrType type = merger->schema.columns[i].type;
        if (origin->column == PR_NOT_FOUND) {
            merger->columns[i] = batch_nulls(type);
            continue;
        }
        const PrValue *values = batch->columns[origin->column];
        merger->columns[i] = values;
        if (type == PR_REAL && (origin->type != PR_REAL || origin->factor != 1)) {
            PrValue *converted = merger->converted + i * BATCH_ROWS;
            for (size_t row = 0; row < batch->rows; row++) {
                converted[row] = pr_real(value_number(origin->type, values[row]) * origin->factor);
            }
            merger->columns[i] = converted;
        }
    }
    merger->result = (Batch){merger->columns, batch->rows};
    return &merger->result;
}
