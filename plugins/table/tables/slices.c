#include "table/tables/slices.h"

#include "table/read/pass.h"
#include "table/tables/convert.h"

/* One worker's block, converted. */
typedef struct Workspace {
    Input *input;
    size_t row_count;
    size_t width;
    Converted *columns;
    size_t column_capacity;
    bool *has_misfit; /* per row */
    size_t misfit_capacity;
    Packed packed;
    PrValue *lines; /* per row, counted within the block */
    size_t line_capacity;
} Workspace;

typedef struct Delivery {
    const FirstPass *found;
    const Plan *plan;
    Workspace *workers;
    const SliceTaker *taker;
    PrValue *slice; /* SLICE_ROWS values for each column of the plan */
    const PrValue **slice_columns;
    const Input *input; /* being delivered */
    size_t next_row;    /* of that input */
    bool was_stopped;
} Delivery;

static Conversion start_block(const Plan *plan, Workspace *mine, Input *input, size_t row_count,
                              size_t width)
{
    mine->input = input;
    mine->row_count = row_count;
    mine->width = width;
    mine->columns =
        pr_array_reserve(mine->columns, &mine->column_capacity, width, sizeof(Converted));
    mine->lines = pr_array_reserve(mine->lines, &mine->line_capacity, row_count, sizeof(PrValue));
    mine->has_misfit =
        pr_array_reserve(mine->has_misfit, &mine->misfit_capacity, row_count + 1, sizeof(bool));
    memset(mine->has_misfit, 0, row_count * sizeof(bool));
    for (size_t i = 0; i < width; i++) {
        mine->columns[i].misfits = (Sighting){0};
        mine->columns[i].delivered = 0;
    }
    return (Conversion){plan, input->decimal_mark, mine->has_misfit, row_count};
}

static void spread_out(Converted *column, size_t first, size_t rows, PrValue null, PrValue *values)
{
    const Unpacked *cells = &column->cells;
    for (size_t row = 0; row < rows; row++) {
        values[row] = null;
    }
    for (size_t *next = &column->delivered;
         *next < cells->count && (size_t)cells->rows[*next].integer < first + rows; ++*next) {
        size_t row = (size_t)cells->rows[*next].integer;
        if (row >= first) {
            values[row - first] = cells->values[*next];
        }
    }
}

/* Points slice_columns at the block's rows from `first`, spreading out columns with holes. */
static void lay_out_slice(const Delivery *delivery, Workspace *block, size_t first, size_t rows)
{
    const Plan *plan = delivery->plan;
    memset(delivery->slice_columns, 0, plan->count * sizeof(PrValue *));
    for (Converted *column = block->columns; column < block->columns + block->width; column++) {
        size_t target = column->target;
        if (target != PR_NOT_FOUND && column->cells.count == block->row_count) {
            delivery->slice_columns[target] = column->cells.values + first;
        } else if (target != PR_NOT_FOUND) {
            PrValue *values = delivery->slice + target * SLICE_ROWS;
            spread_out(column, first, rows, pr_null(plan->columns[target].type), values);
            delivery->slice_columns[target] = values;
        }
    }
    for (size_t target = 0; target < plan->count; target++) {
        if (delivery->slice_columns[target] == NULL) {
            PrValue *values = delivery->slice + target * SLICE_ROWS;
            spread_out(&(Converted){0}, first, rows, pr_null(plan->columns[target].type), values);
            delivery->slice_columns[target] = values;
        }
    }
}

static void collect_misfits(Delivery *delivery, const Workspace *block, int64_t first_line)
{
    for (const Converted *column = block->columns; column < block->columns + block->width;
         column++) {
        Sighting misfits = column->misfits;
        if (misfits.count > 0) {
            size_t row = converted_row(column, block->row_count, (size_t)misfits.line);
            misfits.file = block->input->file->name;
            misfits.line = first_line > 0 ? first_line + block->lines[row].integer : 0;
            sighting_add(&delivery->taker->misfits[column->target].cells, &misfits);
        }
    }
}

static bool is_outside_period(const Delivery *delivery, size_t row)
{
    const PrPeriod *period = pr_period(delivery->found->settings->source);
    for (size_t i = 0; period->is_set && i < delivery->plan->count; i++) {
        if (delivery->plan->columns[i].role == PR_ROLE_TIME) {
            PrTime time = delivery->slice_columns[i][row].integer;
            return time != PR_NULL_INT && (time < period->start || time >= period->end);
        }
    }
    return false;
}

/* For the slice that has been laid out. */
static void date_misfits(Delivery *delivery, const Workspace *block, size_t first, size_t rows)
{
    for (const Converted *column = block->columns; column < block->columns + block->width;
         column++) {
        size_t target = column->target;
        for (size_t row = 0; column->misfits.count > 0 && row < rows; row++) {
            delivery->taker->misfits[target].is_current |=
                block->has_misfit[first + row] &&
                pr_is_null(delivery->plan->columns[target].type,
                           delivery->slice_columns[target][row]) &&
                !is_outside_period(delivery, row);
        }
    }
}

