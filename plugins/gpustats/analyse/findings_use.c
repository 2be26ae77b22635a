/* A job gets one finding from each rule. Outside jobs each GPU gets its own, and is compared with
 * those that were logged over the same time. */
#include "facts.h"
#include "findings.h"
#include "gpu_names.h"
#include "tenures.h"
#include "use_rules.h"

/* Logs belong together if their starts and their ends differ by at most this share of their span.
 */
static const double SAME_TIME = 0.1;

/* The tracks of one job that fail one rule. */
typedef struct AffectedGpus {
    Tracks tracks;
    bool any_passes;
    const Track *worst;
    Failure failure; /* of the worst, but with the hours and span of all */
} AffectedGpus;

static PrFact fact_of(const UseRule *rule, const Failure *failure, const char *who)
{
    return (PrFact){
        .says = {PR_WARNING, rule->id, rule->subject, pr_intern_format("%s %s.", who, failure->did),
                 failure->advice, rule->chart, .weight = failure->badness},
        .figures = &failure->figures,
        .impact = {.gpu_hours = failure->gpu_hours},
    };
}

static const char *words_for_affected(const Group *job, const AffectedGpus *affected)
{
    size_t count = affected->tracks.count;
    size_t out_of = tracks_present(job->tracks);
    if (count == out_of) {
        return count == 1
                   ? pr_intern_format("The GPU of job %s", job->name)
                   : pr_intern_format("%s GPUs of job %s",
                                      count == 2 ? "Both" : pr_intern_format("All %zu", count),
                                      job->name);
    }
    if (count > 1) {
        return pr_intern_format("%zu of the %zu GPUs of job %s", count, out_of, job->name);
    }
    const Gpu *gpu = affected->worst->gpu;
    return pr_intern_format("In job %s, %s", job->name,
                            gpu->job != NULL ? pr_intern_format("GPU %s", gpu->label)
                                             : gpu_title(gpu));
}

/* A table shows every row that a finding links to, so of many jobs only the worst link to theirs.
 * Returns the idle time of the worst of the others, or NaN if there are few jobs. */
static double most_idle_unlisted(const Cluster *cluster)
{
    enum { JOBS_LINKED = 10, FEW_JOBS = 25 };
    double *idle = pr_allocate(cluster->jobs.count + 1, sizeof *idle);
    size_t count = 0;
    for (size_t i = 0; i < cluster->jobs.count; i++) {
        idle[count] = cluster->jobs.items[i].tally.idle;
        count += isnan(idle[count]) ? 0 : 1;
    }
    double least =
        count > FEW_JOBS
            ? pr_quantile(idle, count, (double)(count - JOBS_LINKED - 1) / (double)(count - 1))
            : NAN;
    free(idle);
    return least;
}

static void report_on_job(const Cluster *cluster, const Group *job, bool is_listed,
                          const UseRule *rule, const AffectedGpus *affected)
{
    size_t node_count;
    const char **nodes = tracks_nodes(affected->tracks, &node_count);
    PrEntity *concerns = pr_allocate(node_count + 3, sizeof *concerns);
    concerns[0] = (PrEntity){"user", job->user};
    concerns[1] = (PrEntity){"account", job->account};
    for (size_t i = 0; i < node_count; i++) {
        concerns[2 + i] = (PrEntity){"node", nodes[i]};
    }
    PrFact fact = fact_of(rule, &affected->failure, words_for_affected(job, affected));
    /* The source that knows the job's user sums up what each user wasted. */
    fact.says.severity = job->user != NULL ? PR_INFO : PR_WARNING;
    fact.says.chart = !cluster->has_many_jobs ? rule->chart : is_listed ? "worst_jobs" : NULL;
    fact.trouble = rule->job_trouble;
    fact.about = PR_ABOUT({"job", job->name});
    fact.concerns = concerns;
    fact.has_ended = true;
    report_with_evidence(cluster, &fact, affected->tracks, affected->failure.span,
                         rule->shows_in_utilization ? EVIDENCE_UTILIZATION : NO_EVIDENCE);
    for (size_t i = 0; !cluster->has_many_jobs && i < affected->tracks.count; i++) {
        Gpu *gpu = affected->tracks.items[i]->gpu;
        gpu->attention = fmax(gpu->attention, fact.says.weight);
    }
    free(concerns);
    free(nodes);
}

