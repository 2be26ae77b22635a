#include "lib/warehouse/curate/results.h"

#include "lib/warehouse/curate/trial.h"

#include <stdlib.h>

enum { FILE_LIMIT = 1 << 30 };

/* Requests whose mean lengths are further apart than these factors are not the same load. */
static const double INPUT_FACTOR = 1.2;
static const double OUTPUT_FACTOR = 1.5;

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
    if (trial_read(json, file, &trial)) {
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

static bool is_apart(double a, double b, double factor)
{
    return fmax(a, b) > factor * fmin(a, b);
}

static bool is_other_load(const Trial *a, const Trial *b)
{
    return is_apart(a->input_tokens, b->input_tokens, INPUT_FACTOR) ||
           is_apart(a->output_tokens, b->output_tokens, OUTPUT_FACTOR);
}

/* vLLM does not state its request lengths, so a sweep over them would look like repeats. Such a
 * trial is named after the first one of its load. */
static const char *distinct_point(const Results *results, const Trial *trial)
{
    const Trial *first_alike = NULL;
    bool is_swept = false;
    for (const Trial *other = results->trials; other < results->trials + results->count; other++) {
        if (other->point == trial->point && isfinite(other->input_tokens + other->output_tokens)) {
            bool differs = is_other_load(trial, other);
            is_swept |= differs;
            first_alike = first_alike == NULL && !differs ? other : first_alike;
        }
    }
    return is_swept && first_alike != NULL
               ? pr_intern_format("%s, %.0f in, %.0f out", trial->point, first_alike->input_tokens,
                                  first_alike->output_tokens)
               : trial->point;
}

/* The tool's own figure, or else one that was worked out. */
static PrValue figure(const Trial *trial, const char *keys, double otherwise)
{
    double stated = trial_number(trial, keys);
    double value = isnan(stated) ? otherwise : stated;
    return pr_real(isfinite(value) ? value : NAN);
}

static bool add_trial(const Results *results, size_t index, double slo_ms, DuckAppender *appender)
{
    Trial named = results->trials[index];
    named.point = distinct_point(results, &named);
    const Trial *trial = &named;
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
        figure(trial, "median_ttft_ms median_ttft", NAN),
        figure(trial, "p99_ttft_ms", NAN),
        figure(trial, "median_tpot_ms", NAN),
        figure(trial, "median_itl_ms median_itl", NAN),
        figure(trial, "mean_e2el_ms mean_e2e_latency_ms mean_e2e_latency", listed.mean_ms),
        figure(trial, "median_e2el_ms median_e2e_latency_ms median_e2e_latency", listed.p50_ms),
        figure(trial, "p95_e2el_ms p95_e2e_latency_ms", listed.p95_ms),
        figure(trial, "p99_e2el_ms p99_e2e_latency_ms", listed.p99_ms),
        figure(trial, "std_e2el_ms std_e2e_latency_ms", listed.deviation_ms),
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
