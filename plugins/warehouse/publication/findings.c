/* Where a run falls short of its baseline, its BenchmarkRun and the contract. */
#include "warehouse/publication/sweep.h"

/* The share of requests whose failure is a warning, and then critical. */
static const double FAILED_WARNING = 0.01;
static const double FAILED_CRITICAL = 0.10;
/* The deviation of throughput over its mean at which repeats disagree. */
static const double UNSTEADY = 0.05;
/* A change this large is reported even if the repeats are too uneven to prove it. */
static const double LARGE_CHANGE = 0.10;

/* As they stand within a sentence. */
static const char *const METRIC_WORDS[METRIC_GPU_USE] = {
    "throughput", "p99 latency", "p99 time to first token", "time per output token"};

/* A run is over, so its findings leave with it. */
static void judge(PrSource *source, bool holds, PrFact fact)
{
    fact.has_ended = true;
    if (holds) {
        pr_report(source, &fact);
    } else {
        pr_examined(source, fact.says.id, fact.about);
    }
}

static const char *subject_of(const char *run_id)
{
    return pr_intern_format("Run %s", run_id);
}

static void judge_lack(PrSource *source, const char *id, const char *lacks, PrFinding says,
                       const char *trouble)
{
    says.subject = subject_of(id);
    says.message = pr_keep_format(source, "The run %s lacks %s: %s.", id, says.message,
                                  lacks != NULL ? lacks : "");
    judge(source, lacks != NULL, (PrFact){says, trouble, .about = PR_ABOUT({"run", id})});
}

static void judge_evidence(PrSource *source, const ServingRun *run)
{
    const char *id = run->id.text;
    judge_lack(source, id, run->unmet_artifacts.text,
               (PrFinding){PR_WARNING, "missing-artifacts",
                           .message = "artifacts that its own specification asks for",
                           .advice = "Collect them with the run, or stop asking for them."},
               "lacked artifacts that it promised");
    judge_lack(source, id, run->missing_artifacts.text,
               (PrFinding){PR_WARNING, "incomplete-run",
                           .message = "artifacts that the contract requires",
                           .advice = "Add them to the run's folder, and ingest it under a new id."},
               "was stored incomplete");
    judge_lack(
        source, id, run->missing_telemetry.text,
        (PrFinding){PR_INFO, "missing-telemetry",
                    .message = "telemetry sources that the contract names",
                    .advice = "Save them with the run, or take them out of telemetry_sources."},
        "lacked telemetry");
    int64_t absent = run->missing_files.integer;
    judge_lack(source, id, absent > 0 ? pr_counted(absent, "file") : NULL,
               (PrFinding){PR_WARNING, "missing-files",
                           .message = "some of what its own manifest lists",
                           .advice = "Check that the run's folder was copied whole."},
               "lacked files of its own manifest");
    judge(
        source, run->requires_signature.integer == 1 && run->is_signed.integer != 1,
        (PrFact){
            {PR_WARNING, "unsigned", .subject = subject_of(id),
             .message = pr_keep_format(
                 source,
                 "The run %s must have signed provenance, and no signature has been checked.", id),
             .advice = "Do not publish it as signed until the signing tool has verified it."},
            "had no checked signature",
            .about = PR_ABOUT({"run", id})});
    if (run->requires_signature.integer == PR_NULL_INT) {
        pr_could_not_examine(source, "missing-artifacts", PR_ABOUT({"run", id}),
                             "An earlier release made this run's tables, so they do not say what "
                             "its BenchmarkRun asks for; run `warehouse rebuild`.");
    }
}

static void judge_trials(PrSource *source, const Sweep *sweep)
{
    const char *id = sweep->run->id.text;
    int64_t required = sweep->run->required_trials.integer;
    int64_t fewest = INT64_MAX;
    size_t short_count = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        int64_t count = (int64_t)sweep->points[i].count;
        fewest = count < fewest ? count : fewest;
        short_count += count < required;
    }
    const char *message = pr_keep_format(
        source, "The run %s must have %s of each point, but has as few as %lld. This affects %s.",
        id, pr_counted(required > 0 ? required : 0, "trial"), (long long)fewest,
        pr_counted((int64_t)short_count, "point"));
    judge(source, short_count > 0,
          (PrFact){{PR_WARNING, "too-few-trials", .subject = subject_of(id), .message = message,
                    .advice = "Repeat the sweep before publishing.", .chart = "points"},
                   "had too few trials",
                   PR_ABOUT({"run", id}),
                   .figures = &(PrFigures){(double)fewest, (double)required, NULL}});
}

