#include "summaries.h"

#define GPU_HOURS                                  \
    {                                              \
        "gpu_hours", PR_REAL, .label = "GPU-hours" \
    }
#define IDLE_GPU_HOURS                                                         \
    {                                                                          \
        "idle_gpu_hours", PR_REAL, "Idle GPU-hours", .better = PR_BETTER_LOWER \
    }
#define UTILIZATION_MEAN                                                         \
    {                                                                            \
        "utilization_mean", PR_REAL, "Mean use", "%", .better = PR_BETTER_HIGHER \
    }
#define MEMORY_PEAK                                          \
    {                                                        \
        "memory_peak", PR_REAL, "Peak memory", .unit = "MiB" \
    }
#define TEMPERATURE_PEAK                                                                 \
    {                                                                                    \
        "temperature_peak", PR_REAL, "Peak temperature", "°C", .better = PR_BETTER_LOWER \
    }
#define ENERGY                                    \
    {                                             \
        "energy", PR_REAL, "Energy", .unit = "Wh" \
    }
#define THERMAL_SHARE                                                                    \
    {                                                                                    \
        "thermal_share", PR_REAL, "Thermal slowdown", "ratio", .better = PR_BETTER_LOWER \
    }

enum { NODES_LISTED = 4 };

const PrColumn GPU_COLUMNS[GPU_COLUMN_COUNT] = {
    {"gpu", PR_TEXT, "GPU", .role = PR_ROLE_KEY},
    {"node", PR_TEXT, .label = "Node"},
    {"index", PR_TEXT, .label = "Index"},
    {"model", PR_TEXT, .label = "Model"},
    {"uuid", PR_TEXT, .label = "UUID"},
    {"samples", PR_INT, .label = "Samples"},
    {"duration", PR_REAL, "Logged", .unit = "s"},
    UTILIZATION_MEAN,
    {"utilization_p95", PR_REAL, "p95 use", "%", .better = PR_BETTER_HIGHER},
    {"utilization_max", PR_REAL, "Peak use", "%", .better = PR_BETTER_HIGHER},
    {"idle_share", PR_REAL, "Idle", "ratio", .better = PR_BETTER_LOWER},
    {"idle_time", PR_REAL, "Idle time", "s", .better = PR_BETTER_LOWER},
    MEMORY_PEAK,
    {"memory_share", PR_REAL, "Memory full", .unit = "ratio"},
    TEMPERATURE_PEAK,
    {"power_mean", PR_REAL, "Mean power", .unit = "W"},
    ENERGY,
    {"power_cap_share", PR_REAL, "Power cap", "ratio", .better = PR_BETTER_LOWER},
    THERMAL_SHARE,
    {"hardware_share", PR_REAL, "Hardware slowdown", "ratio", .better = PR_BETTER_LOWER},
    {"throttled_share", PR_REAL, "Throttled", "ratio", .better = PR_BETTER_LOWER},
    {"gaps", PR_INT, "Gaps", .better = PR_BETTER_LOWER},
    {"gap_time", PR_REAL, "Time in gaps", "s", .better = PR_BETTER_LOWER},
    GPU_HOURS,
    IDLE_GPU_HOURS,
};

const PrColumn JOB_COLUMNS[JOB_COLUMN_COUNT] = {
    {"job", PR_TEXT, "Job", .role = PR_ROLE_KEY},
    {"user", PR_TEXT, .label = "User"},
    {"account", PR_TEXT, .label = "Account"},
    {"node", PR_TEXT, .label = "Node"},
    {"start", PR_TIME, .label = "First sample"},
    {"end", PR_TIME, .label = "Last sample"},
    {"gpus", PR_INT, .label = "GPUs"},
    {"unused_gpus", PR_INT, "Unused GPUs", .better = PR_BETTER_LOWER},
    GPU_HOURS,
    IDLE_GPU_HOURS,
    UTILIZATION_MEAN,
    MEMORY_PEAK,
    ENERGY,
    {"accounted", PR_BOOL, .label = "In the accounting"},
};

