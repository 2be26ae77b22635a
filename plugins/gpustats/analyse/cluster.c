#include "cluster.h"

#include "gpustats/read/accounted.h"
#include "steps.h"
#include "surplus_gpus.h"
#include "tenures.h"

void cluster_start(Cluster *cluster, const Options *options, const Logs *logs)
{
    const PrPeriod *period = &options->period;
    *cluster = (Cluster){.options = options,
                         .logs = logs,
                         .calendar = grid_starting_at(period->is_set ? period->start : 0),
                         .stopwatch = grid_starting_at(0),
                         .gpu_keys = pr_dict_create(),
                         .gpu_names = pr_dict_create(),
                         .track_keys = pr_dict_create(),
                         .whole_nodes = pr_dict_create()};
    const Track dated = {.grid = &cluster->calendar};
    for (const Log *log = logs->items; log < logs->items + logs->count; log++) {
        cluster->has_many_jobs |= log->job != logs->items[0].job;
        /* So that the first jobs are not binned far more finely than they will end up. */
        if (log->clock == CLOCK_STAMP && track_bins_time(cluster, &dated, log->surveyed.first)) {
            grid_cover(&cluster->calendar, log->surveyed.first);
        }
    }
}

void tracks_add(const Cluster *cluster, Tracks *tracks, Track *track)
{
    tracks->items = pr_arena_append(pr_arena(cluster->options->source), tracks->items,
                                    tracks->count, sizeof(Track *));
    tracks->items[tracks->count++] = track;
}

Track *cluster_track(Cluster *cluster, Gpu *gpu, const Log *log)
{
    Grid *grid = log_is_dated(log, cluster->options) ? &cluster->calendar : &cluster->stopwatch;
    const void *key[] = {gpu, log->job, grid};
    size_t number = pr_dict_add(cluster->track_keys, (PrText){(const char *)key, sizeof key});
    if (number == cluster->tracks.count) {
        Track *track = pr_arena_allocate(pr_arena(cluster->options->source), 1, sizeof *track);
        *track = (Track){.gpu = gpu,
                         .job = log->job,
                         .grid = grid,
                         .latest = {.time = PR_NULL_INT},
                         .stretch_start = PR_NULL_INT,
                         .newest = PR_NULL_INT,
                         .tenures = {allocation_of_whole_node(cluster, gpu, log)},
                         .timeless = EMPTY_BIN,
                         .peaks = {-INFINITY, -INFINITY, -INFINITY},
                         .tally = tally_empty()};
        tracks_add(cluster, &cluster->tracks, track);
        tracks_add(cluster, &gpu->tracks, track);
    }
    return cluster->tracks.items[number];
}

static int64_t first_bin_of_period(const Cluster *cluster, const Track *track)
{
    return cluster->options->period.is_set && track_is_dated(cluster, track) ? 0 : INT64_MIN;
}

Bins tracks_in_period(const Cluster *cluster, Tracks tracks)
{
    Bins sum = {0};
    for (size_t i = 0; i < tracks.count; i++) {
        const Track *track = tracks.items[i];
        if (track->grid == tracks.items[0]->grid) {
            bins_add(&sum, &track->bins, first_bin_of_period(cluster, track));
        }
    }
    return sum;
}

size_t tracks_present(Tracks tracks)
{
    size_t count = 0;
    for (size_t i = 0; i < tracks.count; i++) {
        count += tracks.items[i]->tally.samples > 0 ? 1 : 0;
    }
    return count;
}

const char **tracks_nodes(Tracks tracks, size_t *count)
{
    const char **names = pr_allocate(tracks.count + 1, sizeof *names);
    PrDict *seen = pr_dict_create();
    *count = 0;
    for (size_t i = 0; i < tracks.count; i++) {
        const char *node = tracks.items[i]->gpu->node;
        if (node != NULL && tracks.items[i]->tally.samples > 0 &&
            pr_dict_add(seen, pr_text_of(node)) == *count) {
            names[(*count)++] = node;
        }
    }
    pr_dict_destroy(seen);
    return names;
}

/* Bins narrower than the usual interval would leave holes in a heat map. */
static void widen_to_interval(const Cluster *cluster, Grid *grid)
{
    double *intervals = pr_allocate(cluster->tracks.count + 1, sizeof *intervals);
    size_t count = 0;
    for (size_t i = 0; i < cluster->tracks.count; i++) {
        const Track *track = cluster->tracks.items[i];
        if (track->grid == grid && track->bins.count + track->tenures.count > 0) {
            intervals[count++] = seconds_of(track->interval > 0 ? track->interval : PR_SECOND);
        }
    }
    if (count > 0) {
        grid_widen(grid, llround(fmin(pr_quantile(intervals, count, 0.5), 1e9) * PR_SECOND));
    }
    free(intervals);
}

static double peak_or_nan(double peak)
{
    return isinf(peak) ? NAN : peak;
}

