#include "slurm/run.h"

const PrColumn RUN_COLUMNS[RUN_COLUMN_COUNT] = {
    {"time", PR_TIME, "Time", .role = PR_ROLE_TIME},
    {"job", PR_TEXT, "Job", .role = PR_ROLE_KEY},
    {"raw_id", PR_TEXT, .label = "Raw ID"},
    {"cluster", PR_TEXT, .label = "Cluster"},
    {"user", PR_TEXT, "User", .role = PR_ROLE_KEY},
    {"account", PR_TEXT, "Account", .role = PR_ROLE_KEY},
    {"partition", PR_TEXT, "Partition", .role = PR_ROLE_KEY},
    COURSE_COLUMNS,
    {"nodes", PR_REAL, .label = "Nodes"},
    {"cpus", PR_REAL, .label = "CPUs"},
    {"gpus", PR_REAL, .label = "GPUs"},
    {"cpu_time", PR_REAL, "CPU time", .unit = "s"},
    {"memory", PR_REAL, "Memory", .unit = "B"},
    {"memory_peak", PR_REAL, "Peak memory", .unit = "B"},
    {"energy", PR_REAL, "Energy", .unit = "J"},
    {"utilization", PR_REAL, "GPU use", "%", .better = PR_BETTER_HIGHER},
    {"gpu_means", PR_TEXT, .label = "Mean use of each GPU"},
};

typedef union RunRow {
    Run run;
    PrValue values[RUN_COLUMN_COUNT];
} RunRow;

_Static_assert(sizeof(const char *) == sizeof(PrValue), "each member of a Run fills one cell");

Run run_unknown(void)
{
    RunRow row;
    for (size_t i = 0; i < RUN_COLUMN_COUNT; i++) {
        row.values[i] = pr_null(RUN_COLUMNS[i].type);
    }
    return row.run;
}

Run run_from_row(const PrRows *rows, size_t row)
{
    RunRow copy;
    for (size_t i = 0; i < RUN_COLUMN_COUNT; i++) {
        copy.values[i] = rows->values[i][row];
    }
    return copy.run;
}

void run_add_to_table(const Run *run, PrTable *table)
{
    RunRow row = {.run = *run};
    pr_add_row(table, row.values);
}

bool run_span(const Run *run, PrTime *start, PrTime *end)
{
    bool has_run = run->start != PR_NULL_INT || run->elapsed > 0;
    *start = run->start != PR_NULL_INT ? run->start : run->submit;
    if (!has_run || *start == PR_NULL_INT) {
        return false;
    }
    bool has_end = run->end != PR_NULL_INT && run->end > *start;
    *end = has_end ? run->end : *start + (run->elapsed > 0 ? llround(run->elapsed) * PR_SECOND : 0);
    return true;
}

static bool is_among(const Run *run, const char *const *states)
{
    while (*states != NULL && !run_is(run, *states)) {
        states++;
    }
    return *states != NULL;
}

bool run_is(const Run *run, const char *state)
{
    return run->state != NULL && strcmp(run->state, state) == 0;
}

bool run_has_ended(const Run *run)
{
    return !is_among(run, (const char *const[]){"PENDING", "RUNNING", "SUSPENDED", NULL}) &&
           (run->state != NULL || run->end != PR_NULL_INT || run->start == PR_NULL_INT);
}

bool run_has_failed(const Run *run)
{
    return is_among(run, (const char *const[]){"FAILED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL",
                                               "BOOT_FAIL", "DEADLINE", NULL});
}
