#include "lib/warehouse/curate/results.h"

#include "lib/warehouse/curate/trial.h"

#include <stdlib.h>

enum { FILE_LIMIT = 1 << 30 };

/* outcomes.sql reads these. add_trial fills them in this order. */
static const PrColumn COLUMNS[] = {
    {"result", .type = PR_INT},
    {"source_file", .type = PR_TEXT},
    {"workload_point", .type = PR_TEXT},
    {"concurrency_point", .type = PR_INT},
    {"started", .type = PR_TIME},
    {"ended", .type = PR_TIME},
    {.name = "request_count"},
    {.name = "error_rate"},
    {.name = "ttft_ms"},
    {.name = "p99_ttft_ms"},
    {.name = "tpot_ms"},
    {.name = "inter_token_ms"},
    {.name = "mean_latency_ms"},
    {.name = "p50_latency_ms"},
    {.name = "p95_latency_ms"},
    {.name = "p99_latency_ms"},
    {.name = "jitter_ms"},
    {.name = "tokens_per_second"},
    {.name = "requests_per_second"},
    {.name = "request_goodput"},
};

typedef struct Results {
    Staging *staging;
    PrJson **roots;
    size_t root_count;
    Trial *trials;
    size_t count;
} Results;

static Yield *yield_of(const Results *results, const Artifact *file)
{
    return &results->staging->yields[file - results->staging->manifest->files];
}

static void take_value(Results *results, const Artifact *file, const PrJson *json)
{
    Trial trial;
    if (trial_read(json, file, results->staging->metadata.zone, &trial)) {
        results->trials = pr_array_append(results->trials, results->count, sizeof trial);
        results->trials[results->count++] = trial;
        yield_of(results, file)->kind = RESULTS_KIND;
    }
}

/* One result, an array of them, or one on each line. hfbench reads the file too, and reports
 * what is wrong with it. */
static void read_file(Results *results, const Artifact *file)
{
    PrBuffer text = {0};
    PrError ignored;
    pr_read_file(file->local, PR_READ_TEXT, FILE_LIMIT, &text, &ignored);
    PrJsonCursor cursor = {pr_buffer_text(&text), file->path, 1};
    while (pr_json_has_next(&cursor)) {
        PrJsonCursor before = cursor;
        PrJson *root = pr_json_next(&cursor, &ignored);
        if (root == NULL) {
            cursor = before;
            do {
                pr_text_cut(&cursor.rest, '\n');
            } while (cursor.rest.size > 0 && !pr_text_starts(cursor.rest, "{"));
            continue;
        }
        results->roots = pr_array_append(results->roots, results->root_count, sizeof(PrJson *));
        results->roots[results->root_count++] = root;
        take_value(results, file, root);
        for (const PrJson *item = root->kind == PR_JSON_ARRAY ? root->child : NULL; item != NULL;
             item = item->next) {
            take_value(results, file, item);
        }
    }
    free(text.data);
}

/* No two trials end in the same second with the same figures. */
static bool is_repeated(const Trial *trial, PrDict *seen)
{
    const struct {
        const char *point;
        int64_t concurrency;
        PrTime end;
        double figures[3];
    } identity = {trial->point,
                  trial->concurrency,
                  trial->end,
                  {trial->seconds, trial_number(trial, "output_throughput"),
                   trial_number(trial, "p99_ttft_ms")}};
    size_t known = pr_dict_count(seen);
    return trial->end != PR_NULL_INT &&
           pr_dict_add(seen, (PrText){(const char *)&identity, sizeof identity}) < known;
}

/* Summaries stand in for trials only in a run that has nothing nearer to them. */
static void keep_trials(Results *results)
{
    Remove nearest = REMOVE_AGGREGATE;
    for (size_t i = 0; i < results->count; i++) {
        nearest = results->trials[i].remove < nearest ? results->trials[i].remove : nearest;
    }
    PrDict *seen = pr_dict_create();
    size_t kept = 0;
    for (size_t i = 0; i < results->count; i++) {
        const Trial *trial = &results->trials[i];
        Yield *yield = yield_of(results, trial->file);
        if (trial->remove > nearest) {
            yield->excuse = "it sums up trials, and is not one";
        } else if (is_repeated(trial, seen)) {
            yield->excuse = "another file has the same trial";
        } else {
            yield->rows++;
            results->trials[kept++] = *trial;
        }
    }
    results->count = kept;
    pr_dict_destroy(seen);
}

static bool has_lengths(const Trial *trial)
{
    return isfinite(trial->lengths.input + trial->lengths.output);
}

/* vLLM does not state its request lengths, so a sweep over them would look like repeats. Such a
 * trial is named after the first one of its load. */
static const char *distinct_point(const Results *results, const Trial *trial)
{
    if (!has_lengths(trial)) {
        return trial->point;
    }
    const Trial *first_alike = NULL;
    bool is_swept = false;
    for (const Trial *other = results->trials; other < results->trials + results->count; other++) {
        if (other->point == trial->point && has_lengths(other)) {
            bool differs = lengths_are_apart(trial->lengths, other->lengths);
            is_swept |= differs;
            first_alike = first_alike == NULL && !differs ? other : first_alike;
        }
    }
    return is_swept && first_alike != NULL ? point_with_lengths(trial->point, first_alike->lengths)
                                           : trial->point;
}

/* Where a trial lies by its own lengths, and how many lie there. */
typedef struct Place {
    const char *point;
    size_t repeats;
} Place;

/* A trial without a success has no lengths. In a sweep over them, it belongs to the one load of its
 * concurrency that is short of repeats. Without such a load, a guess would spoil a sound point. */
