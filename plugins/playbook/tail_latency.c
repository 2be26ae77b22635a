/* tail_latency_regression: p99 has grown far more than the usual request has. */
#include "playbook/outcomes.h"

static const unsigned char SLOWEST_SQL[] = {
#include "plugins/playbook/queries/slowest.sql.inc"
};
static const unsigned char DISRUPTIONS_SQL[] = {
#include "plugins/playbook/queries/disruptions.sql.inc"
};

enum { SLOW_START = 1, SLOW_END, SLOW_LATENCY, SLOW_QUEUE, SLOW_DNS, SLOW_FIRST, SLOW_LAST };
enum { DISRUPTION_START = 1, DISRUPTION_END };

static const Signal SIGNALS[] = {
    {"mean_change", .threshold = 0.1},
    {"tail_share", .threshold = 0.5},
    {"disruption_seconds", .threshold = 30},
    {"queue_time", "queueing", "Mean queue time",
     "vllm:request_queue_time_seconds_sum sglang:queue_time_seconds_sum",
     "vllm:request_queue_time_seconds_count sglang:queue_time_seconds_count", .unit = "s",
     .threshold = 0.005, .reading = READ_INCREASE},
    {"requests_waiting", "queueing", "Requests waiting",
     "vllm:num_requests_waiting sglang:num_queue_reqs", .threshold = 1},
    CPU_THROTTLING_SIGNAL,
    {"disruptive_events", NULL, "Scaling and restart events",
     "event:Killing event:BackOff event:Unhealthy event:Evicted event:Preempted event:Pulling "
     "event:ScalingReplicaSet event:SuccessfulRescale",
     .reading = READ_EVENTS, .grain = BY_RUN},
    {"restarts", NULL, "Container restarts", "kube_pod_container_status_restarts_total",
     .reading = READ_INCREASE, .grain = BY_RUN},
    {"dns_time", "name_resolution", "Mean look-up time", "coredns_dns_request_duration_seconds_sum",
     "coredns_dns_request_duration_seconds_count", .unit = "s", .threshold = 0.005,
     .reading = READ_INCREASE},
    COMMON_THRESHOLDS,
};

static const Question SYMPTOM = {
    "symptom", "A slower tail",
    .advice = "Look for what delays a few requests. Most were served as fast as before.",
    .trouble = "delayed its slowest requests"};
static const Question QUEUEING = {
    "queueing", "Waiting in the request queue", "control_plane_bound",
    .advice = "Add a replica or shed load in bursts, and review the batching limits."};
static const Question CPU_LIMITS = {"cpu_limits", "CPU limits on the pod", "compute_bound",
                                    .advice = "Raise or remove the pod's CPU limit."};
static const Question DISRUPTION = {
    "restarts", "Scaling, restarts and cold starts", "control_plane_bound",
    .advice = "Keep warm replicas, and hold traffic back until a new pod is ready."};
static const Question NAME_RESOLUTION = {
    "name_resolution", "Name resolution", "control_plane_bound",
    .advice = "Run a DNS cache on each node, and reuse connections."};
static const Question DEDICATED_POOL = {
    "experiment", "Experiment: a dedicated node pool",
    .advice =
        "Run the same case on a dedicated node pool. If p99 returns, neighbours are the cause."};

/* Whether the typical request is as it was, or has at least grown far less than the tail. */
static Verdict is_only_the_tail(const Comparison *comparison, const Figure *tail,
                                const Figure *typical)
{
    double growth = typical->value.values[OVERALL] / typical->reference.values[OVERALL];
    double tail_growth = tail->value.values[OVERALL] / tail->reference.values[OVERALL];
    double allowed = comparison_threshold(comparison, "mean_change") * fmax(tail_growth, 1);
    return verdict_at_least(1 + allowed, growth);
}

static bool check_symptom(Comparison *comparison, Outcome outcome, const PrValue *point,
                          PrError *error)
{
    Figure tail = outcome_figure(comparison, outcome, point);
    bool ok = outcome_add_timeline(comparison, outcome, point, &tail, error);
    Figure typical = outcome_figure(
        comparison, outcome == P99_LATENCY ? MEDIAN_LATENCY : MEDIAN_FIRST_TOKEN, point);
    if (isnan(typical.value.values[OVERALL] + typical.reference.values[OVERALL])) {
        typical = outcome_figure(comparison, MEAN_LATENCY, point);
    }
    tail.needs_next = true;
    typical.verdict = is_only_the_tail(comparison, &tail, &typical);
    Check *check = check_start(comparison, &SYMPTOM);
    check_add(check, tail);
    check_add(check, typical);
    check_conclude(check);
    check->evidence = point != NULL
                          ? pr_intern_format("%s%s", check->evidence, outcome_where(outcome, point))
                          : "The run and the baseline have no latencies at a common workload and "
                            "concurrency point.";
    check->aside =
        "This is more than a tail. Compare the load, the model and the server's settings, "
        "or try the playbook low_gpu_utilization.";
    return ok;
}

