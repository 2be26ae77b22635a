#include "hfbench/options.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

enum { SHORTEST_COMMIT = 4, PERCENT = 100 };

const PrOption HFBENCH_OPTIONS[] = {
    {.name = "repo",
     .help = "The Hugging Face dataset to sync, as owner/name; without it or a path, HF_REPO_ID."},
    {.name = "revision", .help = "The dataset's branch, tag or commit.", .fallback = "main"},
    {.name = "endpoint",
     .help = "The Hub's address.",
     .fallback = "https://huggingface.co",
     .environment = "HF_ENDPOINT"},
    {.name = "token",
     .help = "The Hub token; by default HF_TOKEN, HUGGING_FACE_HUB_TOKEN or the token file.",
     .environment = "HF_API_KEY, HUGGINGFACE_HUB_TOKEN",
     .secret = true},
    {.name = "store",
     .type = PR_OPTION_PATH,
     .help =
         "A folder to keep the dataset's copy in. Its own records are read if there is no copy."},
    {.name = "sync_every",
     .type = PR_OPTION_DURATION,
     .help = "Do not ask the Hub again while the copy is younger than this.",
     .fallback = "0",
     .environment = "PERFORMANCE_TRACKING_SYNC_REUSE_TTL_SECONDS"},
    {.name = "days",
     .type = PR_OPTION_NUMBER,
     .help = "Report on this many days, or on all if 0. Without it or a period, records get 30.",
     .environment = "DASHBOARD_DAYS",
     .min = 0,
     .max = 36500},
    {.name = "group_by",
     .help = "What makes a series: the cohort where records name one, or model and GPU alone.",
     .fallback = "cohort",
     .choices = "cohort, model"},
    {.name = "metrics",
     .type = PR_OPTION_LIST,
     .help = "The metrics to chart and search for changes, as patterns; by default the main ones."},
    {.name = "higher_is_better",
     .type = PR_OPTION_LIST,
     .help = "Metrics that should be high, as patterns."},
    {.name = "lower_is_better",
     .type = PR_OPTION_LIST,
     .help = "Metrics that should be low, as patterns."},
    {.name = "units", .type = PR_OPTION_LIST, .help = "Units of metrics, as throughput: tokens/s."},
    {.name = "min_change", .help = "The smallest step that is reported.", .fallback = "2%"},
    {.name = "min_creep",
     .help = "The smallest change, made little by little, that is reported.",
     .fallback = "5%"},
    {.name = "repository_url",
     .help = "The code's web address, so that findings link to the commits in question."},
    {.name = "gate",
     .help = "The gate's rules: those of each record's own schema, of schema 1 or 2, or none.",
     .fallback = "auto",
     .choices = "auto, v1, v2, none"},
    {.name = "max_regression",
     .help = "How much worse than its baseline a schema 1 record may be.",
     .fallback = "5%",
     .environment = "PERF_MAX_REGRESSION"},
    {.name = "max_jump",
     .help = "How much worse than its baseline a result of another tool may be, or more if noisy.",
     .fallback = "25%"},
    {.name = "thresholds",
     .type = PR_OPTION_LIST,
     .help = "The gate's own limits for metrics of any tool, as latency: 10% or latency: 4 sd."},
    {.name = "commit",
     .help = "Gate the runs of this commit; by default the CI job's, or else the main branch's "
             "newest."},
    {.name = "accept",
     .type = PR_OPTION_LINES,
     .help =
         "A commit or date at which a shift is intended; after a comma, a pattern for the model."},
    {.name = "max_charts",
     .type = PR_OPTION_INTEGER,
     .help = "How many series get a chart; those that changed come first.",
     .fallback = "300",
     .min = 0,
     .max = 5000},
    {.name = "script_lines",
     .type = PR_OPTION_FLAG,
     .help = "Print the dashboard script's count of records even with -q."},
    {.name = NULL},
};

/* "5%" or "0.05". A bare 5 is likelier a slip than 500%, so it is refused. */
static bool read_share(const char *option, const char *written, double *share, PrError *error)
{
    PrText text = pr_text_trim(pr_text_of(written));
    bool is_percent = pr_text_ends(text, "%");
    text.size -= is_percent;
    if (!pr_parse_number(pr_text_trim(text), share) || !isfinite(*share) || *share < 0 ||
        (!is_percent && *share > 1)) {
        return pr_fail(error, "%s: \"%s\" is not a share; write it as 5%% or 0.05", option,
                       written);
    }
    *share /= is_percent ? PERCENT : 1;
    return true;
}

