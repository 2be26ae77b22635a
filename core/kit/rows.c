#include <perfreport/kit.h>

#include <assert.h>

#define LARGEST_INTEGER 9e18

struct PrRow {
    const PrTableSpec *spec;
    PrTable *table;
    size_t next; /* the likeliest column to be put next */
    PrValue *values;
};

static void clear(PrRow *row)
{
    for (size_t i = 0; i < row->spec->column_count; i++) {
        row->values[i] = pr_null(row->spec->columns[i].type);
    }
    row->next = 0;
}

PrRow *pr_row_open(PrSource *source, const PrTableSpec *spec)
{
    PrRow *row = pr_arena_allocate(pr_arena(source), 1, sizeof *row);
    row->spec = spec;
    row->table = pr_table_open(source, spec->name, spec->columns, spec->column_count);
    row->values = pr_arena_allocate(pr_arena(source), spec->column_count, sizeof(PrValue));
    clear(row);
    return row;
}

static size_t find_column(PrRow *row, const char *name)
{
    size_t count = row->spec->column_count;
    for (size_t tried = 0;; tried++) {
        assert(tried < count && "the table declares no such column");
        size_t index = row->next;
        row->next = index + 1 < count ? index + 1 : 0;
        if (strcmp(row->spec->columns[index].name, name) == 0) {
            return index;
        }
    }
}

void pr_row_put(PrRow *row, const char *column, PrValue value)
{
    row->values[find_column(row, column)] = value;
}

void pr_row_number(PrRow *row, const char *column, double number)
{
    size_t index = find_column(row, column);
    if (row->spec->columns[index].type == PR_REAL) {
        row->values[index] = pr_real(number);
    } else {
        row->values[index] = pr_int(fabs(number) < LARGEST_INTEGER ? llround(number) : PR_NULL_INT);
    }
}

void pr_row_text(PrRow *row, const char *column, const char *text)
{
    pr_row_put(row, column, pr_text(text));
}

void pr_row_time(PrRow *row, const char *column, PrTime time)
{
    pr_row_put(row, column, pr_int(time));
}

bool pr_row_end(PrRow *row)
{
    bool wants_more = pr_add_row(row->table, row->values);
    clear(row);
    return wants_more;
}
