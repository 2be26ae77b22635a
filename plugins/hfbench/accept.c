#include "hfbench/accept.h"

#include <fnmatch.h>
#include <stdlib.h>

static bool has_commit(const Acceptance *acceptance, const Run *run)
{
    return acceptance->commit != NULL && commit_matches(run->commit, acceptance->commit);
}

/* A name such as test_sort[1000] is no pattern for itself. */
static bool has_model(const Acceptance *acceptance, const Run *run)
{
    const char *model = run->model != NULL ? run->model : "";
    return strcmp(acceptance->model, model) == 0 || fnmatch(acceptance->model, model, 0) == 0;
}

static bool starts_shift(const Acceptance *acceptance, const Run *run)
{
    if (acceptance->commit == NULL) {
        return run->time >= acceptance->time;
    }
    return run->lane == LANE_MAIN && has_commit(acceptance, run);
}

/* Not every benchmark runs at every commit, so each takes its first run from that point on. */
static size_t mark_runs(const Acceptance *acceptance, History *history)
{
    bool *awaits = pr_allocate(history->lineage_count, sizeof *awaits);
    bool has_started = false;
    size_t count = 0;
    for (size_t i = 0; i < history->run_count; i++) {
        Run *run = &history->runs[i];
        has_started = has_started || starts_shift(acceptance, run);
        bool is_first = has_started && run_is_on_main(run) && awaits[run->lineage];
        if (run_is_on_main(run)) {
            awaits[run->lineage] = !has_started;
        }
        if ((is_first || has_commit(acceptance, run)) && has_model(acceptance, run)) {
            run->is_accepted = true;
            count++;
        }
    }
    free(awaits);
    return count;
}

void accept_shifts(PrSource *source, const Options *options, History *history)
{
    for (size_t i = 0; i < options->acceptance_count; i++) {
        const Acceptance *acceptance = &options->acceptances[i];
        if (mark_runs(acceptance, history) == 0) {
            pr_note(source, PR_WARNING, NULL, 0, "accept = %s fits no run", acceptance->written);
        }
    }
}
