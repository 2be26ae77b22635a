#include "steady_runs.h"

/* The longest step that is usual for every GPU of the sweep at `first`. 0 unless that sweep has
 * each GPU once, with its newest sample, and no other job's log has them at that time. */
static PrTime longest_usual_step(const Block *block, size_t first, size_t size)
{
    PrTime longest = PR_HOUR;
    for (size_t row = first; row < first + size; row++) {
        const Member *member = block->rows[row].member;
        PrTime time = block->columns[FIELD_TIME][row].integer;
        if (member == NULL || time == PR_NULL_INT || member->track->latest.time != time ||
            member->track->newest != time || member->track->shared_until > time) {
            return 0;
        }
        for (size_t other = first; other < row; other++) {
            if (block->rows[other].member == member) {
                return 0;
            }
        }
        longest = member->track->longest_pause < longest ? member->track->longest_pause : longest;
    }
    return longest;
}

SteadyRun steady_run_at(const Block *block, size_t row)
{
    size_t size = block->log->member_count;
    if (size > LARGEST_SWEEP || row < size) {
        return (SteadyRun){row, row, size};
    }
    PrTime longest = longest_usual_step(block, row - size, size);
    const RowInfo *rows = block->rows;
    const PrValue *times = block->columns[FIELD_TIME];
    size_t end = row;
    for (; end < block->row_count; end++) {
        PrTime time = times[end].integer;
        PrTime before = times[end - size].integer;
        if (rows[end].member != rows[end - size].member || rows[end].fault != FAULT_NONE ||
            time <= before || (uint64_t)time - (uint64_t)before > (uint64_t)longest) {
            break;
        }
    }
    return (SteadyRun){row, end - (end - row) % size, size};
}
