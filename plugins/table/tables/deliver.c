#include "table/tables/deliver.h"

#include "lib/rows/rows.h"
#include "table/tables/slices.h"

#include <limits.h>

typedef struct Outlet {
    Rows *rows;
    size_t width;
    const PrValue **columns;
} Outlet;

static bool is_repeat(const Input *input, size_t row)
{
    if (row < input->repeated_rows || (input->repeats_last_row && row + 1 >= input->row_count)) {
        return true;
    }
    return input->superseded != NULL && row < input->row_count &&
           (input->superseded[row / CHAR_BIT] >> row % CHAR_BIT & 1) != 0;
}

static bool add_run(Outlet *outlet, const Slice *slice, size_t start, size_t end)
{
    for (size_t i = 0; i < outlet->width; i++) {
        outlet->columns[i] = slice->columns[i] + start;
    }
    return start == end || rows_add(outlet->rows, outlet->columns, end - start);
}

/* Fails if the host has stopped, which reports why. */
static bool add_slice(void *context, const Slice *slice)
{
    const Input *input = slice->input;
    bool has_repeats =
        input->repeated_rows > 0 || input->repeats_last_row || input->superseded != NULL;
    size_t start = 0;
    for (size_t row = 0; has_repeats && row < slice->count; row++) {
        if (is_repeat(input, slice->first + row)) {
            if (!add_run(context, slice, start, row)) {
                return false;
            }
            start = row + 1;
        }
    }
    return add_run(context, slice, start, slice->count);
}

static void report_misfits(PrSource *source, const Plan *plan, const Misfits *misfits)
{
    for (size_t i = 0; i < plan->count; i++) {
        const Sighting *cells = &misfits[i].cells;
        if (cells->count > 0) {
            pr_note(source, misfits[i].is_current ? PR_WARNING : PR_INFO, cells->file, cells->line,
                    "'%s' is no %s, and counts as missing (%lld in column '%s'%s)",
                    cells->example.data, kind_name(plan->readings[i].kind), (long long)cells->count,
                    plan->columns[i].name, misfits[i].is_current ? "" : ", all outside the period");
        }
    }
}

bool deliver_rows(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                  PrError *error)
{
    PrSource *source = found->settings->source;
    Outlet outlet = {rows_open(source, plan->columns, plan->traits, plan->count), plan->count,
                     pr_allocate(plan->count, sizeof(PrValue *))};
    SliceTaker taker = {&outlet, add_slice, pr_allocate(plan->count, sizeof(Misfits))};
    bool ok = slices_walk(found, plan, inputs, count, &taker, error);
    report_misfits(source, plan, taker.misfits);
    rows_close(outlet.rows);
    free(outlet.columns);
    free(taker.misfits);
    return ok;
}
