/* github-action-benchmark: its custom result files, and the history it keeps in data.js. */
#include "hfbench/formats/format.h"

static PrClaim probe(PrText head)
{
    if (head_has_key(head, "lastUpdate") && head_has_key(head, "entries")) {
        return PR_CLAIM_SURE;
    }
    bool is_custom = pr_text_starts(head, "[") && head_has_key(head, "name") &&
                     head_has_key(head, "unit") && head_has_key(head, "value");
    return is_custom ? PR_CLAIM_LIKELY : PR_CLAIM_NO;
}

/* Some tools choose the unit to suit each value, so durations are compared in seconds. */
static void add_value(Reader *reader, Measure measure)
{
    double seconds = unit_seconds(measure.unit);
    if (isnan(seconds)) {
        measure.label = pr_better_of_unit(measure.unit) == PR_BETTER_HIGHER ? "rate" : NULL;
        reader_add_measure(reader, measure);
        return;
    }
    measure.use = USE_LISTED;
    reader_add_measure(reader, measure);
    measure.use = USE_COMPARED;
    measure.label = "time";
    measure.value *= seconds;
    measure.unit = "s";
    reader_add_measure(reader, measure);
}

static void read_bench(Reader *reader, Run run, const PrJson *bench, PrBetter better)
{
    double value = reader_number(pr_json_member(bench, "value"));
    run.model = reader_text(bench, "name");
    if (run.model == NULL || !isfinite(value)) {
        reader_skip(reader, pr_format("%s has no name, or no number for its value",
                                      run.model != NULL ? run.model : "a benchmark"));
        return;
    }
    history_add_run(&reader->history, &run);
    add_value(reader, (Measure){.metric = "value",
                                .value = value,
                                .unit = pr_json_text(bench, "unit"),
                                .better = better});
}

/* One direction holds for a whole custom file. It is not written there, but units can tell. */
static PrBetter custom_direction(const PrJson *benches)
{
    bool has_higher = false;
    bool has_lower = false;
    for (const PrJson *bench = benches->child; bench != NULL; bench = bench->next) {
        PrBetter better = pr_better_of_unit(pr_json_text(bench, "unit"));
        has_higher |= better == PR_BETTER_HIGHER;
        has_lower |= better == PR_BETTER_LOWER;
    }
    if (has_higher == has_lower) {
        return PR_BETTER_NEITHER;
    }
    return has_higher ? PR_BETTER_HIGHER : PR_BETTER_LOWER;
}

static void read_custom(Reader *reader, const PrJson *benches)
{
    PrBetter shared = custom_direction(benches);
    for (const PrJson *bench = benches->child; bench != NULL; bench = bench->next) {
        PrBetter own = pr_better_of_unit(pr_json_text(bench, "unit"));
        read_bench(reader, reader_blank_run(reader, TOOL_ACTION), bench,
                   own != PR_BETTER_NEITHER ? own : shared);
    }
}

static PrBetter tool_direction(PrText tool, const char *unit)
{
    if (pr_text_is(tool, "customSmallerIsBetter")) {
        return PR_BETTER_LOWER;
    }
    /* Go and JMH report rates beside their times. */
    bool is_higher = pr_text_is(tool, "customBiggerIsBetter") || pr_text_is(tool, "pytest") ||
                     pr_text_is(tool, "benchmarkjs") || pr_better_of_unit(unit) == PR_BETTER_HIGHER;
    return is_higher ? PR_BETTER_HIGHER : PR_BETTER_LOWER;
}

static void read_entry(Reader *reader, Run run, const PrJson *entry)
{
    PrText tool = pr_text_of(pr_json_text(entry, "tool"));
    run.time = reader_time(reader, entry, "date");
    run.commit = reader_text(pr_json_member(entry, "commit"), "id");
    for (const PrJson *bench = pr_json_first(entry, "benches"); bench != NULL;
         bench = bench->next) {
        read_bench(reader, run, bench, tool_direction(tool, pr_json_text(bench, "unit")));
    }
}

static void read_history(Reader *reader, const PrJson *root)
{
    const PrJson *suites = pr_json_member(root, "entries");
    Run run = reader_blank_run(reader, TOOL_ACTION);
    run.repository_url = reader_text(root, "repoUrl");
    for (const PrJson *suite = suites->child; suite != NULL; suite = suite->next) {
        run.variant = suites->count > 1 ? keep_text(suite->key) : NULL;
        for (const PrJson *entry = suite->child; entry != NULL; entry = entry->next) {
            read_entry(reader, run, entry);
        }
    }
}

static bool read_results(Reader *reader, const PrJson *root)
{
    if (pr_json_member(root, "lastUpdate") != NULL && pr_json_member(root, "entries") != NULL) {
        read_history(reader, root);
        return true;
    }
    if (root->kind == PR_JSON_ARRAY && pr_json_member(root->child, "name") != NULL &&
        pr_json_member(root->child, "value") != NULL) {
        read_custom(reader, root);
        return true;
    }
    return false;
}

const Format ACTION_FORMAT = {probe, read_results};