static bool deliver_block(Delivery *delivery, Workspace *block, int64_t first_line)
{
    const SliceTaker *taker = delivery->taker;
    if (delivery->input != block->input) {
        delivery->input = block->input;
        delivery->next_row = 0;
    }
    if (taker->misfits != NULL) {
        collect_misfits(delivery, block, first_line);
    }
    size_t end = block->row_count;
    for (size_t first = 0; first < end && !delivery->was_stopped; first += SLICE_ROWS) {
        size_t rows = end - first < SLICE_ROWS ? end - first : SLICE_ROWS;
        lay_out_slice(delivery, block, first, rows);
        if (taker->misfits != NULL) {
            date_misfits(delivery, block, first, rows);
        }
        Slice slice = {block->input, delivery->next_row, rows, delivery->slice_columns};
        delivery->was_stopped = !taker->take(taker->context, &slice);
        delivery->next_row += rows;
    }
    return !delivery->was_stopped;
}

static bool convert_kept(void *context, size_t item, size_t worker, PrError *error)
{
    Delivery *delivery = context;
    const KeptBlock *kept = &delivery->found->kept[item];
    Workspace *mine = &delivery->workers[worker];
    Packed *packed = &mine->packed;
    packed->at = 0;
    if (!spool_read(&delivery->found->spool, kept->offset, packed_take(packed, kept->size),
                    kept->size, error)) {
        return false;
    }
    packed->at = 0;
    Conversion conversion =
        start_block(delivery->plan, mine, kept->input, kept->row_count, kept->width);
    const size_t *targets = packed_take(packed, kept->width * sizeof *targets);
    unpack_lines(packed, kept->row_count, mine->lines);
    for (size_t i = 0; i < kept->width; i++) {
        mine->columns[i].target = targets[i];
        unpack_column(packed, kept->row_count, &mine->columns[i].cells);
        convert_unpacked(&conversion, &mine->columns[i]);
    }
    return true;
}

static bool deliver_kept(void *context, size_t item, size_t worker, PrError *error)
{
    (void)error;
    Delivery *delivery = context;
    return deliver_block(delivery, &delivery->workers[worker],
                         delivery->found->kept[item].first_line);
}

static void convert_read_again(void *context, Block *block, size_t worker)
{
    Delivery *delivery = context;
    const Plan *plan = delivery->plan;
    Workspace *mine = &delivery->workers[worker];
    Conversion conversion =
        start_block(plan, mine, block->input, block->row_count, block_width(block));
    size_t date = PR_NOT_FOUND;
    size_t clock = PR_NOT_FOUND;
    for (size_t i = 0; i < mine->width; i++) {
        size_t target = first_pass_find(delivery->found, block_name(block, i));
        date = target != PR_NOT_FOUND && target == plan->date_column ? i : date;
        clock = target != PR_NOT_FOUND && target == plan->clock_column ? i : clock;
        mine->columns[i].target = target;
    }
    block_join(block, date, clock);
    for (size_t row = 0; row < block->row_count; row++) {
        mine->lines[row].integer = block->lines[row];
    }
    for (size_t i = 0; i < mine->width; i++) {
        if (mine->columns[i].target != PR_NOT_FOUND) {
            convert_cells(&conversion, &block->columns[i], &mine->columns[i]);
        }
    }
}

static bool deliver_read_again(void *context, const Block *block, size_t worker, PrError *error)
{
    (void)error;
    Delivery *delivery = context;
    Workspace *mine = &delivery->workers[worker];
    for (size_t i = 0; i < mine->width; i++) {
        if (mine->columns[i].target == PR_NOT_FOUND && delivery->taker->misfits != NULL) {
            pr_note(block->settings->source, PR_WARNING, block->input->file->name, 0,
                    "column '%s' appeared while the file was being read, and is left out",
                    block_name(block, i));
        }
    }
    return deliver_block(delivery, mine, block->first_line);
}

static bool form_will_do(Form form, PrType type)
{
    switch (form) {
    case FORM_INTEGERS:
        return type == PR_INT || type == PR_REAL || type == PR_TIME;
    case FORM_REALS:
        return type == PR_REAL;
    case FORM_TIMES:
        return type == PR_TIME;
    default:
        return true;
    }
}

static bool kept_will_do(const FirstPass *found, const Plan *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        for (Form form = FORM_WORDS; form <= FORM_TIMES; form++) {
            if (found->columns[i].has_form[form] && !form_will_do(form, plan->columns[i].type)) {
                return false;
            }
        }
    }
    return !found->spool.has_failed && !found->has_misread_marks &&
           plan->date_column == PR_NOT_FOUND;
}

static void workspace_release(Workspace *workspace)
{
    for (size_t i = 0; i < workspace->column_capacity; i++) {
        unpacked_release(&workspace->columns[i].cells);
    }
    free(workspace->columns);
    free(workspace->has_misfit);
    free(workspace->packed.bytes);
    free(workspace->lines);
}

bool slices_walk(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                 const SliceTaker *taker, PrError *error)
{
    const Settings *settings = found->settings;
    size_t worker_count = pr_worker_count();
    Delivery delivery = {
        .found = found,
        .plan = plan,
        .workers = pr_allocate(worker_count, sizeof(Workspace)),
        .taker = taker,
        .slice = pr_allocate(plan->count * SLICE_ROWS, sizeof(PrValue)),
        .slice_columns = pr_allocate(plan->count, sizeof(PrValue *)),
    };
    Pass again = {.context = &delivery, .work = convert_read_again, .deliver = deliver_read_again};
    bool ok = kept_will_do(found, plan)
                  ? pr_workers_run(found->kept_count, convert_kept, deliver_kept, &delivery, error)
                  : pass_run(settings, inputs, count, &again, error);
    for (size_t i = 0; i < worker_count; i++) {
        workspace_release(&delivery.workers[i]);
    }
    free(delivery.workers);
    free(delivery.slice);
    free(delivery.slice_columns);
    return ok || delivery.was_stopped;
}
