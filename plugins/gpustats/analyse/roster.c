#include "roster.h"

#include "gpu_names.h"

enum { MOST_GPUS = 200000, FEWEST_SWEEPS_IN_RUN = 3 };

/* A block's rows, as they are gone through. */
typedef struct Call {
    Cluster *cluster;
    Roll *roll;
    Block *block;
    int64_t first_line;
} Call;

static Member *find_member(const Call *call, const GpuId *id)
{
    Log *log = call->roll->log;
    Gpu *gpu = find_gpu(call->cluster, log, id);
    if (gpu->member == NULL || gpu->member->log != log) {
        PrArena *arena = pr_arena(call->cluster->options->source);
        gpu->member = pr_arena_allocate(arena, 1, sizeof(Member));
        *gpu->member = (Member){.id = *id,
                                .span = EMPTY_SPAN,
                                .memory_errors = {NAN, PR_NULL_INT},
                                .run_end = PR_NULL_INT,
                                .last_passed_over = PR_NULL_INT,
                                .log = log,
                                .gpu = gpu};
        log->members = pr_arena_append(arena, log->members, log->member_count, sizeof(Member *));
        log->members[log->member_count++] = gpu->member;
    }
    GpuId *known = &gpu->member->id;
    known->model = known->model != NULL ? known->model : id->model;
    known->is_partitioned |= id->is_partitioned;
    return gpu->member;
}

static bool starts_sweep(const Roll *roll, PrTime time)
{
    const Sweeps *sweeps = &roll->log->sweeps;
    PrTime step = llabs(time_between(roll->time, time));
    if (sweeps->at_headers) {
        return roll->has_header || step > SLOWEST_ROW ||
               (roll->place >= LARGEST_USUAL_SWEEP && roll->place >= sweeps->size);
    }
    return roll->place == sweeps->size || (sweeps->pause > 0 && step > sweeps->pause);
}

static void end_sweep(const Call *call, size_t row, PrTime time)
{
    const Options *options = call->cluster->options;
    Log *log = call->roll->log;
    bool is_counted =
        time == PR_NULL_INT || !log_is_dated(log, options) || is_in_period(options, time);
    if (call->roll->place != log->sweeps.size && is_counted && log->uneven_sweeps.count++ == 0) {
        int64_t line = call->first_line + call->block->rows[row].line;
        log->uneven_sweeps = (Sighting){1, PR_NULL_INT, log, line};
    }
    call->roll->place = 0;
}

static Member *member_by_place(const Call *call, size_t row, const Identity *identity)
{
    Roll *roll = call->roll;
    PrTime time = call->block->columns[FIELD_TIME][row].integer;
    if (roll->place > 0 && starts_sweep(roll, time)) {
        end_sweep(call, row, time);
    }
    roll->time = time;
    roll->has_header = false;
    roll->has_inferred = true;
    size_t place = roll->place++;
    Member *usual = roll->previous != NULL ? roll->previous->successor : NULL;
    if (usual != NULL && usual->id.field == NO_FIELD && usual->place == place &&
        usual->id.node == identity->id.node) {
        return usual;
    }
    GpuId placed = identity->id;
    placed.id = pr_intern_format("%zu", place);
    Member *member = find_member(call, &placed);
    member->place = place;
    return member;
}

/* A GPU that is lost no longer gives its id, but its row keeps its turn. */
static Member *member_without_id(const Call *call)
{
    const Member *previous = call->roll->previous;
    if (previous != NULL && previous->successor != NULL) {
        return previous->successor;
    }
    return find_member(call, &(GpuId){FIELD_INDEX, .id = pr_intern_string("unknown")});
}

/* nvidia-smi writes one header each time it is started. After many sweeps without one, that is a
 * new run, which may be given other GPUs than the last. */
