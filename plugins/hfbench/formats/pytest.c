/* pytest-benchmark's --benchmark-json, and the runs it saves. */
#include "hfbench/formats/format.h"

static const Measure STATISTICS[] = {
    {.metric = "median", .label = "median time", .unit = "s", .better = PR_BETTER_LOWER},
    {.metric = "mean",
     .label = "mean time",
     .unit = "s",
     .better = PR_BETTER_LOWER,
     .is_minor = true},
    {.metric = "min",
     .label = "least time",
     .unit = "s",
     .better = PR_BETTER_LOWER,
     .is_minor = true},
    {.metric = "max",
     .label = "most time",
     .unit = "s",
     .better = PR_BETTER_LOWER,
     .is_minor = true},
    {.metric = "stddev", .unit = "s", .better = PR_BETTER_LOWER, .is_minor = true},
    {.metric = "ops", .unit = "calls/s", .better = PR_BETTER_HIGHER, .is_minor = true},
};

static PrClaim probe(PrText head)
{
    /* Keys come in any order, and the ones before "benchmarks" or in it can be long. */
    bool has_machine =
        head_has_key(head, "machine_info") && head_has_key(head, "python_implementation");
    bool has_benchmark = head_has_key(head, "benchmarks") && head_has_key(head, "fullname");
    return has_machine || has_benchmark ? PR_CLAIM_SURE : PR_CLAIM_NO;
}

static void read_benchmark(Reader *reader, Run run, const PrJson *benchmark)
{
    static const char *const NAME_KEYS[] = {"fullname", "name", NULL};
    const PrJson *stats = pr_json_member(benchmark, "stats");
    run.model = reader_first_text(benchmark, NAME_KEYS);
    if (run.model == NULL || stats == NULL) {
        reader_skip(reader, pr_format("a benchmark has no name or no stats"));
        return;
    }
    run.samples = pr_json_integer(stats, "rounds");
    history_add_run(&reader->history, &run);
    for (size_t i = 0; i < PR_COUNT(STATISTICS); i++) {
        Measure measure = STATISTICS[i];
        measure.value = reader_number(pr_json_member(stats, measure.metric));
        reader_add_measure(reader, measure);
    }
}

static bool read_results(Reader *reader, const PrJson *root)
{
    if (pr_json_member(root, "machine_info") == NULL ||
        pr_json_member(root, "benchmarks") == NULL) {
        return false;
    }
    Run run = reader_blank_run(reader, TOOL_PYTEST);
    run.time = reader_time(reader, root, "datetime");
    run.commit = reader_text(pr_json_member(root, "commit_info"), "id");
    run.branch = reader_branch(pr_json_member(root, "commit_info"));
    reader_take_fields(&run, pr_json_member(root, "machine_info"));
    PrText commit = pr_text_of(run.commit);
    if (pr_text_is(commit, "unversioned") || pr_text_is(commit, "unknown")) {
        run.commit = NULL;
    }
    for (const PrJson *item = pr_json_first(root, "benchmarks"); item != NULL; item = item->next) {
        read_benchmark(reader, run, item);
    }
    return true;
}

const Format PYTEST_FORMAT = {probe, read_results};
