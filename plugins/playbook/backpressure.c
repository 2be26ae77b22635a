/* scheduler_backpressure: jobs wait too long although the cluster has room. */
#include "playbook/utilization.h"

#include <stdlib.h>

static const unsigned char WAITS_SQL[] = {
#include "plugins/playbook/queries/waits.sql.inc"
};

enum { WAIT_P95 = 1, WAIT_GPUS };

static const Signal SIGNALS[] = {
    {"wait_ratio", .threshold = 2},
    {"wait_seconds", .threshold = 30},
    {"admission_wait", NULL, "Mean admission wait", "kueue_admission_wait_time_seconds_sum",
     "kueue_admission_wait_time_seconds_count", .unit = "s", .reading = READ_INCREASE,
     .grain = BY_RUN},
    {"gpus_requested", NULL, "GPUs allocated", "kube_pod_container_resource_requests",
     .having = "_gpu\"", .unit = "ratio", .threshold = 0.8, .reading = READ_LEVEL,
     .grain = BY_NODE},
    {"gpus_allocatable", .metrics = "kube_node_status_allocatable", .having = "_gpu\"",
     .reading = READ_LEVEL, .grain = BY_NODE},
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
    RECOVERY_THRESHOLD,
};

static const Question SYMPTOM = {"symptom", "Long waits beside idle capacity",
                                 .advice =
                                     "Rules, not a lack of hardware, are holding the jobs back."};
static const Question QUOTA = {"quota", "Queue quota and admission", "control_plane_bound",
                               "Raise the ClusterQueue's quota, or let it borrow from its cohort."};
static const Question ADMISSION = {
    "admission", "Admission of custom resources", "control_plane_bound",
    "Read the waiting jobs' conditions, and the logs of their operator and webhooks."};
static const Question FRAGMENTATION = {
    "fragmentation", "Topology fragmentation", "control_plane_bound",
    "Pack small jobs together, or relax the large jobs' segment size."};
static const Question PLACEMENT = {
    "placement", "Strict placement rules", "control_plane_bound",
    "Relax the jobs' node selectors, affinities or exclusive placement."};
static const Question RELAXED = {"experiment", "Experiment: a relaxed rule",
                                 .advice = "Submit the same jobs with the suspected rule relaxed. "
                                           "If the waits return to normal, that rule is at fault."};

static double wait_cell(const Inquiry *inquiry, const Rows *waits, Role role, size_t column)
{
    for (size_t i = 0; i < waits->count; i++) {
        if (row_is_of(inquiry, rows_at(waits, i), role)) {
            return rows_at(waits, i)[column].real;
        }
    }
    return NAN;
}

/* The jobs' own p95 if the run and the baseline have events, and otherwise Kueue's mean. */
static Figure wait_figure(const Inquiry *inquiry, const Rows *waits, Role role)
{
    static const Signal JOBS = {.title = "p95 wait", .metrics = "scheduler_events", .unit = "s"};
    const Signal *kueue = inquiry_signal(inquiry, "admission_wait");
    double before = wait_cell(inquiry, waits, BASELINE, WAIT_P95);
    Figure figure = figure_of(kueue, tracks_overall(inquiry, kueue, role, BLEND_MEAN),
                              tracks_overall(inquiry, kueue, BASELINE, BLEND_MEAN));
    if (!isnan(before + wait_cell(inquiry, waits, RUN, WAIT_P95)) ||
        isnan(figure.reference.values[OVERALL])) {
        figure =
            figure_of(&JOBS, track_of(wait_cell(inquiry, waits, role, WAIT_P95)), track_of(before));
    }
    double now = figure.value.values[OVERALL];
    before = figure.reference.values[OVERALL];
    figure.verdict =
        verdict_of_both(verdict_at_least(now, before * inquiry_threshold(inquiry, "wait_ratio")),
                        verdict_at_least(now, before + inquiry_threshold(inquiry, "wait_seconds")));
    figure.needs_next = true;
    return figure;
}