static void judge_point(PrSource *source, const char *id, const SweepPoint *point)
{
    const PrEntity *about = PR_ABOUT({"run", id}, {"point", point->name});
    double share = point->failed / point->requests;
    PrSeverity severity = share >= FAILED_WARNING ? PR_WARNING : PR_INFO;
    const char *message = pr_keep_format(
        source, "At %s, %.0f of %.0f requests failed (%s). The latencies leave them out.",
        point->name, point->failed, point->requests, pr_figure(share, "ratio"));
    if (!isnan(share)) {
        judge(source, share > 0,
              (PrFact){{share >= FAILED_CRITICAL ? PR_CRITICAL : severity, "failed-requests",
                        .subject = point->name, .message = message,
                        .advice = "Find the cause in the server's log before using these figures.",
                        .chart = "points"},
                       "had failed requests",
                       about,
                       .figures = &(PrFigures){share, 0, "ratio"}});
    }
    Spread throughput = point->metrics[METRIC_THROUGHPUT];
    double variation = throughput.deviation / throughput.mean;
    message = pr_keep_format(source, "At %s, throughput ranges from %s to %s over %s.", point->name,
                             pr_figure(throughput.least, "tokens/s"),
                             pr_figure(throughput.most, "tokens/s"),
                             pr_counted((int64_t)point->count, "trial"));
    if (!isnan(variation)) {
        judge(source, variation > UNSTEADY,
              (PrFact){{PR_INFO, "unsteady-trials", .subject = point->name, .message = message,
                        .advice =
                            "Publish the range with the mean, or look for other load on the nodes.",
                        .chart = "spread"},
                       "varied from trial to trial",
                       about,
                       .figures = &(PrFigures){variation, UNSTEADY, "ratio"}});
    }
}

static bool is_worse(Difference difference, Metric metric)
{
    bool has_fallen =
        (difference.change < 0) == (METRIC_COLUMNS[metric].better == PR_BETTER_HIGHER);
    return difference.judgement == JUDGED_WORSE ||
           (has_fallen && fabs(difference.change) >= LARGE_CHANGE);
}

/* One finding for a point, on the first metric that is worse. */
static void judge_change(PrSource *source, const Sweep *baseline, const SweepPoint *point,
                         const SweepPoint *before, const PrCoincidence *changes)
{
    for (Metric metric = 0; metric < METRIC_GPU_USE; metric++) {
        const PrEntity *about = PR_ABOUT({"run", point->trials->run.text}, {"point", point->name},
                                         {"metric", METRIC_WORDS[metric]});
        Difference difference = difference_of(point, before, metric);
        if (!is_worse(difference, metric)) {
            if (!isnan(difference.change)) {
                pr_examined(source, "regression", about);
            }
            continue;
        }
        const PrColumn *column = &METRIC_COLUMNS[metric];
        PrFigures figures = {point->metrics[metric].mean, before->metrics[metric].mean,
                             column->unit};
        const char *doubt =
            isnan(difference.margin) ? " Without repeats, noise cannot be ruled out." : "";
        const char *message = pr_keep_format(
            source, "%s at %s is %s %s than in %s: %s against %s.%s", column->label, point->name,
            pr_figure(fabs(difference.change), "ratio"), difference.change < 0 ? "lower" : "higher",
            baseline->run->id.text, pr_figure(figures.value, column->unit),
            pr_figure(figures.baseline, column->unit),
            difference.judgement == JUDGED_UNSURE ? " The trials vary too much to be sure."
                                                  : doubt);
        judge(source, true,
              (PrFact){{PR_WARNING, "regression", .subject = point->name, .message = message,
                        .advice = "Run the playbooks on the two runs to look for the cause.",
                        .chart = "changes"},
                       "did worse than the baseline",
                       about,
                       .figures = &figures,
                       .impact = {.share = fmin(fabs(difference.change), 1)},
                       .coincidences = changes});
        return;
    }
}

/* A point that is new to the sweep has nothing to fall short of. One whose lengths moved has. */
static void judge_unmatched(PrSource *source, const Sweep *candidate, const Sweep *baseline,
                            const SweepPoint *point)
{
    const SweepPoint *moved = sweep_find_moved(baseline, candidate, point);
    if (moved != NULL) {
        pr_could_not_examine(
            source, "regression",
            PR_ABOUT({"run", candidate->run->id.text}, {"point", point->name}),
            pr_keep_format(source,
                           "The baseline %s has this load only with other request lengths: %s.",
                           baseline->run->id.text, moved->trials->workload.text));
    }
}

void publication_findings(PrSource *source, const Sweep *candidate, const Sweep *baseline,
                          const PrCoincidence *changes)
{
    const char *id = candidate->run->id.text;
    bool is_comparable = sweeps_share_a_point(candidate, baseline);
    judge_evidence(source, candidate->run);
    judge_trials(source, candidate);
    for (const SweepPoint *point = candidate->points; point < candidate->points + candidate->count;
         point++) {
        const SweepPoint *before = sweep_find(baseline, point);
        judge_point(source, id, point);
        if (before != NULL) {
            judge_change(source, baseline, point, before, changes);
        } else if (is_comparable) {
            judge_unmatched(source, candidate, baseline, point);
        }
    }
    if (baseline->run != NULL && !is_comparable) {
        pr_could_not_examine(source, "regression", PR_ABOUT({"run", id}),
                             pr_keep_format(source,
                                            "The baseline %s has none of its workloads and loads.",
                                            baseline->run->id.text));
    }
}
