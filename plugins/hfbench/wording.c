#include "hfbench/wording.h"

#include <stdio.h>
#include <stdlib.h>

const char *word_share(double share)
{
    enum { PERCENT = 100, LEAST_WITHOUT_DECIMAL = 10 };
    double percent = fabs(share) * PERCENT;
    return pr_intern_format(percent >= LEAST_WITHOUT_DECIMAL ? "%.0f%%" : "%.2g%%", percent);
}

const char *word_day(const Analysis *analysis, PrTime time)
{
    PrBuffer text = {0};
    pr_append_time(&text, time, pr_zone(analysis->source), "%Y-%m-%d");
    return pr_buffer_intern(&text);
}

const char *word_time(const Analysis *analysis, PrTime time, PrTime other)
{
    if (word_day(analysis, time) != word_day(analysis, other)) {
        return word_day(analysis, time);
    }
    PrBuffer text = {0};
    pr_append_time(&text, time, pr_zone(analysis->source), "%Y-%m-%d %H:%M:%S");
    return pr_buffer_intern(&text);
}

const char *word_run(const Group *group, const Run *run)
{
    static const char *const KINDS[] = {
        [LANE_MAIN] = "run", [LANE_PULL_REQUEST] = "pull-request run", [LANE_LOCAL] = "local run"};
    if (run->commit == NULL) {
        return pr_intern_format("The newest %s of %s", KINDS[run->lane], group_phrase(group));
    }
    return pr_intern_format("The %s of %s at %s", KINDS[run->lane], group_phrase(group),
                            short_commit(run->commit));
}

const char *word_lane(const Run *run)
{
    if (run->lane != LANE_MAIN) {
        return run->lane == LANE_LOCAL ? "local" : "pull request";
    }
    return run->has_failed && !run->is_reinstated ? "failed" : "main";
}

const char *word_acceptance(const Analysis *analysis, const Group *group, const Run *run)
{
    const char *start = run->commit != NULL        ? short_commit(run->commit)
                        : run->time != PR_NULL_INT ? word_day(analysis, run->time)
                                                   : NULL;
    if (start == NULL) {
        return "If this is intended, remove the older results.";
    }
    return pr_intern_format("If this is intended, make it the new normal: add \u201caccept = %s, "
                            "%s\u201d to the config.",
                            start, group->model);
}

static bool is_web_address(const char *text)
{
    return pr_text_starts(pr_text_of(text), "https://") ||
           pr_text_starts(pr_text_of(text), "http://");
}

/* The page of the run's commit, or of the commits since `earlier` if that is not NULL. */
static const char *commits_url(const Analysis *analysis, const char *earlier, const Run *run)
{
    const char *chosen = analysis->options.repository_url;
    const char *repository = chosen != NULL ? chosen : run->repository_url;
    if (run->commit == NULL || !is_web_address(repository)) {
        return NULL;
    }
    PrBuffer url = {0};
    pr_append_format(&url, "%s/%s/", repository, earlier != NULL ? "compare" : "commit");
    if (earlier != NULL) {
        pr_append_quoted(&url, pr_text_of(earlier), PR_QUOTE_URL);
        pr_append(&url, pr_text_of("..."));
    }
    pr_append_quoted(&url, pr_text_of(run->commit), PR_QUOTE_URL);
    return pr_buffer_intern(&url);
}

const char *change_url(const Analysis *analysis, const Change *change)
{
    const char *earlier = change->last_before->run->commit;
    const Run *run = change->first_after->run;
    return earlier != run->commit ? commits_url(analysis, earlier, run) : NULL;
}

const char *run_url(const Analysis *analysis, const Run *run)
{
    return is_web_address(run->build_url) ? run->build_url : commits_url(analysis, NULL, run);
}
