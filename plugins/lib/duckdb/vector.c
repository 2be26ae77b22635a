#include "lib/duckdb/vector.h"

enum { DAYS_PER_MONTH = 30, SECONDS_PER_DAY = 86400, ROWS_PER_VALIDITY_WORD = 64 };

#define MICROSECOND INT64_C(1000)

typedef struct TypeMapping {
    duckdb_type from;
    PrType to;
    PrTime tick;
} TypeMapping;

static const TypeMapping MAPPINGS[] = {
    {DUCKDB_TYPE_BOOLEAN, PR_BOOL, 0},
    {DUCKDB_TYPE_TINYINT, PR_INT, 0},
    {DUCKDB_TYPE_SMALLINT, PR_INT, 0},
    {DUCKDB_TYPE_INTEGER, PR_INT, 0},
    {DUCKDB_TYPE_BIGINT, PR_INT, 0},
    {DUCKDB_TYPE_HUGEINT, PR_INT, 0},
    {DUCKDB_TYPE_UTINYINT, PR_INT, 0},
    {DUCKDB_TYPE_USMALLINT, PR_INT, 0},
    {DUCKDB_TYPE_UINTEGER, PR_INT, 0},
    {DUCKDB_TYPE_UBIGINT, PR_INT, 0},
    {DUCKDB_TYPE_FLOAT, PR_REAL, 0},
    {DUCKDB_TYPE_DOUBLE, PR_REAL, 0},
    {DUCKDB_TYPE_DECIMAL, PR_REAL, 0},
    {DUCKDB_TYPE_INTERVAL, PR_REAL, 0},
    {DUCKDB_TYPE_DATE, PR_TIME, PR_DAY},
    {DUCKDB_TYPE_TIMESTAMP_S, PR_TIME, PR_SECOND},
    {DUCKDB_TYPE_TIMESTAMP_MS, PR_TIME, PR_MILLISECOND},
    {DUCKDB_TYPE_TIMESTAMP, PR_TIME, MICROSECOND},
    {DUCKDB_TYPE_TIMESTAMP_TZ, PR_TIME, MICROSECOND},
    {DUCKDB_TYPE_TIMESTAMP_NS, PR_TIME, 1},
    {DUCKDB_TYPE_VARCHAR, PR_TEXT, 0},
};

VectorReader vector_reader(const Duck *duck, duckdb_result *result, size_t column)
{
    const DuckLibrary *library = &duck->library;
    duckdb_logical_type type = library->column_logical_type(result, column);
    VectorReader reader = {.storage = library->get_type_id(type)};
    reader.column.name = pr_intern(pr_text_of(library->column_name(result, column)));
    for (size_t i = 0; i < PR_COUNT(MAPPINGS); i++) {
        if (MAPPINGS[i].from == reader.storage) {
            reader.is_readable = true;
            reader.column.type = MAPPINGS[i].to;
            reader.tick = MAPPINGS[i].tick;
        }
    }
    if (reader.storage == DUCKDB_TYPE_INTERVAL) {
        reader.column.unit = "s";
    } else if (reader.storage == DUCKDB_TYPE_DECIMAL) {
        reader.storage = library->decimal_internal_type(type);
        reader.divisor = pow(10, library->decimal_scale(type));
    }
    library->destroy_logical_type(&type);
    return reader;
}

