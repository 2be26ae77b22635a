#include "summary.h"

const PrColumn GPU_COLUMNS[GPU_COLUMN_COUNT] = {
    {"gpu", PR_TEXT, "GPU", .role = PR_ROLE_KEY},
    {"node", PR_TEXT, .label = "Node"},
    {"index", PR_TEXT, .label = "Index"},
    {"model", PR_TEXT, .label = "Model"},
    {"uuid", PR_TEXT, .label = "UUID"},
    {"samples", PR_INT, .label = "Samples"},
    {"duration", PR_REAL, "Logged", .unit = "s"},
    {"utilization_mean", PR_REAL, "Mean use", "%", .better = PR_BETTER_HIGHER},
    {"utilization_p95", PR_REAL, "p95 use", "%", .better = PR_BETTER_HIGHER},
    {"utilization_max", PR_REAL, "Peak use", "%", .better = PR_BETTER_HIGHER},
    {"idle_share", PR_REAL, "Idle", "ratio", .better = PR_BETTER_LOWER},
    {"idle_time", PR_REAL, "Idle time", "s", .better = PR_BETTER_LOWER},
    {"memory_peak", PR_REAL, "Peak memory", .unit = "MiB"},
    {"memory_share", PR_REAL, "Memory full", .unit = "ratio"},
    {"temperature_peak", PR_REAL, "Peak temperature", "°C", .better = PR_BETTER_LOWER},
    {"power_mean", PR_REAL, "Mean power", .unit = "W"},
    {"energy", PR_REAL, "Energy", .unit = "Wh"},
    {"power_cap_share", PR_REAL, "Power cap", "ratio", .better = PR_BETTER_LOWER},
    {"thermal_share", PR_REAL, "Thermal slowdown", "ratio", .better = PR_BETTER_LOWER},
    {"hardware_share", PR_REAL, "Hardware slowdown", "ratio", .better = PR_BETTER_LOWER},
    {"throttled_share", PR_REAL, "Throttled", "ratio", .better = PR_BETTER_LOWER},
    {"gaps", PR_INT, "Gaps", .better = PR_BETTER_LOWER},
    {"gap_time", PR_REAL, "Time in gaps", "s", .better = PR_BETTER_LOWER},
};

static void add_gpu(PrTable *table, const Gpu *gpu)
{
    const Tally *tally = &gpu->tally;
    const PrValue row[GPU_COLUMN_COUNT] = {
        pr_text(gpu->name),
        pr_text(gpu->node),
        pr_text(gpu->index),
        pr_text(gpu->model),
        pr_text(gpu->uuid),
        pr_int(tally->samples),
        pr_real(tally_seconds(tally)),
        pr_real(gauge_mean(&tally->utilization)),
        pr_real(tally_percentile(tally, 0.95)),
        pr_real(gauge_peak(&tally->utilization)),
        pr_real(tally_idle_share(tally)),
        pr_real(tally_idle_share(tally) * tally_seconds(tally)),
        pr_real(gauge_peak(&tally->memory)),
        pr_real(tally_memory_share(tally)),
        pr_real(gauge_peak(&tally->temperature)),
        pr_real(gauge_mean(&tally->power)),
        pr_real(tally->energy.count > 0 ? tally->energy.sum : NAN),
        pr_real(tally_slowed_share(tally, CAUSE_POWER)),
        pr_real(tally_slowed_share(tally, CAUSE_THERMAL)),
        pr_real(tally_slowed_share(tally, CAUSE_HARDWARE)),
        pr_real(tally_slowed_share(tally, CAUSE_UNSTATED)),
        pr_int(tally->gaps.count),
        pr_real(tally->gap_seconds),
    };
    pr_add_row(table, row);
}

void summary_add_gpus(const Roster *roster)
{
    PrTable *table = pr_table_open(roster->options->source, "gpus", NULL, 0);
    for (size_t i = 0; i < roster->count; i++) {
        if (roster->gpus[i]->tally.samples > 0) {
            add_gpu(table, roster->gpus[i]);
        }
    }
}