/* Each node's free GPUs; none without both metrics. A node that no pod asks for has no series. */
static Tracks free_gpus(const Inquiry *inquiry, Role role)
{
    Tracks nodes = tracks_read(inquiry, inquiry_signal(inquiry, "gpus_allocatable"), role);
    Tracks taken = tracks_read(inquiry, inquiry_signal(inquiry, "gpus_requested"), role);
    nodes.count = taken.count > 0 ? nodes.count : 0;
    for (size_t n = 0; n < nodes.count; n++) {
        for (size_t t = 0; t < taken.count; t++) {
            for (size_t slot = 0; taken.items[t].node == nodes.items[n].node && slot < SLOT_COUNT;
                 slot++) {
                nodes.items[n].values[slot] -= fmax(taken.items[t].values[slot], 0);
            }
        }
    }
    free(taken.items);
    return nodes;
}

static Track allocated_share(const Inquiry *inquiry, Role role)
{
    Tracks nodes = free_gpus(inquiry, role);
    Track share = tracks_blend(nodes, BLEND_SUM);
    Track all =
        tracks_overall(inquiry, inquiry_signal(inquiry, "gpus_allocatable"), role, BLEND_SUM);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        share.values[slot] = all.values[slot] > 0 ? 1 - share.values[slot] / all.values[slot] : NAN;
    }
    free(nodes.items);
    return share;
}

static void check_symptom(Inquiry *inquiry, const Rows *waits)
{
    Check *check = check_start(inquiry, &SYMPTOM);
    const Signal *requested = inquiry_signal(inquiry, "gpus_requested");
    Figure wait = wait_figure(inquiry, waits, RUN);
    Figure room =
        figure_of(requested, allocated_share(inquiry, RUN), allocated_share(inquiry, BASELINE));
    room.verdict = verdict_at_least(requested->threshold, room.value.values[OVERALL]);
    room = room.verdict != NO_DATA ? room : utilization_figure(inquiry);
    check_add(check, wait);
    check_add(check, room);
    check_conclude(check);
    if (wait.verdict == NO_DATA) {
        check->verdict = NO_DATA;
        check->evidence = "The run or the baseline has no waiting times.";
    } else if (wait.verdict == SUPPORTED && room.verdict == NOT_SUPPORTED) {
        check->aside = "Jobs wait longer, but the cluster is full: it lacks capacity.";
    }
}

/* The site's own segments; or else nodes, for a job that would fit into one. */
static Tracks read_segments(const Inquiry *inquiry, double needed)
{
    Tracks segments = tracks_read(inquiry, inquiry_signal(inquiry, "segment_free"), RUN);
    Track largest =
        tracks_overall(inquiry, inquiry_signal(inquiry, "gpus_allocatable"), RUN, BLEND_MAX);
    if (segments.count > 0 || !(needed <= largest.values[OVERALL])) {
        return segments;
    }
    free(segments.items);
    return free_gpus(inquiry, RUN);
}

static void check_fragmentation(Inquiry *inquiry, double needed)
{
    Check *check = check_start(inquiry, &FRAGMENTATION);
    const Signal *signal = inquiry_signal(inquiry, "segment_free");
    Tracks segments = read_segments(inquiry, needed);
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

static bool examine(Inquiry *inquiry, PrError *error)
{
    Rows waits = {0};
    bool ok = inquiry_fetch(inquiry, (SessionQuery){"waits", .sql = (const char *)WAITS_SQL},
                            &waits, error);
    check_symptom(inquiry, &waits);
    check_signals(inquiry, &QUOTA, false);
    check_signals(inquiry, &ADMISSION, false);
    check_fragmentation(inquiry, wait_cell(inquiry, &waits, RUN, WAIT_GPUS));
    check_signals(inquiry, &PLACEMENT, false);
    check_experiment(inquiry, &RELAXED,
                     wait_figure(inquiry, &waits, EXPERIMENT).value.values[OVERALL], NULL);
    free(waits.cells);
    return ok;
}

const Playbook BACKPRESSURE = {"scheduler_backpressure", SIGNALS, PR_COUNT(SIGNALS), examine};