/* PR_NULL_INT if it is out of range. */
static int64_t integer_at(duckdb_type storage, const void *cells, size_t row)
{
    switch (storage) {
    case DUCKDB_TYPE_TINYINT:
        return ((const int8_t *)cells)[row];
    case DUCKDB_TYPE_SMALLINT:
        return ((const int16_t *)cells)[row];
    case DUCKDB_TYPE_INTEGER:
    case DUCKDB_TYPE_DATE:
        return ((const int32_t *)cells)[row];
    case DUCKDB_TYPE_BOOLEAN:
    case DUCKDB_TYPE_UTINYINT:
        return ((const uint8_t *)cells)[row];
    case DUCKDB_TYPE_USMALLINT:
        return ((const uint16_t *)cells)[row];
    case DUCKDB_TYPE_UINTEGER:
        return ((const uint32_t *)cells)[row];
    case DUCKDB_TYPE_UBIGINT: {
        uint64_t cell = ((const uint64_t *)cells)[row];
        return cell <= INT64_MAX ? (int64_t)cell : PR_NULL_INT;
    }
    case DUCKDB_TYPE_HUGEINT: {
        duckdb_hugeint cell = ((const duckdb_hugeint *)cells)[row];
        int64_t low = (int64_t)cell.lower;
        return cell.upper == (low < 0 ? -1 : 0) ? low : PR_NULL_INT;
    }
    default:
        return ((const int64_t *)cells)[row];
    }
}

static PrTime time_at(const VectorReader *reader, const void *cells, size_t row)
{
    int64_t ticks = integer_at(reader->storage, cells, row);
    PrTime time = 0;
    bool is_infinite = ticks == INT64_MAX || ticks == -INT64_MAX;
    return is_infinite || __builtin_mul_overflow(ticks, reader->tick, &time) ? PR_NULL_INT : time;
}

static double real_at(const VectorReader *reader, const void *cells, size_t row)
{
    switch (reader->storage) {
    case DUCKDB_TYPE_FLOAT:
        return ((const float *)cells)[row];
    case DUCKDB_TYPE_DOUBLE:
        return ((const double *)cells)[row];
    case DUCKDB_TYPE_INTERVAL: {
        duckdb_interval cell = ((const duckdb_interval *)cells)[row];
        double days = (double)cell.months * DAYS_PER_MONTH + cell.days;
        return days * SECONDS_PER_DAY + (double)cell.micros / 1e6;
    }
    case DUCKDB_TYPE_HUGEINT: {
        duckdb_hugeint cell = ((const duckdb_hugeint *)cells)[row];
        return (double)(((long double)cell.upper * 0x1p64L + cell.lower) / reader->divisor);
    }
    default:
        return (double)integer_at(reader->storage, cells, row) / reader->divisor;
    }
}

static PrText text_at(const void *cells, size_t row)
{
    const duckdb_string_t *cell = (const duckdb_string_t *)cells + row;
    size_t size = cell->value.inlined.length;
    bool is_inlined = size <= sizeof cell->value.inlined.inlined;
    return (PrText){is_inlined ? cell->value.inlined.inlined : cell->value.pointer.ptr, size};
}

/* Text mostly comes in runs, and comparing with the row above is cheaper than interning. */
static const char *intern_at(const void *cells, size_t row, const char *above)
{
    PrText text = text_at(cells, row);
    return above != NULL && pr_text_is(text, above) ? above : pr_intern(text);
}

void vector_read(const Duck *duck, VectorReader *reader, duckdb_vector vector, size_t rows,
                 PrValue *values)
{
    const void *cells = duck->library.vector_get_data(vector);
    const uint64_t *validity = duck->library.vector_get_validity(vector);
    PrType type = reader->column.type;
    for (size_t row = 0; row < rows; row++) {
        uint64_t bit = UINT64_C(1) << (row % ROWS_PER_VALIDITY_WORD);
        if (validity != NULL && (validity[row / ROWS_PER_VALIDITY_WORD] & bit) == 0) {
            values[row] = pr_null(type);
        } else if (type == PR_TEXT) {
            values[row].text = intern_at(cells, row, row > 0 ? values[row - 1].text : NULL);
        } else if (type == PR_REAL) {
            values[row].real = real_at(reader, cells, row);
        } else {
            values[row].integer = type == PR_TIME ? time_at(reader, cells, row)
                                                  : integer_at(reader->storage, cells, row);
            reader->unfit += values[row].integer == PR_NULL_INT;
        }
    }
}
