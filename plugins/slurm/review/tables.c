#include "slurm/review/tables.h"

#include "slurm/review/groups.h"
#include "slurm/review/unattributed.h"

enum { MOST_NODES_NAMED = 3 };

/* The unit of these columns becomes the source's currency. */
static const char MONEY[] = "money";

#define USE_COLUMNS                                                                    \
    {"gpu_hours", PR_REAL, .label = "GPU-hours"},                                      \
        {"idle_gpu_hours", PR_REAL, "Idle GPU-hours", .better = PR_BETTER_LOWER},      \
        {"idle_share", PR_REAL, "Idle", "ratio", .better = PR_BETTER_LOWER},           \
        {"utilization_mean", PR_REAL, "GPU use", "%", .better = PR_BETTER_HIGHER},     \
        {"measured_gpu_hours", PR_REAL, .label = "Measured GPU-hours"},                \
        {"mean_only_gpu_hours", PR_REAL, .label = "GPU-hours with only a mean"},       \
        {"cost", PR_REAL, "Cost", .unit = MONEY},                                      \
        {"idle_cost", PR_REAL, "Cost of idle GPUs", MONEY, .better = PR_BETTER_LOWER}, \
    {                                                                                  \
        "cpu_hours", PR_REAL, .label = "CPU-hours"                                     \
    }

#define EFFICIENCY_COLUMNS                                                                  \
    {"cpu_efficiency", PR_REAL, "CPU used", "ratio", .better = PR_BETTER_HIGHER},           \
        {"memory_efficiency", PR_REAL, "Memory used", "ratio", .better = PR_BETTER_HIGHER}, \
    {                                                                                       \
        "time_efficiency", PR_REAL, "Time used", "ratio", .better = PR_BETTER_HIGHER        \
    }

#define OWNER_COLUMNS                                                                             \
    {"job", PR_TEXT, "Job", .role = PR_ROLE_KEY}, {"user", PR_TEXT, "User", .role = PR_ROLE_KEY}, \
        {"account", PR_TEXT, "Account", .role = PR_ROLE_KEY},                                     \
    {                                                                                             \
        "partition", PR_TEXT, "Partition", .role = PR_ROLE_KEY                                    \
    }

#define SUMMARY_COLUMNS(kind, label)                                                              \
    {kind, PR_TEXT, label, .role = PR_ROLE_KEY}, {"jobs", PR_INT, "Jobs", .role = PR_ROLE_VALUE}, \
        {"failed", PR_INT, "Failed", .better = PR_BETTER_LOWER},                                  \
        {"wait_median", PR_REAL, "Median wait", "s", .better = PR_BETTER_LOWER}, USE_COLUMNS,     \
        EFFICIENCY_COLUMNS

static const PrColumn JOB_COLUMNS[] = {
    OWNER_COLUMNS,
    COURSE_COLUMNS,
    {"runs", PR_INT, .label = "Runs"},
    {"node", PR_TEXT, .label = "Node"},
    {"nodes", PR_INT, .label = "Nodes"},
    {"cpus", PR_INT, .label = "CPUs"},
    {"gpus", PR_INT, .label = "GPUs"},
    {"busy_gpus", PR_INT, .label = "Busy GPUs"},
    {"memory", PR_REAL, "Memory", .unit = "B"},
    {"memory_peak", PR_REAL, "Peak memory", .unit = "B"},
    {"energy", PR_REAL, "Energy", .unit = "J"},
    USE_COLUMNS,
    EFFICIENCY_COLUMNS,
};
static const PrColumn USER_COLUMNS[] = {SUMMARY_COLUMNS("user", "User")};
static const PrColumn ACCOUNT_COLUMNS[] = {SUMMARY_COLUMNS("account", "Account")};
static const PrColumn PARTITION_COLUMNS[] = {SUMMARY_COLUMNS("partition", "Partition")};
static const PrColumn NODE_COLUMNS[] = {SUMMARY_COLUMNS("node", "Node")};
static const PrColumn DAY_COLUMNS[] = {
    {"time", PR_TIME, "Time", .role = PR_ROLE_TIME},
    OWNER_COLUMNS,
    USE_COLUMNS,
    {"wait", PR_REAL, "Wait", "s", .better = PR_BETTER_LOWER},
};

