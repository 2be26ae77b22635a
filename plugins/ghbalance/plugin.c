/* ghbalance: how long CI tests take, and how to spread them evenly over shards. */
#include "ghbalance/export/export.h"
#include "ghbalance/findings/findings.h"
#include "ghbalance/github/fetch.h"
#include "ghbalance/read/files.h"
#include "ghbalance/read/matrix.h"
#include "ghbalance/read/modules.h"
#include "ghbalance/read/namesakes.h"
#include "ghbalance/tables.h"

static const char REPORT[] = {
#include "plugins/ghbalance/report.conf.inc"
};

#define DURATION(option, usual, text)                                                  \
    {                                                                                  \
        .name = (option), .type = PR_OPTION_DURATION, .fallback = (usual), .max = 1e7, \
        .help = (text)                                                                 \
    }
#define PERCENT(option, usual, text)                                                 \
    {                                                                                \
        .name = (option), .type = PR_OPTION_NUMBER, .fallback = (usual), .max = 1e4, \
        .help = (text)                                                               \
    }

static const PrOption OPTIONS[] = {
    {.name = "repo",
     .environment = "GITHUB_REPOSITORY",
     .help = "OWNER/NAME of the repository to fetch from, if there is no path."},
    {.name = "token",
     .environment = "GITHUB_TOKEN, GH_TOKEN",
     .secret = true,
     .help = "A token that may read the repository's Actions."},
    {.name = "api_url",
     .environment = "GITHUB_API_URL",
     .fallback = "https://api.github.com",
     .help = "The server; https://HOST/api/v3 for GitHub Enterprise Server."},
    {.name = "limit",
     .type = PR_OPTION_INTEGER,
     .fallback = "1000",
     .min = 1,
     .max = 1000000,
     .help = "How many of the newest runs to look at."},
    {.name = "workflow", .help = "Only runs of this workflow: its file, id or name."},
    {.name = "branch", .help = "Only runs on this branch."},
    {.name = "event", .help = "Only runs started by this event, such as push or schedule."},
    {.name = "status", .help = "Only runs with this status or conclusion, such as success."},
    {.name = "exclude_workflow", .help = "Leave out workflows whose name matches this pattern."},
    {.name = "job_prefix",
     .type = PR_OPTION_LIST,
     .help = "Only jobs whose name starts with one of these, or matches job_pattern."},
    {.name = "job_pattern", .help = "Only jobs whose name matches this, or has a job_prefix."},
    {.name = "exclude_job", .help = "Leave out jobs whose name matches this pattern."},
    {.name = "timing_pattern",
     .fallback = DEFAULT_TIMING_PATTERN,
     .help = "A test's time in a log, with groups test, elapsed and perhaps estimate and outcome."},
    {.name = "failure_pattern",
     .fallback = DEFAULT_FAILURE_PATTERN,
     .help = "Says that the last attempt at the group test failed."},
    {.name = "timeout_pattern",
     .fallback = DEFAULT_TIMEOUT_PATTERN,
     .help = "An attempt that timed out, with groups test and perhaps elapsed."},
    {.name = "shard_pattern",
     .fallback = DEFAULT_SHARD_PATTERN,
     .help = "Splits a job's name into groups suite and perhaps shard and run."},
    {.name = "checkout_pattern",
     .fallback = DEFAULT_CHECKOUT_PATTERN,
     .help = "The runner's checkout folder, which is cut from the start of a test's path."},
    {.name = "guess_retries",
     .type = PR_OPTION_FLAG,
     .fallback = "no",
     .help = "Also take a time that is a whole multiple of its estimate for a retried attempt."},
    DURATION("min_slowdown", "1s", "The smallest slowdown of a test that is reported."),
    PERCENT("min_slowdown_percent", "10", "The same, in percent of the earlier time."),
    {.name = "accept",
     .type = PR_OPTION_LINES,
     .help = "A date or commit up to which slowdowns are intended; after a comma, the tests."},
    {.name = "mended_after",
     .type = PR_OPTION_INTEGER,
     .fallback = "3",
     .min = 1,
     .max = 1000000,
     .help = "Passes in a row, for each failure, after which that is no longer a warning."},
    PERCENT("retry_percent", "10", "The share of a test's runs that must need a retry."),
    DURATION("estimate_error", "30s", "How far an estimate must be off to be called wrong."),
    PERCENT("estimate_error_percent", "30", "The same, in percent of the estimate."),
    DURATION("min_saving", "10s", "The smallest saving from even shards that is reported."),
    PERCENT("min_saving_percent", "3", "The same, in percent of the slowest shard."),
    DURATION("large_saving", "1min", "The saving from which uneven shards are a warning."),
    PERCENT("large_saving_percent", "10", "The same, in percent of the slowest shard."),
    DURATION("long_queue", "5min", "The usual wait for a runner that is reported."),
    PERCENT("long_queue_percent", "25", "The same, in percent of the job's duration."),
    {.name = "shards",
     .type = PR_OPTION_INTEGER,
     .min = 1,
     .max = 10000,
     .help = "Plan for this many shards, not for as many as each suite has."},
    {.name = "plan_output", .type = PR_OPTION_PATH, .help = "Write the shard plan here, as JSON."},
    {.name = "durations_output",
     .type = PR_OPTION_PATH,
     .help = "Write each test's usual time here, as pytest-split reads it."},
    {.name = "output",
     .type = PR_OPTION_PATH,
     .help = "Write the balance script's JSON here and its CSV beside it, and print its table."},
    {.name = "step_summary",
     .type = PR_OPTION_PATH,
     .environment = "GITHUB_STEP_SUMMARY",
     .help = "With output, append the script's Markdown summary to this file."},
    {.name = "script_lines",
     .type = PR_OPTION_FLAG,
     .help = "With output, print the script's table even with -q."},
    {.name = "cache",
     .type = PR_OPTION_FLAG,
     .fallback = "yes",
     .help = "Keep what finished jobs showed, so that they are fetched once."},
    {.name = "connections",
     .type = PR_OPTION_INTEGER,
     .fallback = "4",
     .min = 1,
     .max = 32,
     .help = "How many logs to download at once."},
    {.name = "max_wait",
     .type = PR_OPTION_DURATION,
     .fallback = "15min",
     .max = 86400,
     .help = "How long one request may wait for a rate limit or an outage to pass."},
    {0},
};