static bool read_rules(const PrSource *source, const char *option, MetricRules *rules,
                       PrError *error)
{
    const char *const *items = pr_option_list(source, option, &rules->count);
    rules->items = pr_allocate(rules->count, sizeof *rules->items);
    for (size_t i = 0; i < rules->count; i++) {
        const char *colon = strrchr(items[i], ':');
        if (colon == NULL) {
            return pr_fail(error, "%s: \"%s\" names no metric; write METRIC: %s", option, items[i],
                           items[i]);
        }
        PrText pattern = {items[i], (size_t)(colon - items[i])};
        rules->items[i].pattern = pr_intern(pr_text_trim(pattern));
        rules->items[i].text = pr_intern(pr_text_trim(pr_text_of(colon + 1)));
    }
    return true;
}

/* A share, or a number of standard deviations as "4 sd". */
static bool read_threshold(MetricRule *rule, PrError *error)
{
    PrText text = pr_text_of(rule->text);
    if (!pr_text_ends(text, "sd")) {
        return read_share("thresholds", rule->text, &rule->share, error);
    }
    text.size -= strlen("sd");
    rule->share = NAN;
    return (pr_parse_number(pr_text_trim(text), &rule->noises) && rule->noises > 0 &&
            isfinite(rule->noises)) ||
           pr_fail(error,
                   "thresholds: \"%s\" is no number of standard deviations; write it as 4 sd",
                   rule->text);
}

static bool read_thresholds(const PrSource *source, MetricRules *rules, PrError *error)
{
    bool ok = read_rules(source, "thresholds", rules, error);
    for (size_t i = 0; ok && i < rules->count; i++) {
        ok = read_threshold(&rules->items[i], error);
    }
    return ok;
}

static bool read_acceptance(const PrSource *source, const char *line, Acceptance *acceptance,
                            PrError *error)
{
    PrText model = pr_text_of(line);
    PrText when = pr_text_trim(pr_text_cut(&model, ','));
    model = pr_text_trim(model);
    *acceptance = (Acceptance){
        .written = line,
        .model = model.size > 0 ? pr_intern(model) : "*",
    };
    /* A commit of digits alone could pass for a date, so a date needs its dashes. */
    if (memchr(when.data, '-', when.size) != NULL &&
        pr_parse_time(when, NULL, pr_zone(source), &acceptance->time)) {
        return true;
    }
    if (when.size < SHORTEST_COMMIT || memchr(when.data, ' ', when.size) != NULL) {
        return pr_fail(error,
                       "accept: \"%s\" is neither a commit nor a date; write it as "
                       "abc1234 or 2026-03-09, with a comma before any model",
                       line);
    }
    acceptance->commit = pr_intern(when);
    return true;
}

static bool read_acceptances(const PrSource *source, Options *options, PrError *error)
{
    size_t count = 0;
    const char *const *lines = pr_option_list(source, "accept", &count);
    options->acceptances = pr_allocate(count, sizeof *options->acceptances);
    options->acceptance_count = count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_acceptance(source, lines[i], &options->acceptances[i], error);
    }
    return ok;
}

/* Takes a clone address too, as CI systems give it, and leaves out any user and password. */
static bool read_repository(const PrSource *source, Options *options, PrError *error)
{
    PrText rest = pr_text_of(pr_option_text(source, "repository_url"));
    if (rest.size == 0) {
        return true;
    }
    bool is_plain = pr_text_starts(rest, "http://");
    bool is_web = is_plain || pr_text_starts(rest, "https://");
    if (!is_web && !pr_text_starts(rest, "git@")) {
        return pr_fail(error, "repository_url must start with https://, http:// or git@");
    }
    rest.size -= pr_text_ends(rest, "/");
    rest.size -= pr_text_ends(rest, ".git") ? strlen(".git") : 0;
    for (int slashes = 0; is_web && slashes < 2; slashes++) {
        pr_text_cut(&rest, '/');
    }
    PrText server = pr_text_cut(&rest, is_web ? '/' : ':');
    while (memchr(server.data, '@', server.size) != NULL) {
        pr_text_cut(&server, '@');
    }
    PrBuffer url = {0};
    pr_append_format(&url, "%s://%.*s/%.*s", is_plain ? "http" : "https", (int)server.size,
                     server.data, (int)rest.size, rest.data);
    options->repository_url = pr_buffer_intern(&url);
    return true;
}

