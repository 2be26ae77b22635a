/* tail_latency_regression: p99 has grown while the mean has hardly moved. */
#include "playbook/check.h"

#include <stdlib.h>

static const unsigned char SERVING_SQL[] = {
#include "plugins/playbook/queries/serving.sql.inc"
};
static const unsigned char SLOWEST_SQL[] = {
#include "plugins/playbook/queries/slowest.sql.inc"
};
static const unsigned char DISRUPTIONS_SQL[] = {
#include "plugins/playbook/queries/disruptions.sql.inc"
};

enum { POINT_WORKLOAD = 1, POINT_CONCURRENCY, POINT_P99, POINT_MEAN, POINT_BASIS };
enum { SLOW_START = 1, SLOW_END, SLOW_LATENCY, SLOW_QUEUE, SLOW_DNS, SLOW_FIRST, SLOW_LAST };
enum { DISRUPTION_START = 1, DISRUPTION_END };

static const Signal SIGNALS[] = {
    {"p99_ratio", .threshold = 1.5},
    {"mean_change", .threshold = 0.1},
    {"tail_share", .threshold = 0.5},
    {"disruption_seconds", .threshold = 30},
    {"queue_time", "queueing", "Mean queue time", "vllm:request_queue_time_seconds_sum",
     "vllm:request_queue_time_seconds_count", .unit = "s", .threshold = 0.005,
     .reading = READ_INCREASE},
    {"requests_waiting", "queueing", "Requests waiting", "vllm:num_requests_waiting",
     .threshold = 1},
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
    RECOVERY_THRESHOLD,
};

static const Question SYMPTOM = {
    "symptom", "Slower tail, steady mean",
    .advice = "A few requests are being delayed; the model has not become slower."};
static const Question QUEUEING = {
    "queueing", "Waiting in the request queue", "control_plane_bound",
    "Add a replica or shed load in bursts, and review the batching limits."};
static const Question CPU_LIMITS = {"cpu_limits", "CPU limits on the pod", "compute_bound",
                                    "Raise or remove the pod's CPU limit."};
static const Question DISRUPTION = {
    "restarts", "Scaling, restarts and cold starts", "control_plane_bound",
    "Keep warm replicas, and hold traffic back until a new pod is ready."};
static const Question NAME_RESOLUTION = {"name_resolution", "Name resolution",
                                         "control_plane_bound",
                                         "Run a DNS cache on each node, and reuse connections."};
static const Question DEDICATED_POOL = {
    "experiment", "Experiment: a dedicated node pool",
    .advice =
        "Run the same case on a dedicated node pool. If p99 returns, neighbours are the cause."};

/* The row for the same point in another run, or NULL. */
static const PrValue *counterpart(const Inquiry *inquiry, const Rows *points, const PrValue *point,
                                  Role role)
{
    for (size_t i = 0; point != NULL && i < points->count; i++) {
        const PrValue *row = rows_at(points, i);
        if (row_is_of(inquiry, row, role) &&
            row[POINT_WORKLOAD].text == point[POINT_WORKLOAD].text &&
            row[POINT_CONCURRENCY].text == point[POINT_CONCURRENCY].text) {
            return row;
        }
    }
    return NULL;
}

static double cell_of(const PrValue *row, size_t column)
{
    return row != NULL ? row[column].real : NAN;
}

static Verdict tail_is_slower(const Inquiry *inquiry, const PrValue *point, const PrValue *before)
{
    return verdict_at_least(cell_of(point, POINT_P99),
                            cell_of(before, POINT_P99) * inquiry_threshold(inquiry, "p99_ratio"));
}

static Verdict mean_is_steady(const Inquiry *inquiry, const PrValue *point, const PrValue *before)
{
    double change = fabs(cell_of(point, POINT_MEAN) / cell_of(before, POINT_MEAN) - 1);
    return verdict_at_least(inquiry_threshold(inquiry, "mean_change"), change);
}