static const char *point_of_failed(const Results *results, const Place *places, size_t index)
{
    const Trial *failed = &results->trials[index];
    size_t most = 0;
    for (size_t i = 0; i < results->count; i++) {
        bool is_swept =
            results->trials[i].point == failed->point && places[i].point != failed->point;
        most = is_swept && places[i].repeats > most ? places[i].repeats : most;
    }
    const Place *gap = NULL;
    bool is_sure = true;
    for (size_t i = 0; i < results->count; i++) {
        const Trial *trial = &results->trials[i];
        if (trial->point == failed->point && trial->concurrency == failed->concurrency &&
            places[i].point != failed->point && places[i].repeats < most) {
            is_sure &= gap == NULL || gap->point == places[i].point;
            gap = &places[i];
        }
    }
    if (gap != NULL && is_sure && gap->repeats + places[index].repeats <= most) {
        return gap->point;
    }
    return most > 0 ? pr_intern_format("%s, lengths unknown", failed->point) : failed->point;
}

static void name_points(const Results *results)
{
    Trial *trials = results->trials;
    Place *places = pr_allocate(results->count, sizeof *places);
    const char **points = pr_allocate(results->count, sizeof *points);
    for (size_t i = 0; i < results->count; i++) {
        places[i].point = distinct_point(results, &trials[i]);
    }
    for (size_t i = 0; i < results->count; i++) {
        for (size_t k = 0; k < results->count; k++) {
            places[i].repeats += places[k].point == places[i].point &&
                                 trials[k].concurrency == trials[i].concurrency;
        }
    }
    for (size_t i = 0; i < results->count; i++) {
        points[i] = trials[i].has_failed ? point_of_failed(results, places, i) : places[i].point;
    }
    for (size_t i = 0; i < results->count; i++) {
        trials[i].point = points[i];
    }
    free(places);
    free(points);
}

/* The tool's own figure, or else one that was worked out. */
static PrValue figure(const Trial *trial, const char *keys, double otherwise)
{
    double stated = trial_number(trial, keys);
    double value = isnan(stated) ? otherwise : stated;
    return pr_real(isfinite(value) ? value : NAN);
}

/* The tools write 0 for the latencies of a trial without a success. */
static PrValue latency(const Trial *trial, const char *keys, double otherwise)
{
    return trial->has_failed ? pr_real(NAN) : figure(trial, keys, otherwise);
}

static bool add_trial(const Results *results, size_t index, double slo_ms, DuckAppender *appender)
{
    const Trial *trial = &results->trials[index];
    RequestFigures listed;
    if (!trial_add_requests(results->staging, trial, slo_ms, &listed)) {
        return false;
    }
    staging_see_time(results->staging, trial->start);
    staging_see_time(results->staging, trial->end);
    double completed = figure(trial, "completed", listed.count - listed.failed).real;
    double sent = fmax(completed + trial_number(trial, "failed"), listed.count);
    sent = isnan(sent) ? figure(trial, "num_prompts", completed).real : sent;
    bool knows_failures = !isnan(trial_number(trial, "failed num_prompts")) || !isnan(listed.count);
    const PrValue row[PR_COUNT(COLUMNS)] = {
        pr_int((int64_t)index),
        pr_text(trial->file->path),
        pr_text(trial->point),
        pr_int(trial->concurrency),
        pr_int(trial->start),
        pr_int(trial->end),
        pr_real(sent >= 0 && sent <= INT32_MAX ? sent : NAN),
        figure(trial, "", knows_failures ? fmax(sent - completed, 0) / sent : NAN),
        latency(trial, "median_ttft_ms median_ttft", NAN),
        latency(trial, "p99_ttft_ms", NAN),
        latency(trial, "median_tpot_ms", NAN),
        latency(trial, "median_itl_ms median_itl", NAN),
        latency(trial, "mean_e2el_ms mean_e2e_latency_ms mean_e2e_latency", listed.mean_ms),
        latency(trial, "median_e2el_ms median_e2e_latency_ms median_e2e_latency", listed.p50_ms),
        latency(trial, "p95_e2el_ms p95_e2e_latency_ms", listed.p95_ms),
        latency(trial, "p99_e2el_ms p99_e2e_latency_ms", listed.p99_ms),
        latency(trial, "std_e2el_ms std_e2e_latency_ms", listed.deviation_ms),
        figure(trial, "output_throughput output_token_throughput", NAN),
        figure(trial, "request_throughput", NAN),
        figure(trial, "request_goodput request_goodput:", listed.timely / trial->seconds),
    };
    return duck_append(appender, row, results->staging->context->error);
}

bool results_read(Staging *staging)
{
    Context *context = staging->context;
    Results results = {.staging = staging};
    const Artifact **files = staging_natural_order(staging);
    for (size_t i = 0; i < staging->manifest->count; i++) {
        const Yield *yield = yield_of(&results, files[i]);
        if (yield->kind == NULL && same(yield->plugin, "hfbench")) {
            read_file(&results, files[i]);
        }
    }
    keep_trials(&results);
    name_points(&results);
    PrValue slo;
    DuckAppender *appender =
        duck_appender_open(staging->duck, "results", COLUMNS, PR_COUNT(COLUMNS), context->error);
    bool ok =
        appender != NULL && metadata_value(&staging->metadata, "latency_slo_ms", PR_REAL, &slo);
    for (size_t i = 0; ok && i < results.count; i++) {
        ok = add_trial(&results, i, slo.real, appender);
    }
    ok = ok && duck_appender_flush(appender, context->error);
    duck_appender_close(appender);
    for (size_t i = 0; i < results.root_count; i++) {
        pr_json_release(results.roots[i]);
    }
    free(results.roots);
    free(results.trials);
    free(files);
    return ok;
}
