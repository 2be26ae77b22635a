#include "memory_errors.h"

/* Takes the GPU's next count, and returns by how much it grew; or NaN if that is unknown. */
static double take_error_count(const Member *member, ErrorCount next)
{
    MemoryErrors *errors = &member->gpu->memory_errors;
    if (errors->log != member->log && next.time < errors->latest.time) {
        return 0;
    }
    /* GPU 0 of one job need not be GPU 0 of the last on that node. */
    bool is_same_gpu =
        errors->log == member->log || member->gpu->uuid != NULL || member->log->job == NULL;
    double growth = is_same_gpu ? next.count - errors->latest.count : NAN;
    errors->latest = next;
    errors->log = member->log;
    return growth;
}

void memory_errors_add(const Block *block)
{
    const Span counted = counted_times(block);
    const PrValue *counts = block->columns[FIELD_ECC_UNCORRECTED];
    for (size_t i = 0; counts != NULL && i < block->row_count; i++) {
        Member *member = block->rows[i].member;
        MemoryErrors *errors = &member->gpu->memory_errors;
        ErrorCount next = {counts[i].real, block->columns[FIELD_TIME][i].integer};
        if (isnan(next.count)) {
            continue;
        }
        double growth = NAN;
        if (block->log->order == OLDEST_FIRST) {
            member->memory_errors = next;
            growth = take_error_count(member, next);
        } else if (is_among(counted, next.time)) {
            growth = fmax(next.count - errors->highest, errors->lowest - next.count);
            errors->lowest = fmin(errors->lowest, next.count);
            errors->highest = fmax(errors->highest, next.count);
        }
        if (is_among(counted, next.time) && !isnan(growth)) {
            errors->is_measured = true;
            errors->growth += fmax(growth, 0);
            span_add(&errors->span, growth > 0 && log_is_dated(block->log, block->options)
                                        ? next.time
                                        : PR_NULL_INT);
        }
    }
}

void memory_errors_recall(const Log *passed_over)
{
    for (size_t i = 0; i < passed_over->member_count; i++) {
        const Member *member = passed_over->members[i];
        if (!isnan(member->memory_errors.count)) {
            take_error_count(member, member->memory_errors);
        }
    }
}