/* Of the points that both runs have: one with the symptom if there is any, and then the worst. */
static const PrValue *choose_point(const Inquiry *inquiry, const Rows *points)
{
    const PrValue *worst = NULL;
    double worst_ratio = 0;
    bool worst_has_symptom = false;
    for (size_t i = 0; i < points->count; i++) {
        const PrValue *point = rows_at(points, i);
        const PrValue *before =
            row_is_of(inquiry, point, RUN) ? counterpart(inquiry, points, point, BASELINE) : NULL;
        if (before == NULL) {
            continue;
        }
        double ratio = point[POINT_P99].real / before[POINT_P99].real;
        bool has_symptom = verdict_of_both(tail_is_slower(inquiry, point, before),
                                           mean_is_steady(inquiry, point, before)) == SUPPORTED;
        if (has_symptom != worst_has_symptom ? has_symptom : ratio > worst_ratio) {
            worst = point;
            worst_ratio = ratio;
            worst_has_symptom = has_symptom;
        }
    }
    return worst;
}

static Figure latency_figure(const char *title, const PrValue *point, const PrValue *before,
                             size_t column)
{
    Signal signal = {.title = title,
                     .unit = "ms",
                     .metrics = point != NULL ? point[POINT_BASIS].text : "requests"};
    return figure_of(&signal, track_of(cell_of(point, column)), track_of(cell_of(before, column)));
}

static void check_symptom(Inquiry *inquiry, const PrValue *point, const PrValue *before)
{
    Check *check = check_start(inquiry, &SYMPTOM);
    Figure tail = latency_figure("p99 latency", point, before, POINT_P99);
    tail.verdict = tail_is_slower(inquiry, point, before);
    tail.needs_next = true;
    Figure mean = latency_figure("Mean latency", point, before, POINT_MEAN);
    mean.verdict = mean_is_steady(inquiry, point, before);
    check_add(check, tail);
    check_add(check, mean);
    check_conclude(check);
    if (point == NULL) {
        check->evidence = "The run and the baseline have no latencies at a common workload and "
                          "concurrency point.";
        return;
    }
    const char *workload = point[POINT_WORKLOAD].text;
    if (point[POINT_CONCURRENCY].text != NULL) {
        check->evidence = pr_intern_format(
            "%s At concurrency %s%s%s.", check->evidence, point[POINT_CONCURRENCY].text,
            workload != NULL ? " of " : "", workload != NULL ? workload : "");
    }
    if (tail.verdict == SUPPORTED && mean.verdict == NOT_SUPPORTED) {
        check->aside = "p99 has grown, but the mean has moved too, so this is more than a tail.";
    }
}

static double slowest_mean(const Inquiry *inquiry, const Rows *slowest, Role role, size_t column)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < slowest->count; i++) {
        const PrValue *row = rows_at(slowest, i);
        if (row_is_of(inquiry, row, role) && !isnan(row[column].real)) {
            sum += row[column].real;
            count++;
        }
    }
    return count > 0 ? sum / (double)count : NAN;
}

/* How much of what the slowest requests lost was spent in one part of their way. The requests'
 * own records outrank the server's averages. */
static void check_part(Inquiry *inquiry, const Question *question, const Rows *slowest,
                       size_t column, Signal part)
{
    Check *check = check_start(inquiry, question);
    double now = slowest_mean(inquiry, slowest, RUN, column);
    double before = slowest_mean(inquiry, slowest, BASELINE, column);
    double lost = slowest_mean(inquiry, slowest, RUN, SLOW_LATENCY) -
                  slowest_mean(inquiry, slowest, BASELINE, SLOW_LATENCY);
    double share = (now - before) / (lost > 0 ? lost : INFINITY);
    Figure figure = figure_of(&part, track_of(now), track_of(before));
    figure.verdict = verdict_at_least(share, inquiry_threshold(inquiry, "tail_share"));
    check_add(check, figure);
    check_add_signals(inquiry, check, false);
    for (size_t i = 1; i < check->figure_count; i++) {
        check->figures[i].is_context = figure.verdict != NO_DATA;
    }
    check_conclude(check);
    if (figure.verdict != NO_DATA && inquiry->checks[0].verdict == SUPPORTED) {
        check->evidence = pr_intern_format("%s That is %.0f%% of the time they lost.",
                                           check->evidence, 100 * fmin(fmax(share, 0), 1));
    }
}

typedef struct Overlap {
    double of_requests; /* the share of the slowest requests that met a disruption */
    double of_time;     /* the share of the time in which any such request would have */
} Overlap;

