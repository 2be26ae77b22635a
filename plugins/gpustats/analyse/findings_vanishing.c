#include "facts.h"
#include "findings.h"
#include "gpu_names.h"

/* How far apart, in a log's order of GPUs, two of one node can be. */
enum { NEIGHBOURHOOD = 4 * LARGEST_SWEEP };

/* Until when a GPU of the same node, which was there with this one, goes on within the period. Runs
 * that were appended to one file may each have had other GPUs. */
static PrTime neighbours_end(const Cluster *cluster, const Log *log, size_t number)
{
    const Member *member = log->members[number];
    PrTime end = PR_NULL_INT;
    for (size_t i = number > NEIGHBOURHOOD ? number - NEIGHBOURHOOD : 0;
         i < log->member_count && i <= number + NEIGHBOURHOOD; i++) {
        const Member *other = log->members[i];
        if (other->gpu->node == member->gpu->node && other->span.first <= member->span.last &&
            other->track != NULL && other->track->tally.samples > 0 && other->span.last > end) {
            end = other->span.last;
        }
    }
    PrTime period_end = cluster->options->period.end;
    return log_is_dated(log, cluster->options) && end > period_end ? period_end : end;
}

/* The seconds for which the log goes on without the member, or 0 if it has not vanished. */
static double seconds_missing(const Cluster *cluster, const Log *log, size_t number)
{
    const Member *member = log->members[number];
    const Gpu *gpu = member->gpu;
    PrTime last = member->span.last;
    bool is_back = log->job == NULL && log_is_dated(log, cluster->options) && gpu->span.last > last;
    if (member->id.field == NO_FIELD || last == PR_NULL_INT || member->run_end == last || is_back ||
        gpu->tally.lost.count > 0) {
        return 0;
    }
    PrTime missing = time_between(last, neighbours_end(cluster, log, number));
    PrTime pause = member->track != NULL ? member->track->longest_pause
                                         : longest_pause(cluster->options, log->interval);
    return missing > pause ? seconds_of(missing) : 0;
}

static void report_vanished(const Cluster *cluster, const Member *member, double seconds)
{
    Gpu *gpu = member->gpu;
    PrTime last = member->span.last;
    bool is_dated = log_is_dated(member->log, cluster->options);
    const char *message = pr_intern_format(
        "%s vanished from the log%s%s. Its neighbours went on for %s more.", gpu_title(gpu),
        is_dated ? " on " : "", is_dated ? words_for_time(cluster, last) : "",
        pr_figure(round(seconds), "s"));
    PrFact fact = {.says = {PR_CRITICAL, "vanished", "Lost GPU", message, XID_ADVICE, "timeline",
                            .weight = 0.8},
                   .trouble = "vanished from the log",
                   .figures = &(PrFigures){seconds, 0, "s"},
                   .impact = {.gpu_hours = seconds / SECONDS_PER_HOUR}};
    Span span =
        is_dated ? (Span){last, time_after(last, llround(seconds * PR_SECOND))} : EMPTY_SPAN;
    report_on_gpu(cluster, gpu, &fact, span, EVIDENCE_UTILIZATION);
}

void findings_on_vanishing(const Cluster *cluster)
{
    PrDict *reported = pr_dict_create();
    for (size_t i = cluster->logs->count; i > 0; i--) {
        const Log *log = &cluster->logs->items[i - 1];
        for (size_t member = 0; !log->is_passed_over && member < log->member_count; member++) {
            double seconds = seconds_missing(cluster, log, member);
            size_t count = pr_dict_count(reported);
            if (seconds > 0 &&
                pr_dict_add(reported, pr_text_of(log->members[member]->gpu->name)) == count) {
                report_vanished(cluster, log->members[member], seconds);
            }
        }
    }
    for (size_t i = 0; i < cluster->gpu_count; i++) {
        const Gpu *gpu = cluster->gpus[i];
        if (gpu->tally.samples > 0 && gpu->tally.lost.count == 0 &&
            pr_dict_find(reported, pr_text_of(gpu->name)) == PR_NOT_FOUND) {
            examined_gpu(cluster, gpu, "vanished");
        }
    }
    pr_dict_destroy(reported);
}