static Patterns read_patterns(const PrSource *source, const char *option)
{
    Patterns patterns = {0};
    patterns.items = pr_option_list(source, option, &patterns.count);
    return patterns;
}

static GatePolicy read_policy(const char *name)
{
    static const char *const NAMES[] = {
        [GATE_AUTO] = "auto", [GATE_V1] = "v1", [GATE_V2] = "v2", [GATE_NONE] = "none"};
    for (size_t i = 0; i < PR_COUNT(NAMES); i++) {
        if (strcasecmp(name, NAMES[i]) == 0) {
            return (GatePolicy)i;
        }
    }
    return GATE_AUTO;
}

bool options_read(const PrSource *source, Options *options, PrError *error)
{
    *options = (Options){
        .days = pr_option_number(source, "days"),
        .groups_by_cohort = strcasecmp(pr_option_text(source, "group_by"), "cohort") == 0,
        .gate = read_policy(pr_option_text(source, "gate")),
        .max_charts = (size_t)pr_option_number(source, "max_charts"),
        .commit = pr_option_text(source, "commit"),
        .metrics = read_patterns(source, "metrics"),
        .higher_is_better = read_patterns(source, "higher_is_better"),
        .lower_is_better = read_patterns(source, "lower_is_better"),
    };
    return read_share("min_change", pr_option_text(source, "min_change"), &options->min_change,
                      error) &&
           read_share("max_regression", pr_option_text(source, "max_regression"),
                      &options->max_regression, error) &&
           read_share("min_creep", pr_option_text(source, "min_creep"), &options->min_creep,
                      error) &&
           read_share("max_jump", pr_option_text(source, "max_jump"), &options->max_jump, error) &&
           read_rules(source, "units", &options->units, error) &&
           read_thresholds(source, &options->thresholds, error) &&
           read_acceptances(source, options, error) && read_repository(source, options, error);
}

void options_release(Options *options)
{
    free(options->units.items);
    free(options->thresholds.items);
    free(options->acceptances);
}

/* github-action-benchmark has one value per benchmark, which then goes by the benchmark's name. */
static bool names(const char *pattern, const Run *run, const Measure *measure)
{
    return fnmatch(pattern, measure->metric, 0) == 0 ||
           (run->tool == TOOL_ACTION && fnmatch(pattern, run->model, 0) == 0);
}

static bool any_names(Patterns patterns, const Run *run, const Measure *measure)
{
    for (size_t i = 0; i < patterns.count; i++) {
        if (names(patterns.items[i], run, measure)) {
            return true;
        }
    }
    return false;
}

static const MetricRule *last_rule(MetricRules rules, const Run *run, const Measure *measure)
{
    for (size_t i = rules.count; i-- > 0;) {
        if (names(rules.items[i].pattern, run, measure)) {
            return &rules.items[i];
        }
    }
    return NULL;
}

static void apply_to_measure(const Options *options, const Run *run, Measure *measure)
{
    if (options->metrics.count > 0) {
        measure->is_minor = !any_names(options->metrics, run, measure);
    }
    if (any_names(options->higher_is_better, run, measure)) {
        measure->better = PR_BETTER_HIGHER;
    } else if (any_names(options->lower_is_better, run, measure)) {
        measure->better = PR_BETTER_LOWER;
    }
    /* A converted value's unit is not the user's to name. */
    const MetricRule *unit = last_rule(options->units, run, measure);
    if (unit != NULL && (measure->use == USE_BOTH || measure->unit == NULL)) {
        measure->unit = unit->text[0] != '\0' ? unit->text : NULL;
    }
}

void options_apply(const Options *options, History *history)
{
    for (Run *run = history->runs; run != NULL && run < history->runs + history->run_count; run++) {
        for (size_t i = 0; i < run->measure_count; i++) {
            apply_to_measure(options, run, &run_measures(history, run)[i]);
        }
    }
}

const MetricRule *options_threshold(const Options *options, const Run *run, const Measure *measure)
{
    /* "*" is not meant to gate a standard deviation. */
    const MetricRule *rule = last_rule(options->thresholds, run, measure);
    if (rule == NULL || (measure->is_minor && strcmp(rule->pattern, measure->metric) != 0)) {
        return NULL;
    }
    return rule;
}

bool commit_matches(const char *commit, const char *wanted)
{
    if (commit == NULL) {
        return false;
    }
    size_t shared = strnlen(commit, strlen(wanted));
    return strcmp(commit, wanted) == 0 ||
           (shared >= SHORTEST_COMMIT && strncasecmp(commit, wanted, shared) == 0);
}
