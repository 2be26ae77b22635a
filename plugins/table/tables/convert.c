#include "table/tables/convert.h"

#include "lib/rows/rows.h"
#include "table/read/pass.h"

#include <stdlib.h>

enum { SLICE_ROWS = 1024, RECENT_TEXTS = 64 };

#define INTEGER_LIMIT 0x1p63

/* One column of a block, converted. */
typedef struct Converted {
    size_t target;   /* in the plan; PR_NOT_FOUND if the first pass did not see it */
    PrValue *values; /* one per cell */
    size_t capacity;
    Sighting misfits;
    size_t delivered;
} Converted;

typedef struct Workspace {
    Converted *columns;
    size_t capacity;
} Workspace;

typedef struct Converter {
    const FirstPass *found;
    const Plan *plan;
    Workspace *workers;
    Rows *rows;
    PrValue *slice; /* SLICE_ROWS values for each column of the plan */
    const PrValue **slice_columns;
    Sighting *misfits; /* per column of the plan */
    bool was_stopped;  /* by the host, which reports why */
} Converter;

static bool read_number(Reading *reading, PrText cell, char decimal_mark, PrValue *value)
{
    Quantity quantity;
    if (!shape_is_number(cell_quantity(&reading->rules, cell, &quantity))) {
        return false;
    }
    double number = decimal_mark == ',' ? quantity.with_comma : quantity.with_point;
    if (quantity.unit != NULL && quantity.unit != reading->unit) {
        if (reading->unit == NULL || !pr_units_convert(quantity.unit, reading->unit)) {
            return false;
        }
        number = pr_unit_convert(number, quantity.unit, reading->unit);
        quantity.integer = PR_NULL_INT;
    }
    if (reading->kind != KIND_INTEGER) {
        *value = pr_real(number);
        return !isnan(number);
    }
    if (quantity.integer == PR_NULL_INT && number == floor(number) &&
        fabs(number) < INTEGER_LIMIT) {
        quantity.integer = (int64_t)number;
    }
    *value = pr_int(quantity.integer);
    return quantity.integer != PR_NULL_INT;
}

/* Leaves *value null if it fails. */
static bool read_cell(Reading *reading, PrText cell, char decimal_mark, PrValue *value)
{
    const Settings *settings = reading->rules.settings;
    bool flag = false;
    switch (reading->kind) {
    case KIND_TIME:
        return pr_parse_time(cell, reading->rules.time_format, settings->zone, &value->integer) ||
               pr_parse_time(cell, NULL, settings->zone, &value->integer);
    case KIND_FLAG:
        if (!pr_parse_flag(cell, &flag)) {
            return false;
        }
        *value = pr_int(flag);
        return true;
    default:
        return read_number(reading, cell, decimal_mark, value);
    }
}

/* The host reads the usual cells of a column at once; what it leaves null is looked at singly. */
static void read_plain_cells(const Block *block, const Reading *reading, PrType type,
                             const BlockColumn *column, PrValue *values)
{
    const Settings *settings = block->settings;
    PrCells cells = {column->cells, 1, column->count};
    if (type == PR_TIME) {
        pr_parse_times(cells, reading->rules.time_format, settings->zone, values);
    } else if (type == PR_REAL && block->input->decimal_mark == '.') {
        pr_parse_numbers(cells, NULL, values);
    } else {
        for (size_t i = 0; i < cells.count; i++) {
            values[i] = pr_null(type);
            if (type == PR_INT) {
                pr_parse_integer(cells.first[i], &values[i].integer);
            }
        }
    }
}

static void convert_values(const Block *block, Reading reading, PrType type,
                           const BlockColumn *column, Converted *converted)
{
    const Settings *settings = block->settings;
    PrValue *values = converted->values;
    read_plain_cells(block, &reading, type, column, values);
    for (size_t i = 0; i < column->count; i++) {
        if (settings->missing_count == 0 && !pr_is_null(type, values[i])) {
            continue;
        }
        PrText cell = pr_text_trim(column->cells[i]);
        values[i] = pr_null(type);
        bool is_read = cell_is_empty(settings, cell) ||
                       read_cell(&reading, cell, block->input->decimal_mark, &values[i]) ||
                       cell_says_no_value(cell);
        if (!is_read && converted->misfits.count++ == 0) {
            converted->misfits.line = block->lines[column->rows[i]];
            converted->misfits.example = cell;
        }
    }
}

/* Interning takes a lock, and most columns of text repeat a few values. */
static void convert_texts(const Settings *settings, const BlockColumn *column, PrValue *values)
{
    PrText recent[RECENT_TEXTS] = {0};
    for (size_t i = 0; i < column->count; i++) {
        PrText cell = column->cells[i];
        if (cell_is_empty(settings, cell)) {
            values[i] = pr_text(NULL);
            continue;
        }
        const unsigned char *bytes = (const unsigned char *)cell.data;
        PrText *known =
            &recent[(cell.size * 7 + bytes[0] * 3U + bytes[cell.size - 1]) % RECENT_TEXTS];
        if (known->size != cell.size || memcmp(known->data, cell.data, cell.size) != 0) {
            *known = pr_text_of(pr_intern(cell));
        }
        values[i] = pr_text(known->data);
    }
}

static void join_date_and_clock(const Converter *converter, Block *block)
{
    size_t date = PR_NOT_FOUND;
    size_t clock = PR_NOT_FOUND;
    for (size_t i = 0; i < block_width(block); i++) {
        size_t target = first_pass_find(converter->found, block_name(block, i));
        date = target == converter->plan->date_column ? i : date;
        clock = target == converter->plan->clock_column ? i : clock;
    }
    block_join(block, date, clock);
}