enum { TABLE_OF_FIRST_KIND = 1, TABLE_DAYS = 6, TABLE_UNATTRIBUTED };

const PrTableSpec SLURM_TABLES[] = {
    {"runs", "A row for each run of a job; one that was requeued has several", RUN_COLUMNS,
     RUN_COLUMN_COUNT, .bulk = true},
    [TABLE_OF_FIRST_KIND] = {"jobs", "A row for each job of the period, with its hours in it",
                             JOB_COLUMNS, .column_count = PR_COUNT(JOB_COLUMNS)},
    {"users", "The period's sums for each user", USER_COLUMNS,
     .column_count = PR_COUNT(USER_COLUMNS)},
    {"accounts", "The same for each account", ACCOUNT_COLUMNS,
     .column_count = PR_COUNT(ACCOUNT_COLUMNS)},
    {"partitions", "The same for each partition", PARTITION_COLUMNS,
     .column_count = PR_COUNT(PARTITION_COLUMNS)},
    {"nodes", "The same for each node", NODE_COLUMNS, .column_count = PR_COUNT(NODE_COLUMNS)},
    [TABLE_DAYS] = {"days", "A row for each day of each job, with its hours on that day",
                    DAY_COLUMNS, PR_COUNT(DAY_COLUMNS), .bulk = true},
    [TABLE_UNATTRIBUTED] = {"unattributed", "GPU-hours in the period's logs that are no job's",
                            UNATTRIBUTED_COLUMNS, .column_count = UNATTRIBUTED_COLUMN_COUNT},
    {0},
};

static bool has_only_means(const Ledger *ledger)
{
    size_t i = 0;
    while (i < ledger->count && ledger->bookings[i].now.mean_only == 0) {
        i++;
    }
    return i < ledger->count;
}

/* Where Jobstats leaves idle hours untold, the headings say that there may have been more. */
static PrRow *open_table(const Ledger *ledger, const PrTableSpec *declared)
{
    PrArena *arena = pr_arena(ledger->source);
    PrTableSpec *spec = pr_arena_allocate(arena, 1, sizeof *spec);
    PrColumn *columns = pr_arena_allocate(arena, declared->column_count, sizeof *columns);
    bool may_be_more_idle = has_only_means(ledger);
    for (size_t i = 0; i < declared->column_count; i++) {
        columns[i] = declared->columns[i];
        columns[i].unit = columns[i].unit == MONEY ? ledger->currency : columns[i].unit;
        if (may_be_more_idle && pr_text_starts(pr_text_of(columns[i].name), "idle_")) {
            columns[i].label = pr_intern_format("%s (at least)", columns[i].label);
        }
    }
    *spec = *declared;
    spec->columns = columns;
    return pr_row_open(ledger->source, spec);
}

static void put_use(PrRow *row, const Ledger *ledger, const Use *use)
{
    double held = use->knows_gpus ? use->gpu_hours : NAN;
    pr_row_number(row, "gpu_hours", held);
    pr_row_number(row, "idle_gpu_hours", use_idle(use));
    pr_row_number(row, "idle_share", use_idle_share(use));
    pr_row_number(row, "utilization_mean", use_utilization(use));
    pr_row_number(row, "measured_gpu_hours", use->measured);
    pr_row_number(row, "mean_only_gpu_hours", use->mean_only);
    pr_row_number(row, "cost", held * ledger->price);
    pr_row_number(row, "idle_cost", use_idle(use) * ledger->price);
    pr_row_number(row, "cpu_hours", use->knows_cpus ? use->cpu_hours : NAN);
}

static void put_owners(PrRow *row, const Run *run)
{
    pr_row_text(row, "job", run->job);
    pr_row_text(row, "user", run->user);
    pr_row_text(row, "account", run->account);
    pr_row_text(row, "partition", run->partition);
}

/* A run that has not started comes after those that have. */
static bool starts_later(const Run *a, const Run *b)
{
    return (uint64_t)a->start >= (uint64_t)b->start;
}

