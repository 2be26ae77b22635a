/* hyperfine's --export-json. It has no date, so runs follow the order of their files. */
#include "hfbench/formats/format.h"

static const struct {
    const char *metric;
    const char *label;
} TIMES[] = {
    {"mean", "mean time"},     {"median", "median time"}, {"min", "least time"},
    {"max", "most time"},      {"stddev", "stddev"},      {"user", "user time"},
    {"system", "system time"},
};

static PrClaim probe(PrText head)
{
    bool is_ours = head_has_key(head, "results") && head_has_key(head, "command") &&
                   head_has_key(head, "mean") && head_has_key(head, "stddev");
    return is_ours ? PR_CLAIM_SURE : PR_CLAIM_NO;
}

/* A null exit code means that a signal ended the command. */
static int64_t count_failures(const PrJson *result)
{
    int64_t failures = 0;
    for (const PrJson *code = pr_json_first(result, "exit_codes"); code != NULL;
         code = code->next) {
        failures += code->integer != 0;
    }
    return failures;
}

static double peak_memory(const PrJson *result)
{
    double peak = NAN;
    for (const PrJson *size = pr_json_first(result, "memory_usage_byte"); size != NULL;
         size = size->next) {
        peak = fmax(peak, size->number);
    }
    return peak;
}

/* The parameters that the command's name does not show, as with --command-name or --setup. */
static const char *hidden_parameters(const PrJson *result, const char *name)
{
    PrBuffer text = {0};
    for (const PrJson *item = pr_json_first(result, "parameters"); item != NULL;
         item = item->next) {
        if (item->key != NULL && item->text != NULL && strstr(name, item->text) == NULL) {
            pr_append_format(&text, "%s%s=%s", text.size > 0 ? ", " : "", item->key, item->text);
        }
    }
    return keep_text(pr_buffer_intern(&text));
}

static void add_minor(Reader *reader, const char *metric, double value, const char *unit)
{
    reader_add_measure(reader, (Measure){.metric = metric,
                                         .value = value,
                                         .unit = unit,
                                         .better = PR_BETTER_LOWER,
                                         .is_minor = true});
}

static void read_result(Reader *reader, const PrJson *result)
{
    Run run = reader_blank_run(reader, TOOL_HYPERFINE);
    run.model = reader_text(result, "command");
    if (run.model == NULL) {
        reader_skip(reader, pr_format("a result has no command"));
        return;
    }
    const PrJson *times = pr_json_member(result, "times");
    int64_t failures = count_failures(result);
    run.variant = hidden_parameters(result, run.model);
    run.samples = times != NULL ? (int64_t)times->count : 0;
    run.failures = (double)failures;
    run.has_failed = failures > 0;
    run.is_broken = failures > 0;
    history_add_run(&reader->history, &run);
    for (size_t i = 0; i < PR_COUNT(TIMES); i++) {
        const PrJson *value = pr_json_member(result, TIMES[i].metric);
        reader_add_measure(reader, (Measure){.metric = TIMES[i].metric,
                                             .label = TIMES[i].label,
                                             .value = reader_number(value),
                                             .unit = "s",
                                             .better = PR_BETTER_LOWER,
                                             .is_minor = i > 0});
    }
    add_minor(reader, "memory", peak_memory(result), "B");
    add_minor(reader, "failed_runs", (double)failures, NULL);
}

static bool read_results(Reader *reader, const PrJson *root)
{
    const PrJson *first = pr_json_first(root, "results");
    if (pr_json_member(first, "command") == NULL || pr_json_member(first, "mean") == NULL) {
        return false;
    }
    for (const PrJson *result = first; result != NULL; result = result->next) {
        read_result(reader, result);
    }
    return true;
}

const Format HYPERFINE_FORMAT = {probe, read_results};