static void convert_block(void *context, Block *block, size_t worker)
{
    Converter *converter = context;
    const Plan *plan = converter->plan;
    Workspace *mine = &converter->workers[worker];
    mine->columns =
        pr_array_reserve(mine->columns, &mine->capacity, block_width(block), sizeof(Converted));
    if (plan->date_column != PR_NOT_FOUND) {
        join_date_and_clock(converter, block);
    }
    for (size_t i = 0; i < block_width(block); i++) {
        const BlockColumn *column = &block->columns[i];
        Converted *converted = &mine->columns[i];
        converted->target = first_pass_find(converter->found, block_name(block, i));
        converted->misfits = (Sighting){0};
        converted->delivered = 0;
        converted->values = pr_array_reserve(converted->values, &converted->capacity, column->count,
                                             sizeof(PrValue));
        if (converted->target == PR_NOT_FOUND || column->count == 0) {
            continue;
        }
        PrType type = plan->columns[converted->target].type;
        if (type == PR_TEXT) {
            convert_texts(block->settings, column, converted->values);
        } else {
            convert_values(block, plan->readings[converted->target], type, column, converted);
        }
    }
}

static void fill_with_nulls(const Converter *converter, size_t target, size_t rows)
{
    PrValue null = pr_null(converter->plan->columns[target].type);
    PrValue *values = converter->slice + target * SLICE_ROWS;
    for (size_t row = 0; row < rows; row++) {
        values[row] = null;
    }
    converter->slice_columns[target] = values;
}

/* Points slice_columns at the block's rows from `first`, spreading out columns with holes. */
static void lay_out_slice(const Converter *converter, const Block *block, Converted *columns,
                          size_t first, size_t rows)
{
    memset(converter->slice_columns, 0, converter->plan->count * sizeof(PrValue *));
    for (size_t i = 0; i < block_width(block); i++) {
        const BlockColumn *column = &block->columns[i];
        Converted *converted = &columns[i];
        if (converted->target == PR_NOT_FOUND) {
            continue;
        }
        if (column->count == block->row_count) {
            converter->slice_columns[converted->target] = converted->values + first;
            continue;
        }
        fill_with_nulls(converter, converted->target, rows);
        PrValue *values = converter->slice + converted->target * SLICE_ROWS;
        for (size_t *next = &converted->delivered;
             *next < column->count && column->rows[*next] < first + rows; ++*next) {
            values[column->rows[*next] - first] = converted->values[*next];
        }
    }
    for (size_t target = 0; target < converter->plan->count; target++) {
        if (converter->slice_columns[target] == NULL) {
            fill_with_nulls(converter, target, rows);
        }
    }
}

static void collect_misfits(Converter *converter, const Block *block, const Converted *columns)
{
    const char *file = block->input->file->name;
    for (size_t i = 0; i < block_width(block); i++) {
        Sighting misfits = columns[i].misfits;
        if (columns[i].target == PR_NOT_FOUND) {
            pr_note(block->settings->source, PR_WARNING, file, 0,
                    "column '%s' appeared while the file was being read, and is left out",
                    block_name(block, i));
        } else if (misfits.count > 0) {
            misfits.file = file;
            misfits.line = block_line(block, misfits.line);
            misfits.example = example_of(misfits.example);
            sighting_add(&converter->misfits[columns[i].target], &misfits);
        }
    }
}

static bool deliver_block(void *context, const Block *block, size_t worker, PrError *error)
{
    (void)error;
    Converter *converter = context;
    Converted *columns = converter->workers[worker].columns;
    collect_misfits(converter, block, columns);
    for (size_t first = 0; first < block->row_count && !converter->was_stopped;
         first += SLICE_ROWS) {
        size_t rows = block->row_count - first < SLICE_ROWS ? block->row_count - first : SLICE_ROWS;
        lay_out_slice(converter, block, columns, first, rows);
        converter->was_stopped = !rows_add(converter->rows, converter->slice_columns, rows);
    }
    return !converter->was_stopped;
}

static void report_misfits(const Converter *converter)
{
    for (size_t i = 0; i < converter->plan->count; i++) {
        const Sighting *misfits = &converter->misfits[i];
        if (misfits->count > 0) {
            pr_note(converter->found->settings->source, PR_WARNING, misfits->file, misfits->line,
                    "'%s' is no %s, and counts as missing (%lld in column '%s')",
                    misfits->example.data, kind_name(converter->plan->readings[i].kind),
                    (long long)misfits->count, converter->plan->columns[i].name);
        }
    }
}

static void converter_release(Converter *converter, size_t worker_count)
{
    for (Workspace *worker = converter->workers; worker < converter->workers + worker_count;
         worker++) {
        for (size_t i = 0; i < worker->capacity; i++) {
            free(worker->columns[i].values);
        }
        free(worker->columns);
    }
    free(converter->workers);
    free(converter->slice);
    free(converter->slice_columns);
    free(converter->misfits);
}

bool convert_inputs(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                    PrError *error)
{
    const Settings *settings = found->settings;
    size_t worker_count = pr_worker_count();
    Converter converter = {
        .found = found,
        .plan = plan,
        .workers = pr_allocate(worker_count, sizeof(Workspace)),
        .rows = rows_open(settings->source, plan->columns, plan->traits, plan->count),
        .slice = pr_allocate(plan->count * SLICE_ROWS, sizeof(PrValue)),
        .slice_columns = pr_allocate(plan->count, sizeof(PrValue *)),
        .misfits = pr_allocate(plan->count, sizeof(Sighting)),
    };
    Pass pass = {
        .context = &converter, .work = convert_block, .deliver = deliver_block, .reports = true};
    bool ok = pass_run(settings, inputs, count, &pass, error) || converter.was_stopped;
    report_misfits(&converter);
    rows_close(converter.rows);
    converter_release(&converter, worker_count);
    return ok;
}