/* A job was submitted and started when its first run was, and is otherwise as its last. */
static void put_job(PrRow *row, const Group *job)
{
    const Booking *first = job->bookings[0];
    const Booking *last = first;
    const Booking *held = first; /* the last that ran */
    double elapsed = first->run.elapsed;
    for (size_t i = 1; i < job->count; i++) {
        const Booking *booking = job->bookings[i];
        first = starts_later(&booking->run, &first->run) ? first : booking;
        last = starts_later(&booking->run, &last->run) ? booking : last;
        held = booking->run.start >= held->run.start ? booking : held;
        elapsed += booking->run.elapsed;
    }
    put_owners(row, &last->run);
    pr_row_text(row, "name", last->run.name);
    pr_row_text(row, "state", last->run.state);
    pr_row_text(row, "exit_code", last->run.exit_code);
    pr_row_time(row, "submit", first->run.submit);
    pr_row_time(row, "start", first->run.start);
    pr_row_time(row, "end", last->run.end);
    pr_row_number(row, "wait", first->run.wait);
    pr_row_number(row, "elapsed", elapsed);
    pr_row_number(row, "time_limit", last->run.time_limit);
    pr_row_number(row, "runs", (double)job->count);
    pr_row_text(row, "node",
                held->node_count > 0 ? pr_listed(held->nodes, held->node_count, MOST_NODES_NAMED)
                                     : NULL);
    pr_row_number(row, "nodes", held->run.nodes);
    pr_row_number(row, "cpus", held->run.cpus);
    pr_row_number(row, "gpus", held->run.gpus);
    pr_row_number(row, "busy_gpus", held->busy_gpus);
    pr_row_number(row, "memory", held->run.memory);
    pr_row_number(row, "memory_peak", held->run.memory_peak);
    pr_row_number(row, "energy", held->run.energy);
}

static void write_groups(const Ledger *ledger, Kind kind)
{
    PrRow *row = open_table(ledger, &SLURM_TABLES[TABLE_OF_FIRST_KIND + kind]);
    Groups groups = groups_by(ledger, kind);
    for (size_t i = 0; i < groups.count; i++) {
        const Group *group = &groups.items[i];
        const Tally *tally = &group->tally;
        if (kind == KIND_JOB) {
            put_job(row, group);
        } else {
            pr_row_text(row, kind_name(kind), group->name);
            pr_row_number(row, "jobs", (double)tally->jobs);
            pr_row_number(row, "failed", (double)tally->failed);
            pr_row_number(row, "wait_median", group_median_wait(ledger, group));
        }
        put_use(row, ledger, &tally->use);
        pr_row_number(row, "cpu_efficiency", efficiency_ratio(tally->cpu));
        pr_row_number(row, "memory_efficiency", efficiency_ratio(tally->memory));
        pr_row_number(row, "time_efficiency", efficiency_ratio(tally->time));
        pr_row_end(row);
    }
}

static void write_days(const Ledger *ledger)
{
    PrRow *row = open_table(ledger, &SLURM_TABLES[TABLE_DAYS]);
    for (size_t b = 0; b < ledger->count; b++) {
        const Booking *booking = &ledger->bookings[b];
        bool has_started = booking->run.elapsed > 0 || !isnan(booking->run.wait);
        for (size_t i = 0; has_started && i < booking->stretch_count; i++) {
            const Use *use = &booking->stretches[i].use;
            pr_row_time(row, "time", booking->stretches[i].start);
            put_owners(row, &booking->run);
            put_use(row, ledger, use);
            pr_row_number(row, "wait", i == 0 ? booking->run.wait : NAN);
            pr_row_end(row);
        }
    }
}

void tables_write(const Ledger *ledger)
{
    for (Kind kind = KIND_JOB; kind <= KIND_NODE; kind++) {
        if (pr_table_is_wanted(ledger->source, SLURM_TABLES[TABLE_OF_FIRST_KIND + kind].name)) {
            write_groups(ledger, kind);
        }
    }
    if (pr_table_is_wanted(ledger->source, SLURM_TABLES[TABLE_DAYS].name)) {
        write_days(ledger);
    }
    unattributed_write(ledger, &SLURM_TABLES[TABLE_UNATTRIBUTED]);
}
