/* Benchmark history, from a Hugging Face dataset or from result files. */
#include "hfbench/accept.h"
#include "hfbench/branches.h"
#include "hfbench/facts.h"
#include "hfbench/findings.h"
#include "hfbench/formats/format.h"
#include "hfbench/gaps.h"
#include "hfbench/gate.h"
#include "hfbench/inputs.h"
#include "hfbench/loads.h"
#include "hfbench/repeats.h"
#include "hfbench/span.h"
#include "hfbench/tables.h"
#include "hfbench/trials.h"

static const unsigned char REPORT[] = {
#include "plugins/hfbench/report.conf.inc"
};

static void report(const Analysis *analysis)
{
    span_announce(analysis);
    tables_write_runs(analysis);
    tables_write_series(analysis);
    findings_of_gate(analysis);
    findings_of_series(analysis);
    findings_of_gaps(analysis);
    facts_relate_hosts(analysis);
    if (analysis->series.charts_left_out > 0) {
        pr_note(analysis->source, PR_INFO, NULL, 0,
                "series without a chart: %zu; max_charts allows %zu",
                analysis->series.charts_left_out, analysis->options.max_charts);
    }
}

static bool analyse(Analysis *analysis, PrError *error)
{
    const Options *options = &analysis->options;
    History *history = &analysis->history;
    history_sort(history);
    size_t repeats = repeats_drop(history);
    if (repeats > 0) {
        pr_note(analysis->source, PR_INFO, NULL, 0, "runs left out because they repeat others: %zu",
                repeats);
    }
    pr_provenance(analysis->source, "runs", "read", pr_counted((int64_t)history->run_count, "run"));
    loads_name(history);
    history_count_frames(history);
    history_number_lineages(history);
    branches_sort(history);
    options_apply(options, history);
    size_t listed = span_mark(analysis);
    if (!trials_choose(analysis, error)) {
        return false;
    }
    if (listed == 0) {
        pr_nothing_found(analysis->source, "No data found");
        return true;
    }
    accept_shifts(analysis->source, options, history);
    gate_judge(options, history);
    analysis->groups = groups_find(options, history);
    analysis->series = series_find(options, history, &analysis->groups);
    gaps_find(analysis);
    report(analysis);
    return true;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    Analysis analysis = {.source = source};
    bool ok = options_read(source, &analysis.options, error) &&
              inputs_load(source, &analysis.history, error) && analyse(&analysis, error);
    free(analysis.gaps);
    series_release(&analysis.series);
    groups_release(&analysis.groups);
    history_release(&analysis.history);
    options_release(&analysis.options);
    return ok;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "hfbench",
    .summary = "Benchmark history and its regressions, from a Hugging Face dataset or result files",
    .options = HFBENCH_OPTIONS,
    .tables = HFBENCH_TABLES,
    .probe = format_probe,
    .read = read_source,
    .report = (const char *)REPORT,
};
