/* Google Benchmark's --benchmark_format=json. The repetitions of a benchmark make one run. */
#include "hfbench/formats/format.h"

#include <stdlib.h>

/* Every other number in a row is a counter. */
static const char *const BOOKKEEPING[] = {
    "family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads",
    "iterations",
};

/* Rows that one benchmark wrote, and that measure it. */
typedef struct Samples {
    const PrJson **rows;
    size_t count;
} Samples;

static PrClaim probe(PrText head)
{
    return head_has_key(head, "context") && head_has_key(head, "num_cpus") ? PR_CLAIM_SURE
                                                                           : PR_CLAIM_NO;
}

/* The aggregate that a row holds, or NULL. Before 2018 only the ending of the name told. */
static const char *aggregate_of(const PrJson *row)
{
    static const char *const ENDINGS[] = {"_mean", "_median", "_stddev", "_BigO", "_RMS"};
    if (pr_json_member(row, "run_type") != NULL) {
        return pr_json_text(row, "aggregate_name");
    }
    for (size_t i = 0; i < PR_COUNT(ENDINGS); i++) {
        if (pr_text_ends(pr_text_of(pr_json_text(row, "name")), ENDINGS[i])) {
            return ENDINGS[i] + 1;
        }
    }
    return NULL;
}

static const char *benchmark_of(const PrJson *row)
{
    const char *aggregate = aggregate_of(row);
    PrText name = pr_text_of(pr_json_text(row, "run_name"));
    if (name.size == 0) {
        name = pr_text_of(pr_json_text(row, "name"));
        if (aggregate != NULL && name.size > strlen(aggregate)) {
            name.size -= strlen(aggregate) + 1;
        }
    }
    return pr_intern(name);
}

static bool is_time(const char *key)
{
    return strcmp(key, "real_time") == 0 || strcmp(key, "cpu_time") == 0;
}

static double seconds_per_unit(const PrJson *row)
{
    const char *unit = pr_json_text(row, "time_unit");
    return unit_seconds(unit != NULL ? unit : "ns");
}

static bool is_measurement(const PrJson *member)
{
    for (size_t i = 0; i < PR_COUNT(BOOKKEEPING); i++) {
        if (strcmp(member->key, BOOKKEEPING[i]) == 0) {
            return false;
        }
    }
    return member->kind == PR_JSON_NUMBER;
}

/* Lists the metric's value in each repetition, and compares their median. */
static void add_metric(Reader *reader, Samples samples, const char *key)
{
    Measure measure = {
        .metric = key,
        .unit = is_time(key) ? "s" : pr_unit_of_name(key, NULL),
        .better = pr_better_of_name(key),
        .is_minor = strcmp(key, "real_time") != 0,
        .use = USE_LISTED,
    };
    double *values = pr_allocate(samples.count, sizeof *values);
    for (size_t i = 0; i < samples.count; i++) {
        double scale = is_time(key) ? seconds_per_unit(samples.rows[i]) : 1;
        values[i] = pr_json_number(samples.rows[i], key) * scale;
        measure.value = values[i];
        reader_add_measure(reader, measure);
    }
    measure.value = pr_quantile(values, samples.count, 0.5);
    measure.use = USE_COMPARED;
    reader_add_measure(reader, measure);
    free(values);
}

/* Counts a row that gave no result as skipped. */
static bool is_usable(Reader *reader, const PrJson *row, const char *name)
{
    const char *cause = NULL;
    if (pr_json_flag(row, "error_occurred", false)) {
        cause = "failed";
    } else if (pr_json_flag(row, "skipped", false)) {
        cause = "was skipped";
    } else if (isnan(seconds_per_unit(row) * pr_json_number(row, "real_time"))) {
        cause = "has no real_time in a known time_unit";
    } else {
        return reader_allows_size(reader, row);
    }
    static const char *const DETAILS[] = {"error_message", "skip_message", NULL};
    const char *detail = reader_first_text(row, DETAILS);
    reader_skip(reader, pr_format("%s %s%s%s", name, cause, detail != NULL ? ": " : "",
                                  detail != NULL ? detail : ""));
    return false;
}

/* Reads the benchmark whose rows start at `row`, and returns the row after them. */
static const PrJson *read_benchmark(Reader *reader, Run run, const PrJson *row)
{
    Samples samples = {0};
    const PrJson *middle = NULL;
    bool has_error = false;
    run.model = benchmark_of(row);
    for (; row != NULL && benchmark_of(row) == run.model; row = row->next) {
        PrText aggregate = pr_text_of(aggregate_of(row));
        has_error |= pr_json_flag(row, "error_occurred", false);
        if (pr_text_is(aggregate, "median") || (pr_text_is(aggregate, "mean") && middle == NULL)) {
            middle = row;
        } else if (aggregate.size == 0 && is_usable(reader, row, run.model)) {
            samples.rows = pr_array_append(samples.rows, samples.count, sizeof(PrJson *));
            samples.rows[samples.count++] = row;
        }
    }
    /* With --benchmark_report_aggregates_only, the middle stands in for the repetitions. */
    Samples used = samples;
    if (samples.count == 0 && middle != NULL && is_usable(reader, middle, run.model)) {
        used = (Samples){&middle, 1};
    }
    if (used.count > 0) {
        run.samples = (int64_t)samples.count;
        history_add_run(&reader->history, &run);
        for (const PrJson *member = used.rows[0]->child; member != NULL; member = member->next) {
            if (is_measurement(member)) {
                add_metric(reader, used, member->key);
            }
        }
    } else if (has_error) {
        run.is_broken = run.has_failed = true;
        history_add_run(&reader->history, &run);
    }
    free(samples.rows);
    return row;
}

static bool read_results(Reader *reader, const PrJson *root)
{
    static const char *const COMMIT_KEYS[] = {"commit_sha", "commit", "git_commit", "git_sha",
                                              NULL};
    const PrJson *context = pr_json_member(root, "context");
    if (context == NULL || pr_json_member(root, "benchmarks") == NULL) {
        return false;
    }
    Run run = reader_blank_run(reader, TOOL_GOOGLE);
    run.time = reader_time(reader, context, "date");
    run.commit = reader_first_text(context, COMMIT_KEYS);
    reader_take_fields(&run, context);
    for (const PrJson *row = pr_json_first(root, "benchmarks"); row != NULL;) {
        row = read_benchmark(reader, run, row);
    }
    return true;
}

const Format GOOGLE_FORMAT = {probe, read_results};