static void take_header(const Call *call)
{
    Roll *roll = call->roll;
    const Log *log = roll->log;
    if (log->layout->tool == TOOL_NVIDIA_SMI &&
        roll->rows_since_header >= FEWEST_SWEEPS_IN_RUN * (int64_t)log->member_count) {
        PrTime pause = longest_pause(call->cluster->options, log->interval);
        PrTime end = roll->previous != NULL ? roll->previous->span.last : PR_NULL_INT;
        for (size_t i = 0; i < log->member_count; i++) {
            Member *member = log->members[i];
            if (time_between(member->span.last, end) <= pause) {
                member->run_end = member->span.last;
            }
        }
    }
    roll->rows_since_header = 0;
}

/* Without a clock, a GPU's samples are numbered, and timed by the `interval` option if given. */
static void number_sample(Block *block, size_t row)
{
    const Options *options = block->options;
    int64_t number = block->rows[row].member->gpu->sample_count++;
    PrTime since;
    if (block->log->clock != CLOCK_NONE || options->interval == 0) {
        block->columns[FIELD_SAMPLE][row].integer = number + 1;
    } else if (!__builtin_mul_overflow(number, options->interval, &since)) {
        PrTime start = options->start != PR_NULL_INT ? options->start : 0;
        block->columns[FIELD_TIME][row].integer = time_after(start, since);
    }
}

static void assign_rows(const Call *call, size_t start, size_t end)
{
    Block *block = call->block;
    Roll *roll = call->roll;
    bool numbers_samples = block->columns[FIELD_SAMPLE] != NULL || block->log->clock == CLOCK_NONE;
    Span span = block->span;
    for (size_t i = start; i < end; i++) {
        RowInfo *row = &block->rows[i];
        Identity *identity = row->identity != ID_MISSING ? &block->identities[row->identity] : NULL;
        if (identity == NULL) {
            row->member = member_without_id(call);
        } else if (identity->member != NULL) {
            row->member = identity->member;
        } else if (identity->id.field != NO_FIELD) {
            row->member = identity->member = find_member(call, &identity->id);
        } else {
            row->member = member_by_place(call, i, identity);
        }
        if (roll->previous != NULL) {
            roll->previous->successor = row->member;
        }
        roll->previous = row->member;
        if (numbers_samples) {
            number_sample(block, i);
        }
        span_add(&row->member->span, block->columns[FIELD_TIME][i].integer);
        span_add(&span, block->columns[FIELD_TIME][i].integer);
    }
    block->span = span;
    roll->rows_since_header += (int64_t)(end - start);
}

bool roster_assign(Cluster *cluster, Roll *roll, Block *block, int64_t first_line, PrError *error)
{
    const Call call = {cluster, roll, block, first_line};
    block->span = EMPTY_SPAN;
    size_t row = 0;
    for (size_t i = 0; i < block->event_count; i++) {
        const Event *event = &block->events[i];
        assign_rows(&call, row, event->row);
        row = event->row;
        roll->has_header |= event->kind == EVENT_HEADER || event->kind == EVENT_DATE;
        if (event->kind == EVENT_HEADER) {
            take_header(&call);
        }
    }
    assign_rows(&call, row, block->row_count);
    roll->log->rows += (int64_t)block->row_count;
    span_merge(&roll->log->span, block->span);
    return cluster->gpu_count <= MOST_GPUS ||
           pr_fail(error,
                   "%s: more GPUs than the limit of %d; if a column such as `index` "
                   "numbers the rows, rename it in `columns`",
                   block->log->file.name, MOST_GPUS);
}

void roster_end_log(Cluster *cluster, Log *log)
{
    for (size_t i = 0; i < log->member_count; i++) {
        Member *member = log->members[i];
        if (log->is_passed_over) {
            member->log = log;
            member->gpu = find_gpu(cluster, log, &member->id);
        }
        if (log_is_dated(log, cluster->options)) {
            Gpu *gpu = member->gpu;
            gpu->last_ending_log = member->span.last > gpu->span.last ? log : gpu->last_ending_log;
            span_merge(&gpu->span, member->span);
        }
    }
}
