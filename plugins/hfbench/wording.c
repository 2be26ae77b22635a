#include "hfbench/wording.h"

#include <stdio.h>
#include <stdlib.h>

const char *word_share(double share)
{
    enum { PERCENT = 100, LEAST_WITHOUT_DECIMAL = 10 };
    double percent = fabs(share) * PERCENT;
    return pr_intern_format(percent >= LEAST_WITHOUT_DECIMAL ? "%.0f%%" : "%.2g%%", percent);
}

const char *word_lane(const Run *run)
{
    if (run->lane != LANE_MAIN) {
        return run->lane == LANE_LOCAL ? "local" : "pull request";
    }
    return run->has_failed && !run->is_reinstated ? "failed" : "main";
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
    return keep_buffer(&url);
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