static Overlap find_overlap(const Inquiry *inquiry, const Rows *slowest, const Rows *disruptions)
{
    PrTime margin =
        llround(fmin(inquiry_threshold(inquiry, "disruption_seconds"), 1e6) * (double)PR_SECOND);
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
        if (row_is_of(inquiry, request, RUN)) {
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
        if (row_is_of(inquiry, row, RUN) && end > start) {
            covered += end - start;
            reached = end;
        }
    }
    return (Overlap){(double)met / (double)count,
                     (double)covered / (double)(last - any[SLOW_FIRST].integer + 1)};
}

static bool check_disruptions(Inquiry *inquiry, const Rows *slowest, PrError *error)
{
    const Signal *signals[] = {inquiry_signal(inquiry, "disruptive_events"),
                               inquiry_signal(inquiry, "restarts")};
    const char *metrics = pr_intern_format(" %s %s ", signals[0]->metrics, signals[1]->metrics);
    EngineParameter parameter = {"metrics", PR_TEXT, pr_text(metrics)};
    Rows disruptions = {0};
    bool ok = inquiry_fetch(inquiry,
                            (SessionQuery){"disruptions", (const char *)DISRUPTIONS_SQL, &parameter,
                                           .parameter_count = 1},
                            &disruptions, error);
    Overlap overlap = find_overlap(inquiry, slowest, &disruptions);
    free(disruptions.cells);

    Check *check = check_start(inquiry, &DISRUPTION);
    Figure counts[] = {figure_against_baseline(inquiry, signals[0]),
                       figure_against_baseline(inquiry, signals[1])};
    bool is_recorded =
        !isnan(fmax(counts[0].value.values[OVERALL], counts[1].value.values[OVERALL]));
    Signal share = {.title = "Slowest requests near a disruption",
                    .metrics = "requests, events",
                    .unit = "ratio",
                    .threshold = inquiry_threshold(inquiry, "tail_share")};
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

static bool fetch_slowest(const Inquiry *inquiry, const PrValue *point, Rows *slowest,
                          PrError *error)
{
    const char *workload = point[POINT_WORKLOAD].text;
    const char *concurrency = point[POINT_CONCURRENCY].text;
    EngineParameter parameters[] = {
        {"workload_point", PR_TEXT, pr_text(workload != NULL ? workload : "")},
        {"concurrency_point", PR_TEXT, pr_text(concurrency != NULL ? concurrency : "")},
    };
    SessionQuery query = {"slowest", (const char *)SLOWEST_SQL, parameters,
                          .parameter_count = PR_COUNT(parameters)};
    return inquiry_fetch(inquiry, query, slowest, error);
}

static const char *compare_pools(const Inquiry *inquiry)
{
    const char *pool = inquiry->runs[RUN].node_pool;
    const char *other = inquiry->runs[EXPERIMENT].node_pool;
    if (pool == NULL || other == NULL) {
        return NULL;
    }
    return pool == other ? pr_intern_format("Both ran on the pool %s.", pool)
                         : pr_intern_format("It ran on the pool %s instead of %s.", other, pool);
}

static bool examine(Inquiry *inquiry, PrError *error)
{
    Rows points = {0};
    Rows slowest = {0};
    bool ok = inquiry_fetch(inquiry, (SessionQuery){"serving", .sql = (const char *)SERVING_SQL},
                            &points, error);
    const PrValue *point = choose_point(inquiry, &points);
    ok = ok && (point == NULL || fetch_slowest(inquiry, point, &slowest, error));
    check_symptom(inquiry, point, counterpart(inquiry, &points, point, BASELINE));
    check_part(
        inquiry, &QUEUEING, &slowest, SLOW_QUEUE,
        (Signal){.title = "Queue time of the slowest 1%", .metrics = "queue_ms", .unit = "ms"});
    check_signals(inquiry, &CPU_LIMITS, false);
    ok = ok && check_disruptions(inquiry, &slowest, error);
    check_part(
        inquiry, &NAME_RESOLUTION, &slowest, SLOW_DNS,
        (Signal){.title = "Look-up time of the slowest 1%", .metrics = "dns_ms", .unit = "ms"});
    check_experiment(inquiry, &DEDICATED_POOL,
                     cell_of(counterpart(inquiry, &points, point, EXPERIMENT), POINT_P99),
                     compare_pools(inquiry));
    free(points.cells);
    free(slowest.cells);
    return ok;
}

const Playbook TAIL_LATENCY = {"tail_latency_regression", SIGNALS, PR_COUNT(SIGNALS), examine};