const PrColumn NODE_COLUMNS[NODE_COLUMN_COUNT] = {
    {"node", PR_TEXT, "Node", .role = PR_ROLE_KEY},
    {"gpus", PR_INT, .label = "GPUs"},
    GPU_HOURS,
    IDLE_GPU_HOURS,
    UTILIZATION_MEAN,
    TEMPERATURE_PEAK,
    THERMAL_SHARE,
    ENERGY,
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
        pr_real(mean_of(tally->utilization)),
        pr_real(histogram_percentile(&gpu->histogram, 0.95)),
        pr_real(tally->utilization_peak),
        pr_real(tally_idle_share(tally)),
        pr_real(tally_idle_share(tally) * tally_seconds(tally)),
        pr_real(tally->memory_peak),
        pr_real(tally_memory_share(tally)),
        pr_real(tally->temperature_peak),
        pr_real(mean_of(tally->power)),
        pr_real(tally->energy),
        pr_real(tally_slowed_share(tally, CAUSE_POWER)),
        pr_real(tally_slowed_share(tally, CAUSE_THERMAL)),
        pr_real(tally_slowed_share(tally, CAUSE_HARDWARE)),
        pr_real(tally_slowed_share(tally, CAUSE_UNSTATED)),
        pr_int(tally->gaps.count),
        pr_real(tally->gap_seconds),
        pr_real(tally_hours(tally)),
        pr_real(tally->idle / SECONDS_PER_HOUR),
    };
    pr_add_row(table, row);
}

static int64_t count_unused(const Cluster *cluster, const Group *job)
{
    int64_t count = 0;
    for (size_t i = 0; i < job->tracks.count; i++) {
        count +=
            mean_of(job->tracks.items[i]->tally.utilization) < cluster->options->thresholds.unused;
    }
    return job->tally.utilization.weight > 0 ? count : PR_NULL_INT;
}

static void add_job(PrTable *table, const Cluster *cluster, const Group *job)
{
    const Tally *tally = &job->tally;
    Span span = track_is_dated(cluster, job->tracks.items[0]) ? tally->span : EMPTY_SPAN;
    size_t node_count;
    const char **nodes = tracks_nodes(job->tracks, &node_count);
    const PrValue row[JOB_COLUMN_COUNT] = {
        pr_text(job->name),
        pr_text(job->user),
        pr_text(job->account),
        pr_text(node_count > 0 ? pr_listed(nodes, node_count, NODES_LISTED) : NULL),
        pr_int(span.first),
        pr_int(span.last),
        pr_int((int64_t)tracks_present(job->tracks)),
        pr_int(count_unused(cluster, job)),
        pr_real(tally_hours(tally)),
        pr_real(tally->idle / SECONDS_PER_HOUR),
        pr_real(mean_of(tally->utilization)),
        pr_real(tally->memory_peak),
        pr_real(tally->energy),
        pr_int(cluster->has_accounting ? job->is_accounted : PR_NULL_INT),
    };
    pr_add_row(table, row);
    free(nodes);
}

/* A GPU is counted at its first track that has samples. */
static int64_t count_gpus(const Group *node)
{
    int64_t count = 0;
    for (size_t i = 0; i < node->tracks.count; i++) {
        Track *const *first = node->tracks.items[i]->gpu->tracks.items;
        while (*first != node->tracks.items[i] && (*first)->tally.samples == 0) {
            first++;
        }
        count += *first == node->tracks.items[i] && (*first)->tally.samples > 0;
    }
    return count;
}

static void add_node(PrTable *table, const Group *node)
{
    const Tally *tally = &node->tally;
    const PrValue row[NODE_COLUMN_COUNT] = {
        pr_text(node->name),
        pr_int(count_gpus(node)),
        pr_real(tally_hours(tally)),
        pr_real(tally->idle / SECONDS_PER_HOUR),
        pr_real(mean_of(tally->utilization)),
        pr_real(tally->temperature_peak),
        pr_real(tally_slowed_share(tally, CAUSE_THERMAL)),
        pr_real(tally->energy),
    };
    pr_add_row(table, row);
}

void add_totals(const Cluster *cluster)
{
    PrSource *source = cluster->options->source;
    PrTable *table = pr_table_open(source, "gpus", NULL, 0);
    for (size_t i = 0; i < cluster->gpu_count; i++) {
        if (cluster->gpus[i]->tally.samples > 0) {
            add_gpu(table, cluster->gpus[i]);
        }
    }
    table = pr_table_open(source, "jobs", NULL, 0);
    for (size_t i = 0; i < cluster->jobs.count; i++) {
        if (cluster->jobs.items[i].tally.samples > 0) {
            add_job(table, cluster, &cluster->jobs.items[i]);
        }
    }
    table = pr_table_open(source, "nodes", NULL, 0);
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        if (cluster->nodes.items[i].tally.samples > 0) {
            add_node(table, &cluster->nodes.items[i]);
        }
    }
}