static void add_failure(const Cluster *cluster, AffectedGpus *affected, Track *track,
                        Failure failure)
{
    double hours = affected->failure.gpu_hours + failure.gpu_hours;
    Span span = affected->failure.span;
    span_merge(&span, failure.span);
    if (affected->worst == NULL || failure.badness > affected->failure.badness) {
        affected->worst = track;
        affected->failure = failure;
    }
    affected->failure.gpu_hours = hours;
    affected->failure.span = span;
    tracks_add(cluster, &affected->tracks, track);
}

static void judge_job(const Cluster *cluster, const Group *job, bool is_listed)
{
    Usage *usages = usages_of(cluster, job->tracks);
    for (const UseRule *rule = USE_RULES; rule < USE_RULES + USE_RULE_COUNT; rule++) {
        AffectedGpus affected = {.failure = {.span = EMPTY_SPAN}};
        for (size_t i = 0; i < job->tracks.count; i++) {
            Failure failure;
            Judgement judgement = rule->judge(&usages[i], &failure);
            affected.any_passes |= judgement == PASSES;
            if (judgement == FAILS) {
                add_failure(cluster, &affected, usages[i].track, failure);
            }
        }
        if (affected.worst != NULL) {
            report_on_job(cluster, job, is_listed, rule, &affected);
        } else if (affected.any_passes) {
            pr_examined(cluster->options->source, rule->id, PR_ABOUT({"job", job->name}));
        }
    }
    free(usages);
}

static void judge_gpus(const Cluster *cluster, Tracks together)
{
    Usage *usages = usages_of(cluster, together);
    for (const UseRule *rule = USE_RULES; rule < USE_RULES + USE_RULE_COUNT; rule++) {
        for (size_t i = 0; i < together.count; i++) {
            Gpu *gpu = usages[i].track->gpu;
            Failure failure;
            Judgement judgement = rule->judge(&usages[i], &failure);
            if (judgement == FAILS) {
                PrFact fact = fact_of(rule, &failure, gpu_title(gpu));
                fact.trouble = rule->gpu_trouble;
                /* As for a job, the accounting's source warns of what each user wasted. */
                fact.says.severity = track_is_mostly_booked(usages[i].track) ? PR_INFO : PR_WARNING;
                report_on_gpu(cluster, gpu, &fact, failure.span,
                              rule->shows_in_utilization ? EVIDENCE_UTILIZATION : NO_EVIDENCE);
            } else if (judgement == PASSES) {
                examined_gpu(cluster, gpu, rule->id);
            }
        }
    }
    free(usages);
}

static bool ran_together(const Track *a, const Track *b)
{
    Span left = a->tally.span;
    Span right = b->tally.span;
    double slack = SAME_TIME * seconds_of(time_between(left.first, left.last));
    return fabs(seconds_of(time_between(left.first, right.first))) <= slack &&
           fabs(seconds_of(time_between(left.last, right.last))) <= slack;
}

/* Tracks come in the order of their logs' starts, so each is tried with the last few groups. */
static void judge_outside_jobs(const Cluster *cluster)
{
    enum { GROUPS_TRIED = 16 };
    Tracks *groups = pr_allocate(cluster->tracks.count + 1, sizeof *groups);
    size_t count = 0;
    for (size_t i = 0; i < cluster->tracks.count; i++) {
        Track *track = cluster->tracks.items[i];
        if (track->job != NULL || track->tally.samples == 0) {
            continue;
        }
        size_t group = count > GROUPS_TRIED ? count - GROUPS_TRIED : 0;
        while (group < count && !ran_together(groups[group].items[0], track)) {
            group++;
        }
        count += group == count ? 1 : 0;
        tracks_add(cluster, &groups[group], track);
    }
    for (size_t i = 0; i < count; i++) {
        judge_gpus(cluster, groups[i]);
    }
    free(groups);
}

void findings_on_use(const Cluster *cluster)
{
    double unlisted = most_idle_unlisted(cluster);
    for (size_t i = 0; i < cluster->jobs.count; i++) {
        const Group *job = &cluster->jobs.items[i];
        if (job->tally.samples > 0) {
            bool is_among_worst = isnan(unlisted) || job->tally.idle > unlisted;
            judge_job(cluster, job, is_among_worst && !cluster->has_accounting);
        }
    }
    judge_outside_jobs(cluster);
}
