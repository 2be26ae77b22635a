/* `usage`: a row for each job, node and bin of time. While the GPUs are few, or where their node is
 * unknown, each has rows of its own. */
#include "gpustats/read/accounted.h"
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

/* One GPU's time in one job. */
typedef struct Share {
    const Track *track;
    const Bins *bins;
} Share;

/* The shares of one job, or of none, on one node. */
typedef struct Allocation {
    const char *job;
    const char *user;
    const char *account;
    Share *shares;
    size_t count;
    int64_t busy_gpus;
} Allocation;

/* In the source's arena. */
typedef struct Allocations {
    PrSource *source;
    PrDict *keys;
    Allocation *items;
    size_t count;
} Allocations;

static int64_t count_busy(const Allocation *allocation)
{
    int64_t count = PR_NULL_INT;
    for (size_t i = 0; i < allocation->count; i++) {
        const Bins *bins = allocation->shares[i].bins;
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

typedef struct Amounts {
    double held;
    double idle;
    double energy;
} Amounts;

/* A sample stands for the time before it. So what a bin holds beyond `room`, in seconds, belongs to
 * the bin before; else bins of three and of four samples would make a steady load look uneven.
 * Nothing crosses the start of bin 0, which is the period's. Release the result with free(). */
static Amounts *spread_amounts(const Bins *bins, double room)
{
    Amounts *amounts = pr_allocate(bins->count + 1, sizeof *amounts);
    for (size_t i = 0; i < bins->count; i++) {
        const Bin *bin = &bins->items[i];
        amounts[i] = (Amounts){bin->held, bin_idle_seconds(bin), bin->energy};
    }
    for (size_t i = bins->count; i-- > 1;) {
        Amounts *own = &amounts[i];
        Amounts *before = own - 1;
        if (own->held > room && before->held > 0 && bins->first + (int64_t)i != 0) {
            double kept = room / own->held;
            *before = (Amounts){before->held + own->held * (1 - kept),
                                sum_of_known(before->idle, own->idle * (1 - kept)),
                                sum_of_known(before->energy, own->energy * (1 - kept))};
            *own = (Amounts){room, own->idle * kept, own->energy * kept};
        }
    }
    return amounts;
}

/* `gpu` is NULL if the bins are the sum of all the allocation's. */
static void add_rows(PrTable *table, const Cluster *cluster, const Allocation *allocation,
                     const Bins *bins, const char *gpu)
{
    const Track *track = allocation->shares[0].track;
    size_t gpu_count = gpu != NULL ? 1 : allocation->count;
    Amounts *amounts = spread_amounts(bins, seconds_of(track->grid->width) * (double)gpu_count);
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
            pr_text(allocation->job),
            pr_text(allocation->user),
            pr_text(allocation->account),
            pr_text(track->gpu->node),
            pr_text(gpu),
            pr_real(bin->held > 0 ? amounts[i].held / SECONDS_PER_HOUR : NAN),
            pr_real(amounts[i].idle / SECONDS_PER_HOUR),
            pr_real(bin_utilization(bin)),
            pr_real(bin->rated),
            pr_int(allocation->busy_gpus),
            pr_real(bin->heat),
            pr_real(amounts[i].energy),
        };
        pr_add_row(table, row);
    }
    free(amounts);
}

static void add_allocation(PrTable *table, const Cluster *cluster, Allocation *allocation)
{
    const Share *shares = allocation->shares;
    allocation->busy_gpus = count_busy(allocation);
    bool keeps_apart = cluster->gpu_count <= MOST_GPUS_APART || shares->track->gpu->node == NULL;
    Bins sum = {0};
    for (size_t i = 0; i < allocation->count; i++) {
        if (keeps_apart) {
            add_rows(table, cluster, allocation, shares[i].bins, shares[i].track->gpu->name);
        } else {
            bins_add(&sum, shares[i].bins, INT64_MIN);
        }
    }
    add_rows(table, cluster, allocation, &sum, NULL);
    free(sum.items);
}

/* `job` is NULL for a job that is known only for having held the node. */
static Allocation allocation_of(PrSource *source, const char *name, const Group *job)
{
    if (job != NULL) {
        return (Allocation){name, job->user, .account = job->account};
    }
    return (Allocation){name, job_relative(source, name, "user", EMPTY_SPAN),
                        .account = job_relative(source, name, "account", EMPTY_SPAN)};
}

static void add_share(Allocations *all, const char *name, const Group *job, Share share)
{
    const void *key[] = {name, job, share.track->gpu->node, share.track->grid};
    size_t number = pr_dict_add(all->keys, (PrText){(const char *)key, sizeof key});
    if (number >= all->count) {
        all->items =
            pr_arena_append(pr_arena(all->source), all->items, all->count++, sizeof(Allocation));
        all->items[number] = name != NULL ? allocation_of(all->source, name, job) : (Allocation){0};
    }
    Allocation *allocation = &all->items[number];
    allocation->shares =
        pr_arena_append(pr_arena(all->source), allocation->shares, allocation->count, sizeof share);
    allocation->shares[allocation->count++] = share;
}

static void add_shares_outside_jobs(Allocations *all, const Track *track)
{
    if (track->tenures.count == 0) {
        add_share(all, NULL, NULL, (Share){track, &track->bins});
    }
    for (size_t i = 0; i < track->tenures.count; i++) {
        const Tenure *tenure = &track->tenures.items[i];
        add_share(all, tenure->job, NULL, (Share){track, &tenure->bins});
    }
}

void add_usage(const Cluster *cluster)
{
    PrSource *source = cluster->options->source;
    if (!pr_table_is_wanted(source, "usage")) {
        return;
    }
    Allocations all = {source, .keys = pr_dict_create()};
    for (size_t i = 0; i < cluster->tracks.count; i++) {
        if (cluster->tracks.items[i]->job == NULL || cluster->tracks.items[i]->is_surplus) {
            add_shares_outside_jobs(&all, cluster->tracks.items[i]);
        }
    }
    for (size_t j = 0; j < cluster->jobs.count; j++) {
        const Group *job = &cluster->jobs.items[j];
        for (size_t i = 0; i < job->tracks.count; i++) {
            const Track *track = job->tracks.items[i];
            add_share(&all, job->name, job, (Share){track, &track->bins});
        }
    }
    PrTable *table = pr_table_open(source, "usage", NULL, 0);
    for (size_t i = 0; i < all.count; i++) {
        add_allocation(table, cluster, &all.items[i]);
    }
    pr_dict_destroy(all.keys);
}
