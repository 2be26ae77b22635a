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
static int64_t count_failures(const PrJsonApi *json, const PrJson *result)
{
    int64_t failures = 0;
    for (const PrJson *code = json->first(result, "exit_codes"); code != NULL; code = code->next) {
        failures += code->integer != 0;
    }
    return failures;
}

static double peak_memory(const PrJsonApi *json, const PrJson *result)
{
    double peak = NAN;
    for (const PrJson *size = json->first(result, "memory_usage_byte"); size != NULL;
         size = size->next) {
        peak = fmax(peak, size->number);
    }
    return peak;
}

/* The parameters that the command's name does not show, as with --command-name or --setup. */
static const char *hidden_parameters(const Reader *reader, const PrJson *result, const char *name)
{
    const PrHost *host = reader->host;
    PrBuffer text = {0};
    for (const PrJson *item = host->json->first(result, "parameters"); item != NULL;
         item = item->next) {
        if (item->key != NULL && item->text != NULL && strstr(name, item->text) == NULL) {
            host->text->append_format(&text, "%s%s=%s", text.size > 0 ? ", " : "", item->key,
                                      item->text);
        }
    }
    return keep_buffer(host, &text);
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
    const PrHost *host = reader->host;
    Run run = reader_blank_run(reader, TOOL_HYPERFINE);
    run.model = reader_text(reader, result, "command");
    if (run.model == NULL) {
        reader_skip(reader, host->memory->format("a result has no command"));
        return;
    }
    const PrJson *times = host->json->member(result, "times");
    int64_t failures = count_failures(host->json, result);
    run.variant = hidden_parameters(reader, result, run.model);
    run.samples = times != NULL ? (int64_t)times->count : 0;
    run.failures = (double)failures;
    run.has_failed = failures > 0;
    run.is_broken = failures > 0;
    history_add_run(host, &reader->history, &run);
    for (size_t i = 0; i < PR_COUNT(TIMES); i++) {
        const PrJson *value = host->json->member(result, TIMES[i].metric);
        reader_add_measure(reader, (Measure){.metric = TIMES[i].metric,
                                             .label = TIMES[i].label,
                                             .value = reader_number(reader, value),
                                             .unit = "s",
                                             .better = PR_BETTER_LOWER,
                                             .is_minor = i > 0});
    }
    add_minor(reader, "memory", peak_memory(host->json, result), "B");
    add_minor(reader, "failed_runs", (double)failures, NULL);
}

static bool read_results(Reader *reader, const PrJson *root)
{
    const PrJsonApi *json = reader->host->json;
    const PrJson *first = json->first(root, "results");
    if (json->member(first, "command") == NULL || json->member(first, "mean") == NULL) {
        return false;
    }
    for (const PrJson *result = first; result != NULL; result = result->next) {
        read_result(reader, result);
    }
    return true;
}

const Format HYPERFINE_FORMAT = {probe, read_results};
