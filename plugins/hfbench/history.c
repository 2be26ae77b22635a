#include "hfbench/history.h"

#include <stdlib.h>

Run *history_add_run(History *history, const Run *run)
{
    history->runs = pr_array_reserve(history->runs, &history->run_capacity, history->run_count + 1,
                                     sizeof *history->runs);
    Run *added = &history->runs[history->run_count];
    *added = *run;
    added->sequence = history->run_count++;
    added->first_measure = history->measure_count;
    added->measure_count = 0;
    return added;
}

static Measure *extend_measures(History *history, size_t count)
{
    history->measures = pr_array_reserve(history->measures, &history->measure_capacity,
                                         history->measure_count + count, sizeof *history->measures);
    history->measure_count += count;
    history->runs[history->run_count - 1].measure_count += count;
    return &history->measures[history->measure_count - count];
}

Measure *history_add_measure(History *history, Measure measure)
{
    if (!isfinite(measure.value)) {
        return NULL;
    }
    measure.metric = pr_intern(pr_text_of(measure.metric));
    measure.label = measure.label != NULL ? keep_text(measure.label) : measure.metric;
    measure.unit = keep_text(measure.unit);
    measure.tolerance = (Tolerance){NAN, NAN, NAN};
    measure.limit = NAN;
    measure.baseline = NAN;
    Measure *added = extend_measures(history, 1);
    *added = measure;
    return added;
}

void history_take(History *history, History *part)
{
    for (size_t i = 0; i < part->run_count; i++) {
        const Run *run = &part->runs[i];
        history_add_run(history, run);
        if (run->measure_count > 0) {
            memcpy(extend_measures(history, run->measure_count), run_measures(part, run),
                   run->measure_count * sizeof(Measure));
        }
    }
    part->run_count = 0;
    part->measure_count = 0;
}

static int compare_runs(const void *left, const void *right)
{
    const Run *a = left;
    const Run *b = right;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void history_sort(History *history)
{
    if (history->run_count > 0) {
        qsort(history->runs, history->run_count, sizeof *history->runs, compare_runs);
    }
}

void history_number_lineages(History *history)
{
    PrDict *lineages = pr_dict_create();
    for (size_t i = 0; i < history->run_count; i++) {
        Run *run = &history->runs[i];
        const char *const *keys = run->cohort.keys;
        const char *by_cohort[] = {keys[COHORT_WORKLOAD], keys[COHORT_VARIANT],
                                   keys[COHORT_HARDWARE]};
        const char *by_name[] = {run->model, run->gpu, run->variant, keys[COHORT_VARIANT]};
        run->lineage = cohort_key_count(&run->cohort) == COHORT_KEY_COUNT
                           ? number_texts(lineages, by_cohort, PR_COUNT(by_cohort))
                           : number_texts(lineages, by_name, PR_COUNT(by_name));
    }
    history->lineage_count = pr_dict_count(lineages);
    pr_dict_destroy(lineages);
}

void history_count_frames(History *history)
{
    const char *throughput = keep_text("throughput");
    PrDict *models = pr_dict_create();
    for (size_t i = 0; i < history->run_count; i++) {
        if (history->runs[i].makes_video) {
            pr_dict_add(models, pr_text_of(history->runs[i].model));
        }
    }
    for (size_t i = 0; i < history->run_count; i++) {
        const Run *run = &history->runs[i];
        bool counts_frames = pr_dict_find(models, pr_text_of(run->model)) != PR_NOT_FOUND;
        for (size_t j = 0; counts_frames && j < run->measure_count; j++) {
            Measure *measure = &run_measures(history, run)[j];
            measure->unit = measure->metric == throughput ? keep_text("frames/s") : measure->unit;
        }
    }
    pr_dict_destroy(models);
}

const Run *history_newest_record(const History *history)
{
    for (size_t i = history->run_count; i-- > 0 && history->runs[i].time != PR_NULL_INT;) {
        if (history->runs[i].tool == TOOL_RECORD) {
            return &history->runs[i];
        }
    }
    return NULL;
}

void history_release(History *history)
{
    free(history->runs);
    free(history->measures);
    *history = (History){0};
}

Measure *run_measures(const History *history, const Run *run)
{
    return run->measure_count > 0 ? &history->measures[run->first_measure] : NULL;
}

bool run_is_on_main(const Run *run)
{
    return run->lane == LANE_MAIN && !run->is_broken;
}

bool is_long_ago(const Run *run, PrTime time)
{
    return run->time != PR_NULL_INT && time != PR_NULL_INT &&
           run->time < time - REMEMBERED_DAYS * PR_DAY;
}

size_t cohort_key_count(const Cohort *cohort)
{
    size_t count = 0;
    for (size_t key = 0; key < COHORT_KEY_COUNT; key++) {
        count += cohort->keys[key] != NULL;
    }
    return count;
}

const char *keep_text(const char *text)
{
    return text != NULL && text[0] != '\0' ? pr_intern(pr_text_of(text)) : NULL;
}

size_t number_texts(PrDict *dict, const char *const *texts, size_t count)
{
    return pr_dict_add(dict, (PrText){(const char *)texts, count * sizeof *texts});
}

const char *short_commit(const char *commit)
{
    if (commit == NULL) {
        return "unknown";
    }
    return pr_intern((PrText){commit, strnlen(commit, SHORT_COMMIT_SIZE)});
}
