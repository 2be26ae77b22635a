/* `usage`: a row for each job, node and bin of time. While the GPUs are few, or where their node is
 * unknown, each has rows of its own. */
#include "summaries.h"

enum { MOST_GPUS_APART = 64 };

/* A GPU that worked for this share of its time in a job was in use. */
static const double BUSY_SHARE = 0.2;

const PrColumn USAGE_COLUMNS[USAGE_COLUMN_COUNT] = {
    {"time", PR_TIME, "Time", .role = PR_ROLE_TIME},
    {"elapsed", PR_REAL, "Elapsed", .unit = "s"},
    {"job", PR_TEXT, "Job", .role = PR_ROLE_KEY},
    {"user", PR_TEXT, "User", .role = PR_ROLE_KEY},
    {"account", PR_TEXT, "Account", .role = PR_ROLE_KEY},
    {"node", PR_TEXT, "Node", .role = PR_ROLE_KEY},
    {"gpu", PR_TEXT, "GPU", .role = PR_ROLE_KEY},
    {"gpu_hours", PR_REAL, .label = "GPU-hours"},
    {"idle_gpu_hours", PR_REAL, "Idle GPU-hours", .better = PR_BETTER_LOWER},
    {"utilization", PR_REAL, "GPU utilization", "%", .better = PR_BETTER_HIGHER},
    {"weight", PR_REAL, .label = "Weight in means"},
    {"busy_gpus", PR_INT, .label = "GPUs in use"},
    {"temperature", PR_REAL, "Peak temperature", "°C", .better = PR_BETTER_LOWER},
    {"energy", PR_REAL, "Energy", .unit = "Wh"},
};

/* The tracks of one job on one node. */
typedef struct Allocation {
    const Group *job;
    Tracks tracks;
    int64_t busy_gpus;
} Allocation;

static int64_t count_busy(Tracks tracks)
{
    int64_t count = PR_NULL_INT;
    for (size_t i = 0; i < tracks.count; i++) {
        const Bins *bins = &tracks.items[i]->bins;
        double rated = 0;
        double idle = 0;
        for (size_t bin = 0; bin < bins->count; bin++) {
            rated += bins->items[bin].rated;
            idle += bins->items[bin].idle;
        }
        if (rated > 0) {
            count = (count == PR_NULL_INT ? 0 : count) + (rated - idle >= rated * BUSY_SHARE);
        }
    }
    return count;
}

static void add_rows(PrTable *table, const Cluster *cluster, const Allocation *allocation,
                     const Bins *bins, const char *gpu)
{
    const Track *track = allocation->tracks.items[0];
    const PrPeriod *period = &cluster->options->period;
    bool is_dated = track_is_dated(cluster, track);
    for (size_t i = 0; i < bins->count; i++) {
        const Bin *bin = &bins->items[i];
        PrTime time = grid_time(track->grid, bins->first + (int64_t)i);
        if (bin->weight == 0) {
            continue;
        }
        PrTime moment =
            period->is_set && time < period->previous_start ? period->previous_start : time;
        const PrValue row[USAGE_COLUMN_COUNT] = {
            pr_int(is_dated ? moment : PR_NULL_INT),
            pr_real(is_dated ? NAN : seconds_of(time)),
            pr_text(allocation->job->name),
            pr_text(allocation->job->user),
            pr_text(allocation->job->account),
            pr_text(track->gpu->node),
            pr_text(gpu),
            pr_real(bin->held > 0 ? bin->held / SECONDS_PER_HOUR : NAN),
            pr_real(bin_idle_seconds(bin) / SECONDS_PER_HOUR),
            pr_real(bin_utilization(bin)),
            pr_real(bin->rated),
            pr_int(allocation->busy_gpus),
            pr_real(bin->heat),
            pr_real(bin->energy),
        };
        pr_add_row(table, row);
    }
}

static void add_allocation(PrTable *table, const Cluster *cluster, Allocation *allocation)
{
    Tracks tracks = allocation->tracks;
    allocation->busy_gpus = count_busy(tracks);
    bool keeps_apart = cluster->gpu_count <= MOST_GPUS_APART || tracks.items[0]->gpu->node == NULL;
    Bins sum = {0};
    for (size_t i = 0; i < tracks.count; i++) {
        if (keeps_apart) {
            add_rows(table, cluster, allocation, &tracks.items[i]->bins,
                     tracks.items[i]->gpu->name);
        } else {
            bins_add(&sum, &tracks.items[i]->bins, INT64_MIN);
        }
    }
    add_rows(table, cluster, allocation, &sum, NULL);
    free(sum.items);
}

static void add_job(PrTable *table, const Cluster *cluster, const Group *job)
{
    PrDict *keys = pr_dict_create();
    Allocation *allocations = pr_allocate(job->tracks.count + 1, sizeof *allocations);
    for (size_t i = 0; i < job->tracks.count; i++) {
        Track *track = job->tracks.items[i];
        const void *key[] = {track->gpu->node, track->grid};
        Allocation *allocation =
            &allocations[pr_dict_add(keys, (PrText){(const char *)key, sizeof key})];
        allocation->job = job;
        tracks_add(cluster, &allocation->tracks, track);
    }
    for (size_t i = 0; i < pr_dict_count(keys); i++) {
        add_allocation(table, cluster, &allocations[i]);
    }
    free(allocations);
    pr_dict_destroy(keys);
}

void add_usage(const Cluster *cluster)
{
    if (!pr_table_is_wanted(cluster->options->source, "usage")) {
        return;
    }
    PrTable *table = pr_table_open(cluster->options->source, "usage", NULL, 0);
    Group outside_jobs = {0};
    for (size_t i = 0; i < cluster->tracks.count; i++) {
        if (cluster->tracks.items[i]->job == NULL) {
            tracks_add(cluster, &outside_jobs.tracks, cluster->tracks.items[i]);
        }
    }
    add_job(table, cluster, &outside_jobs);
    for (size_t i = 0; i < cluster->jobs.count; i++) {
        add_job(table, cluster, &cluster->jobs.items[i]);
    }
}