static double slowest_mean(const Comparison *comparison, const Rows *slowest, Role role,
                           size_t column)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < slowest->count; i++) {
        const PrValue *row = rows_at(slowest, i);
        if (row_is_of(comparison, row, role) && !isnan(row[column].real)) {
            sum += row[column].real;
            count++;
        }
    }
    return count > 0 ? sum / (double)count : NAN;
}

/* How much of what the slowest requests lost was spent in one part of their way. The requests'
 * own records outrank the server's averages. */
static void check_part(Comparison *comparison, const Question *question, const Rows *slowest,
                       size_t column, Signal part)
{
    Check *check = check_start(comparison, question);
    double now = slowest_mean(comparison, slowest, RUN, column);
    double before = slowest_mean(comparison, slowest, BASELINE, column);
    double lost = slowest_mean(comparison, slowest, RUN, SLOW_LATENCY) -
                  slowest_mean(comparison, slowest, BASELINE, SLOW_LATENCY);
    double share = (now - before) / (lost > 0 ? lost : INFINITY);
    Figure figure = figure_of(&part, track_of(now), track_of(before));
    figure.verdict = verdict_at_least(share, comparison_threshold(comparison, "tail_share"));
    check_add(check, figure);
    check_add_signals(comparison, check, false);
    for (size_t i = 1; i < check->figure_count; i++) {
        check->figures[i].is_context = figure.verdict != NO_DATA;
    }
    check_conclude(check);
    if (figure.verdict == SUPPORTED) {
        check->evidence = pr_intern_format("%s That is %.0f%% of the time they lost.",
                                           check->evidence, 100 * fmin(fmax(share, 0), 1));
    }
}

typedef struct Overlap {
    double of_requests; /* the share of the slowest requests that met a disruption */
    double of_time;     /* the share of the time in which any such request would have */
} Overlap;

static Overlap find_overlap(const Comparison *comparison, const Rows *slowest,
                            const Rows *disruptions)
{
    PrTime margin = llround(fmin(comparison_threshold(comparison, "disruption_seconds"), 1e6) *
                            (double)PR_SECOND);
    size_t count = 0;
    size_t met = 0;
    const PrValue *any = NULL;
    for (size_t i = 0; i < slowest->count; i++) {
        const PrValue *request = rows_at(slowest, i);
        bool meets = false;
        for (size_t d = 0; !meets && d < disruptions->count; d++) {
            const PrValue *row = rows_at(disruptions, d);
            meets = row[0].text == request[0].text &&
                    request[SLOW_END].integer >= row[DISRUPTION_START].integer &&
                    request[SLOW_START].integer <= row[DISRUPTION_END].integer + margin;
        }
        if (row_is_of(comparison, request, RUN)) {
            any = request;
            count++;
            met += meets;
        }
    }
    if (any == NULL) {
        return (Overlap){NAN, NAN};
    }
    PrTime reached = any[SLOW_FIRST].integer;
    PrTime last = any[SLOW_LAST].integer;
    PrTime covered = 0;
    for (size_t d = 0; d < disruptions->count; d++) {
        const PrValue *row = rows_at(disruptions, d);
        PrTime start =
            row[DISRUPTION_START].integer > reached ? row[DISRUPTION_START].integer : reached;
        PrTime end = row[DISRUPTION_END].integer + margin < last
                         ? row[DISRUPTION_END].integer + margin
                         : last;
        if (row_is_of(comparison, row, RUN) && end > start) {
            covered += end - start;
            reached = end;
        }
    }
    return (Overlap){(double)met / (double)count,
                     (double)covered / (double)(last - any[SLOW_FIRST].integer + 1)};
}

