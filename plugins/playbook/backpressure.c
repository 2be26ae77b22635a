/* scheduler_backpressure: jobs wait too long although the cluster has room. */
#include "playbook/kubernetes.h"
#include "playbook/outcomes.h"
#include "playbook/setbacks.h"
#include "playbook/utilization.h"

static const Signal SIGNALS[] = {
    {"admission_wait", NULL, "Mean admission wait", "kueue_admission_wait_time_seconds_sum",
     "kueue_admission_wait_time_seconds_count", .unit = "s", .reading = READ_INCREASE,
     .grain = BY_RUN},
    {"gpus_requested", NULL, "GPUs allocated", "kube_pod_container_resource_requests",
     .having = "_gpu\"", .unit = "ratio", .threshold = 0.8, .reading = READ_LEVEL,
     .grain = BY_NODE},
    {"gpus_allocatable", .metrics = "kube_node_status_allocatable", .having = "_gpu\"",
     .reading = READ_LEVEL, .grain = BY_NODE},
    {"pod_phase", .metrics = "kube_pod_status_phase"},
    UTILIZATION_SIGNALS,
    {"quota_used", "quota", "Fullest quota", "kueue_cluster_queue_resource_usage",
     "kueue_cluster_queue_nominal_quota", .unit = "ratio", .threshold = 0.9, .rule = RULE_REACHES,
     .needs_next = true},
    {"pending", "quota", "Workloads pending", "kueue_pending_workloads", .threshold = 1,
     .reading = READ_LEVEL, .grain = BY_RUN},
    {"inadmissible", "quota", "Workloads found inadmissible", "kueue_pending_workloads",
     .having = "status=\"inadmissible\"", .threshold = 1, .reading = READ_LEVEL, .grain = BY_RUN},
    {"evictions", "quota", "Workloads evicted", "kueue_evicted_workloads_total", .threshold = 3,
     .reading = READ_INCREASE, .grain = BY_RUN},
    {"admission_events", "admission", "Admission failures",
     "event:FailedCreate event:FailedCreatePod event:FailedAdmission event:AdmissionCheckRejected",
     .threshold = 3, .reading = READ_EVENTS, .grain = BY_RUN, .stands_alone = true},
    {"segment_free", NULL, "Most GPUs free in one segment", "segment_free_gpus", .threshold = 0.5},
    {"placement_events", "placement", "Refusals by affinity, selector or taint",
     "event:FailedScheduling",
     .having = "affinity|Affinity|selector|Selector|taint|Taint|exclusive|Exclusive",
     .threshold = 3, .reading = READ_EVENTS, .grain = BY_RUN, .stands_alone = true},
    {"eligible_nodes", "placement", "Free nodes that were eligible", "eligible_nodes", "free_nodes",
     .unit = "ratio", .threshold = 0.5, .grain = BY_RUN, .rule = RULE_FALLS},
    COMMON_THRESHOLDS,
};

static const Question SYMPTOM = {
    "symptom", "Long waits beside idle capacity",
    .advice = "Look for the rule that holds the jobs back. More hardware will not help.",
    .trouble = "kept jobs waiting beside idle GPUs"};
static const Question QUOTA = {
    "quota", "Queue quota and admission", "control_plane_bound",
    .advice = "Raise the ClusterQueue's quota, or let it borrow from its cohort."};
static const Question ADMISSION = {
    "admission", "Admission of custom resources", "control_plane_bound",
    .advice = "Read the waiting jobs' conditions, and the logs of their operator and webhooks."};
static const Question FRAGMENTATION = {
    "fragmentation", "Topology fragmentation", "control_plane_bound",
    .advice = "Pack small jobs together, or relax the large jobs' segment size."};
static const Question PLACEMENT = {
    "placement", "Strict placement rules", "control_plane_bound",
    .advice = "Relax the jobs' node selectors, affinities or exclusive placement."};
static const Question RELAXED = {"experiment", "Experiment: a relaxed rule",
                                 .advice = "Submit the same jobs with the suspected rule relaxed. "
                                           "If the waits return to normal, that rule is at fault."};

/* The jobs' own p95 if the run and the baseline have events, and otherwise Kueue's mean. */
static Figure wait_figure(const Comparison *comparison, const PrValue *jobs, Role role)
{
    const Signal *kueue = comparison_signal(comparison, "admission_wait");
    Figure figure = figure_of(kueue, tracks_overall(comparison, kueue, role, BLEND_MEAN),
                              tracks_overall(comparison, kueue, BASELINE, BLEND_MEAN));
    double before = figure.reference.values[OVERALL];
    figure.verdict =
        verdict_at_least(figure.value.values[OVERALL],
                         fmax(before * comparison_threshold(comparison, "wait_ratio"),
                              before + comparison_threshold(comparison, "wait_seconds")));
    if (jobs != NULL || isnan(before)) {
        figure = outcome_figure(comparison, P95_WAIT, jobs);
        figure.value = track_of(outcome_value(comparison, P95_WAIT, jobs, role));
    }
    figure.needs_next = true;
    return figure;
}