static void finish_track(const Cluster *cluster, Track *track)
{
    Tally *tally = &track->tally;
    bins_settle(&track->bins, track->grid);
    track_sum_tenures(track);
    tally_add_bin(tally, &track->timeless);
    for (size_t i = 0; i < track->bins.count; i++) {
        if (track->bins.first + (int64_t)i >= first_bin_of_period(cluster, track)) {
            tally_add_bin(tally, &track->bins.items[i]);
        }
    }
    tally->utilization_peak = peak_or_nan(track->peaks.utilization);
    tally->memory_peak = peak_or_nan(track->peaks.memory);
    tally->memory_size = peak_or_nan(track->peaks.memory_size);
}

/* Time in which two jobs logged a GPU is the GPU's only once. */
static Tally without_shared_time(const Tally *tally)
{
    Tally own = *tally;
    double share = tally->held > 0 ? fmax(0, 1 - tally->shared / tally->held) : 1;
    own.seconds *= share;
    own.held *= share;
    own.idle *= share;
    return own;
}

static Group *group_named(const Cluster *cluster, Groups *groups, PrDict *names, const char *name)
{
    size_t number = pr_dict_add(names, pr_text_of(name));
    if (number == groups->count) {
        groups->items = pr_arena_append(pr_arena(cluster->options->source), groups->items,
                                        groups->count, sizeof(Group));
        groups->items[groups->count++] = (Group){.name = name, .tally = tally_empty()};
    }
    return &groups->items[number];
}

static void gather_jobs(Cluster *cluster)
{
    PrDict *jobs = pr_dict_create();
    cluster->jobs = (Groups){0};
    for (size_t i = 0; i < cluster->tracks.count; i++) {
        Track *track = cluster->tracks.items[i];
        if (track->job != NULL && !track->is_surplus) {
            Group *job = group_named(cluster, &cluster->jobs, jobs, track->job);
            tracks_add(cluster, &job->tracks, track);
            tally_merge(&job->tally, &track->tally);
        }
    }
    pr_dict_destroy(jobs);
}

static void gather_gpus_and_nodes(Cluster *cluster)
{
    PrDict *nodes = pr_dict_create();
    for (size_t i = 0; i < cluster->tracks.count; i++) {
        Track *track = cluster->tracks.items[i];
        Tally own = without_shared_time(&track->tally);
        tally_merge(&track->gpu->tally, &own);
        if (track->gpu->node != NULL) {
            Group *node = group_named(cluster, &cluster->nodes, nodes, track->gpu->node);
            tracks_add(cluster, &node->tracks, track);
            tally_merge(&node->tally, &own);
        }
    }
    pr_dict_destroy(nodes);
}

/* Learns whose job it is from other sources, and tells them where it ran if they do not know. */
static void relate_job(const Cluster *cluster, Group *job)
{
    PrSource *source = cluster->options->source;
    Span when = log_start(job->tracks.items[0]->latest.log);
    job->user = job_relative(source, job->name, "user", when);
    job->account = job_relative(source, job->name, "account", when);
    job->is_accounted = job->user != NULL || job_is_accounted(source, job->name, when);
    size_t count;
    pr_related(source, (PrEntity){"job", job->name}, "node", 0, 0, &count);
    if (count > 0) {
        return;
    }
    const char **nodes = tracks_nodes(job->tracks, &count);
    Span span = track_is_dated(cluster, job->tracks.items[0]) ? job->tally.span : (Span){0};
    for (size_t i = 0; i < count; i++) {
        pr_relate(source, (PrEntity){"job", job->name}, PR_ABOUT({"node", nodes[i]}), span.first,
                  span.last);
    }
    free(nodes);
}

void cluster_finish(Cluster *cluster)
{
    for (size_t i = 0; i < cluster->tracks.count; i++) {
        steps_end_stretch(cluster, cluster->tracks.items[i]);
    }
    widen_to_interval(cluster, &cluster->calendar);
    widen_to_interval(cluster, &cluster->stopwatch);
    for (size_t i = 0; i < cluster->tracks.count; i++) {
        finish_track(cluster, cluster->tracks.items[i]);
    }
    gather_gpus_and_nodes(cluster);
    gather_jobs(cluster);
    if (mark_surplus_gpus(cluster)) {
        cluster->has_accounting = true;
        gather_jobs(cluster);
    }
    for (size_t i = 0; i < cluster->jobs.count; i++) {
        relate_job(cluster, &cluster->jobs.items[i]);
        cluster->has_accounting |= cluster->jobs.items[i].is_accounted;
    }
}

void cluster_release(Cluster *cluster)
{
    for (size_t i = 0; i < cluster->tracks.count; i++) {
        const Track *track = cluster->tracks.items[i];
        for (size_t t = 0; t < track->tenures.count; t++) {
            free(track->tenures.items[t].bins.items);
        }
        free(track->bins.items);
    }
    pr_dict_destroy(cluster->gpu_keys);
    pr_dict_destroy(cluster->gpu_names);
    pr_dict_destroy(cluster->track_keys);
    pr_dict_destroy(cluster->whole_nodes);
}