static bool check_disruptions(Comparison *comparison, const Rows *slowest, PrError *error)
{
    const Signal *signals[] = {comparison_signal(comparison, "disruptive_events"),
                               comparison_signal(comparison, "restarts")};
    const char *metrics = pr_intern_format(" %s %s ", signals[0]->metrics, signals[1]->metrics);
    EngineParameter parameter = {"metrics", PR_TEXT, pr_text(metrics)};
    Rows disruptions = {0};
    bool ok = comparison_fetch(comparison,
                               (SessionQuery){"disruptions", (const char *)DISRUPTIONS_SQL,
                                              &parameter, .parameter_count = 1},
                               &disruptions, error);
    Overlap overlap = find_overlap(comparison, slowest, &disruptions);
    free(disruptions.cells);

    Check *check = check_start(comparison, &DISRUPTION);
    Figure counts[] = {figure_against_baseline(comparison, signals[0]),
                       figure_against_baseline(comparison, signals[1])};
    bool is_recorded =
        !isnan(fmax(counts[0].value.values[OVERALL], counts[1].value.values[OVERALL]));
    Signal share = {.title = "Slowest requests near a disruption",
                    .metrics = "scheduler_events",
                    .unit = "ratio",
                    .threshold = comparison_threshold(comparison, "tail_share")};
    Figure figure = figure_of(&share, track_of(is_recorded ? overlap.of_requests : NAN),
                              track_of(is_recorded ? overlap.of_time : NAN));
    figure.against = "whole run";
    figure.verdict = verdict_by_rule(&share, figure.value.values[OVERALL], overlap.of_time);
    check_add(check, figure);
    for (size_t i = 0; i < PR_COUNT(counts); i++) {
        /* Without the requests' times, a count can only clear the suspicion. */
        counts[i].verdict = counts[i].value.values[OVERALL] == 0 ? NOT_SUPPORTED : NO_DATA;
        counts[i].is_context = figure.verdict != NO_DATA || counts[1 - i].value.values[OVERALL] > 0;
        check_add(check, counts[i]);
    }
    check_conclude(check);
    return ok;
}

static const char *compare_pools(const Comparison *comparison)
{
    const char *pool = comparison->runs[RUN].node_pool;
    const char *other = comparison->runs[EXPERIMENT].node_pool;
    if (pool == NULL || other == NULL) {
        return NULL;
    }
    return pool == other ? pr_intern_format("Both ran on the pool %s.", pool)
                         : pr_intern_format("It ran on the pool %s instead of %s.", other, pool);
}

static bool examine(Comparison *comparison, PrError *error)
{
    /* Benchmarks do not always record whole requests, but they do record the first token. */
    Outcome tail = outcome_worst_point(comparison, P99_LATENCY) != NULL ||
                           outcome_worst_point(comparison, P99_FIRST_TOKEN) == NULL
                       ? P99_LATENCY
                       : P99_FIRST_TOKEN;
    const PrValue *point = outcome_worst_point(comparison, tail);
    bool ok = check_symptom(comparison, tail, point, error);

    const PrValue *failing = outcome_worst_point(comparison, REQUEST_FAILURES);
    bool follows_failures =
        comparison->checks[0].verdict != SUPPORTED &&
        outcome_figure(comparison, REQUEST_FAILURES, failing).verdict == SUPPORTED;
    const PrValue *examined = follows_failures ? failing : point;
    Rows slowest = {0};
    ok = ok &&
         (examined == NULL ||
          outcome_fetch_at(
              comparison, (SessionQuery){"slowest", .sql = (const char *)SLOWEST_SQL}, examined,
              (EngineParameter){"failures", PR_INT, pr_int(follows_failures)}, &slowest, error));
    check_part(
        comparison, &QUEUEING, &slowest, SLOW_QUEUE,
        (Signal){.title = "Queue time of the slowest 1%", .metrics = "queue_ms", .unit = "ms"});
    check_signals(comparison, &CPU_LIMITS, false);
    ok = ok && check_disruptions(comparison, &slowest, error);
    check_part(
        comparison, &NAME_RESOLUTION, &slowest, SLOW_DNS,
        (Signal){.title = "Look-up time of the slowest 1%", .metrics = "dns_ms", .unit = "ms"});
    check_experiment(comparison, &DEDICATED_POOL,
                     outcome_value(comparison, tail, point, EXPERIMENT), compare_pools(comparison));
    free(slowest.cells);
    return ok;
}

const Playbook TAIL_LATENCY = {"tail_latency_regression", SIGNALS, PR_COUNT(SIGNALS), SERVING,
                               examine};