/* Each node's free GPUs; none without both metrics. A node that no pod asks for has no series. */
static Tracks free_gpus(const Comparison *comparison, Role role)
{
    Tracks nodes = tracks_read(comparison, comparison_signal(comparison, "gpus_allocatable"), role);
    Tracks taken = tracks_read(comparison, comparison_signal(comparison, "gpus_requested"), role);
    nodes.count = taken.count > 0 ? nodes.count : 0;
    for (size_t n = 0; n < nodes.count; n++) {
        for (size_t t = 0; t < taken.count; t++) {
            for (size_t slot = 0; taken.items[t].node == nodes.items[n].node && slot < SLOT_COUNT;
                 slot++) {
                nodes.items[n].values[slot] -= fmax(taken.items[t].values[slot], 0);
            }
        }
    }
    /* A node may have had no pod for part of the run, which a mean of the requests would miss. */
    for (size_t n = 0; n < nodes.count; n++) {
        double *values = nodes.items[n].values;
        double sum = 0;
        double count = 0;
        for (size_t bin = 0; bin < BIN_COUNT; bin++) {
            sum += isnan(values[bin]) ? 0 : values[bin];
            count += !isnan(values[bin]);
        }
        values[OVERALL] = count > 0 ? sum / count : values[OVERALL];
    }
    free(taken.items);
    return nodes;
}

static Track allocated_share(const Comparison *comparison, Role role)
{
    Tracks nodes = free_gpus(comparison, role);
    Track share = tracks_blend(nodes, BLEND_SUM);
    Track all = tracks_overall(comparison, comparison_signal(comparison, "gpus_allocatable"), role,
                               BLEND_SUM);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        share.values[slot] = all.values[slot] > 0 ? 1 - share.values[slot] / all.values[slot] : NAN;
    }
    free(nodes.items);
    return share;
}

static bool check_symptom(Comparison *comparison, const PrValue *jobs, PrError *error)
{
    Check *check = check_start(comparison, &SYMPTOM);
    const Signal *requested = comparison_signal(comparison, "gpus_requested");
    Figure wait = wait_figure(comparison, jobs, RUN);
    bool ok = outcome_add_timeline(comparison, P95_WAIT, jobs, &wait, error);
    Figure room = figure_of(requested, allocated_share(comparison, RUN),
                            allocated_share(comparison, BASELINE));
    room.verdict = verdict_at_least(requested->threshold, room.value.values[OVERALL]);
    room = room.verdict != NO_DATA ? room : utilization_figure(comparison);
    check_add(check, wait);
    check_add(check, room);
    check_conclude(check);
    if (wait.verdict == NO_DATA) {
        check->verdict = NO_DATA;
        check->evidence = "The run or the baseline has no waiting times.";
    } else if (room.verdict == NOT_SUPPORTED) {
        check->aside = "The cluster was full. It lacks capacity.";
    } else if (check->verdict == NO_DATA) {
        check->evidence = "The run has no record of its GPUs' use or allocation.";
        check->aside =
            "Record the GPUs' use or allocation, to tell a full cluster from a strict rule.";
    }
    if (jobs == NULL && wait.verdict == SUPPORTED && check->verdict != SUPPORTED) {
        wait.needs_next = false;
        setbacks_add_longer_waits(comparison, wait);
    }
    return ok;
}

/* The site's own segments; or else nodes, for a job that would fit into one. */
static Tracks read_segments(const Comparison *comparison, double needed)
{
    Tracks segments = tracks_read(comparison, comparison_signal(comparison, "segment_free"), RUN);
    Track largest = tracks_overall(comparison, comparison_signal(comparison, "gpus_allocatable"),
                                   RUN, BLEND_MAX);
    if (segments.count > 0 || !(needed <= largest.values[OVERALL])) {
        return segments;
    }
    free(segments.items);
    return free_gpus(comparison, RUN);
}

static void check_fragmentation(Comparison *comparison, double needed)
{
    Check *check = check_start(comparison, &FRAGMENTATION);
    const Signal *signal = comparison_signal(comparison, "segment_free");
    Tracks segments = read_segments(comparison, needed);
    Track total = tracks_blend(segments, BLEND_SUM);
    Figure figure = figure_of(signal, tracks_blend(segments, BLEND_MAX), track_of(needed));
    free(segments.items);
    size_t windows = 0;
    size_t fragmented = 0;
    for (size_t bin = 0; bin < BIN_COUNT; bin++) {
        if (!isnan(total.values[bin] + needed)) {
            figure.reference.values[bin] = needed;
            windows++;
            fragmented += total.values[bin] >= needed && figure.value.values[bin] < needed;
        }
    }
    double share = windows > 0 ? (double)fragmented / (double)windows : NAN;
    figure.against = "waiting job";
    figure.verdict = verdict_at_least(share, signal->threshold);
    check_add(check, figure);
    check_conclude(check);
    if (figure.verdict != NO_DATA) {
        check->evidence = pr_intern_format(
            "For %.0f%% of the time, the %.0f GPUs of the longest-waiting job were "
            "free in total but in no one segment.",
            100 * share, needed);
    }
}

static bool examine(Comparison *comparison, PrError *error)
{
    kubernetes_drop_finished_pods(comparison);
    kubernetes_keep_refusals_by_rule(comparison);
    const PrValue *jobs = outcome_worst_point(comparison, P95_WAIT);
    bool ok = check_symptom(comparison, jobs, error);
    check_signals(comparison, &QUOTA, false);
    check_signals(comparison, &ADMISSION, false);
    check_fragmentation(comparison, outcome_value(comparison, WAITING_GPUS, jobs, RUN));
    check_signals(comparison, &PLACEMENT, false);
    check_experiment(comparison, &RELAXED,
                     wait_figure(comparison, jobs, EXPERIMENT).value.values[OVERALL], NULL);
    return ok;
}

const Playbook BACKPRESSURE = {"scheduler_backpressure", SIGNALS, PR_COUNT(SIGNALS), WAITING,
                               examine};