static bool gather(History *history, PrError *error)
{
    size_t path_count = 0;
    Names names;
    LogRules rules = {0};
    pr_paths(history->source, &path_count);
    bool ok = names_open(&names, history->source, error) &&
              log_rules_compile(&rules, history->source, error) &&
              (path_count > 0 ? files_read(history, &names, &rules, error)
                              : github_fetch(history, &names, &rules, error));
    if (ok) {
        names_resolve(&names, history);
        modules_separate(history);
        namesakes_qualify(history);
        matrix_separate(history);
    }
    log_rules_release(&rules);
    return names_close(&names, error) && ok;
}

static bool report(History *history, const Thresholds *thresholds, PrError *error)
{
    Analysis analysis = analyse(history, thresholds);
    bool ok = true;
    tables_emit(&analysis);
    pr_provenance(history->source, "attempts", "read",
                  pr_intern_format("%s of %s",
                                   pr_counted((int64_t)history->attempt_count, "test result"),
                                   pr_counted((int64_t)history->job_count, "job")));
    if (history->job_count == 0) {
        pr_nothing_found(history->source, "No job with test timings was found. " NO_TIMINGS_ADVICE);
    } else {
        findings_report(&analysis);
    }
    /* An empty file must not replace a good one. */
    if (analysis.ranked_count > 0 && !pr_settings(history->source)->no_files) {
        ok = export_plan(&analysis, error) && export_sglang(&analysis, error);
    } else if (analysis.ranked_count == 0 && history->job_count > 0) {
        pr_note(history->source, PR_WARNING, NULL, 0, "no test passed with a known time");
    }
    analysis_release(&analysis);
    return ok;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    History history = {.source = source};
    Thresholds thresholds;
    bool ok = thresholds_read(&thresholds, source, error) && gather(&history, error) &&
              report(&history, &thresholds, error);
    history_release(&history);
    return ok;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "ghbalance",
    .summary = "CI test times and shard balance, from GitHub Actions, logs or JUnit reports",
    .options = OPTIONS,
    .tables = GHBALANCE_TABLES,
    .probe = files_probe,
    .read = read_source,
    .report = REPORT,
};
