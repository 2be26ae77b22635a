#include "tenures.h"

/* A card that was replaced has another UUID, but the same index. */
static size_t count_gpus_of(const Cluster *cluster, const char *node)
{
    PrDict *places = pr_dict_create();
    for (size_t i = 0; i < cluster->gpu_count; i++) {
        const Gpu *gpu = cluster->gpus[i];
        if (gpu->node == node) {
            pr_dict_add(places, pr_text_of(gpu->index != NULL ? gpu->index : gpu->label));
        }
    }
    size_t count = pr_dict_count(places);
    pr_dict_destroy(places);
    return count;
}

/* The accounting does not say which of a node's GPUs a job had, so only one that had them all will
 * do. It calls such an allocation NODE:COUNT. */
static const char *find_allocation(const Cluster *cluster, const char *node)
{
    size_t jobs;
    pr_related(cluster->options->source, (PrEntity){"node", node}, "job", 0, 0, &jobs);
    return jobs > 0 ? pr_intern_format("%s:%zu", node, count_gpus_of(cluster, node)) : NULL;
}

const char *allocation_of_whole_node(Cluster *cluster, const Gpu *gpu, const Log *log)
{
    if (log->job != NULL || gpu->node == NULL || log->order == UNORDERED ||
        !log_is_dated(log, cluster->options)) {
        return NULL;
    }
    size_t known = pr_dict_count(cluster->whole_nodes);
    size_t number = pr_dict_add(cluster->whole_nodes, pr_text_of(gpu->node));
    if (number == known) {
        cluster->allocations = pr_arena_append(pr_arena(cluster->options->source),
                                               cluster->allocations, known, sizeof(const char *));
        cluster->allocations[number] = find_allocation(cluster, gpu->node);
    }
    return cluster->allocations[number];
}

/* NULL unless there is just one. Several fit only where the log shows part of the node. */
static const char *holder_at(PrSource *source, PrEntity allocation, PrTime time)
{
    size_t count;
    const char *const *jobs = pr_related(source, allocation, "job", time, time, &count);
    return count == 1 ? jobs[0] : NULL;
}

static void enter_tenure(PrSource *source, Track *track, PrTime time)
{
    Tenures *tenures = &track->tenures;
    PrEntity allocation = {"allocation", tenures->allocation};
    pr_unchanged_span(source, allocation, time, &tenures->span.first, &tenures->span.last);
    const char *job = holder_at(source, allocation, time);
    for (tenures->present = 0; tenures->present < tenures->count; tenures->present++) {
        if (tenures->items[tenures->present].job == job) {
            return;
        }
    }
    tenures->items =
        pr_arena_append(pr_arena(source), tenures->items, tenures->count, sizeof(Tenure));
    tenures->items[tenures->count++] = (Tenure){.job = job};
}

Bin *track_bin_at(const Cluster *cluster, Track *track, PrTime time, Span *extent)
{
    Tenures *tenures = &track->tenures;
    if (tenures->allocation == NULL) {
        return bins_at(&track->bins, track->grid, time, extent);
    }
    if (tenures->count == 0 || time < tenures->span.first || time > tenures->span.last) {
        enter_tenure(cluster->options->source, track, time);
    }
    Tenure *tenure = &tenures->items[tenures->present];
    Bin *bin = bins_at(&tenure->bins, track->grid, time, extent);
    extent->first = extent->first > tenures->span.first ? extent->first : tenures->span.first;
    extent->last = extent->last < tenures->span.last ? extent->last : tenures->span.last;
    return bin;
}

void track_sum_tenures(Track *track)
{
    for (size_t i = 0; i < track->tenures.count; i++) {
        Bins *bins = &track->tenures.items[i].bins;
        bins_settle(bins, track->grid);
        bins_add(&track->bins, bins, INT64_MIN);
    }
}

bool track_is_mostly_booked(const Track *track)
{
    double lead = 0;
    for (size_t i = 0; i < track->tenures.count; i++) {
        const Tenure *tenure = &track->tenures.items[i];
        for (size_t bin = 0; bin < tenure->bins.count; bin++) {
            lead += (tenure->job != NULL ? 1 : -1) * tenure->bins.items[bin].held;
        }
    }
    return lead > 0;
}
