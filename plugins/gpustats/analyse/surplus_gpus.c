#include "surplus_gpus.h"

#include "gpustats/read/accounted.h"

/* The accounting writes an allocation as NODE:COUNT. */
static const char *const *allocations_of(PrSource *source, const char *job, size_t *count)
{
    return pr_related(source, (PrEntity){"job", job}, "allocation", 0, 0, count);
}

static size_t gpus_in(const char *allocation)
{
    const char *colon = strrchr(allocation, ':');
    return colon != NULL ? strtoul(colon + 1, NULL, 10) : 0;
}

static Tracks tracks_on(const Cluster *cluster, const Group *job, const char *allocation)
{
    PrText rest = pr_text_of(allocation);
    PrText node = pr_text_cut(&rest, ':');
    Tracks tracks = {0};
    for (size_t i = 0; i < job->tracks.count; i++) {
        if (pr_text_equal(node, pr_text_of(job->tracks.items[i]->gpu->node))) {
            tracks_add(cluster, &tracks, job->tracks.items[i]);
        }
    }
    return tracks;
}

/* A job that was requeued may have had other GPUs of the node the second time. */
static bool were_logged_at_once(Tracks tracks)
{
    Span common = {INT64_MIN, INT64_MAX};
    for (size_t i = 0; i < tracks.count; i++) {
        const Track *track = tracks.items[i];
        common.first = track->stretch_start > common.first ? track->stretch_start : common.first;
        common.last = track->newest < common.last ? track->newest : common.last;
    }
    return common.first <= common.last;
}

/* The jobs before and after it may touch its log's ends. */
static bool had_neighbours(const Cluster *cluster, const char *job, const Track *track)
{
    PrSource *source = cluster->options->source;
    Span when = {0};
    if (track_is_dated(cluster, track)) {
        Span logged = track->latest.log->span;
        when = (Span){time_after(logged.first, PR_SECOND), time_after(logged.last, -PR_SECOND)};
    }
    size_t count = 0;
    const char *const *jobs = pr_related(source, (PrEntity){"node", track->gpu->node}, "job",
                                         when.first, when.last, &count);
    size_t allocations = 0;
    for (size_t i = 0; i < count && allocations == 0; i++) {
        if (jobs[i] != job) {
            allocations_of(source, jobs[i], &allocations);
        }
    }
    return allocations > 0;
}

static double work_of(const Track *track)
{
    double work = 0;
    for (size_t i = 0; i < track->bins.count; i++) {
        work += track->bins.items[i].busy;
    }
    return work;
}

static void keep_busiest(Tracks tracks, size_t kept)
{
    for (size_t i = 0; i < tracks.count; i++) {
        tracks.items[i]->is_surplus = true;
    }
    for (; kept > 0; kept--) {
        Track *busiest = NULL;
        for (size_t i = 0; i < tracks.count; i++) {
            Track *track = tracks.items[i];
            if (track->is_surplus && (busiest == NULL || work_of(track) > work_of(busiest))) {
                busiest = track;
            }
        }
        if (busiest != NULL) {
            busiest->is_surplus = false;
        }
    }
}

static bool mark_in_job(const Cluster *cluster, const Group *job)
{
    PrSource *source = cluster->options->source;
    const char *id = job_relative(source, job->name, "accounted_as", EMPTY_SPAN);
    id = id != NULL ? id : job->name;
    size_t count = 0;
    const char *const *allocations = allocations_of(source, id, &count);
    /* Its nodes need not have given equal parts, so only the sum shows a surplus. */
    size_t held = 0;
    for (size_t i = 0; i < count; i++) {
        held += gpus_in(allocations[i]);
    }
    bool has_surplus = false;
    for (size_t i = 0; i < count && job->tracks.count > held; i++) {
        Tracks tracks = tracks_on(cluster, job, allocations[i]);
        size_t own = gpus_in(allocations[i]);
        if (tracks.count > own && were_logged_at_once(tracks)) {
            keep_busiest(tracks, had_neighbours(cluster, id, tracks.items[0]) ? 0 : own);
            has_surplus = true;
        }
    }
    return has_surplus;
}

bool mark_surplus_gpus(const Cluster *cluster)
{
    bool has_surplus = false;
    for (size_t i = 0; i < cluster->jobs.count; i++) {
        const Group *job = &cluster->jobs.items[i];
        has_surplus |= job->tracks.count > 1 && mark_in_job(cluster, job);
    }
    return has_surplus;
}
