/* distributed_straggler: the whole job runs at the pace of its slowest rank. */
#include "playbook/check.h"

#include <stdlib.h>

static const Signal SIGNALS[] = {
    {"lag", .threshold = 0.1},
    {"lagging_share", .threshold = 0.5},
    {"step_time", NULL, "Step time", "step_time_ms", .unit = "ms", .grain = BY_RANK},
    {"compute_time", NULL, "Compute time", "compute_ms", .unit = "ms", .grain = BY_RANK},
    {"collective_time", "collectives", "Time in collectives", "collective_ms", .unit = "ms",
     .threshold = 0.2, .grain = BY_RANK, .rule = RULE_GROWS},
    {"collective_bandwidth", "collectives", "Collective bandwidth", "collective_gbps",
     .unit = "Gbit/s", .threshold = 0.2, .grain = BY_RANK, .rule = RULE_FALLS},
    {"data_wait", "input", "Share of a step spent waiting for input", "data_wait_ms",
     "step_time_ms", .unit = "ratio", .threshold = 0.05, .grain = BY_RANK, .rule = RULE_EXCEEDS_BY},
    /* An idle GPU lowers its link to save power, so the peak is what it has under load. */
    {"pcie_width", "pcie", "PCIe lanes", "DCGM_FI_DEV_PCIE_LINK_WIDTH", .threshold = 0.1,
     .reading = READ_PEAK, .grain = BY_GPU, .rule = RULE_FALLS},
    {"pcie_generation", "pcie", "PCIe generation", "DCGM_FI_DEV_PCIE_LINK_GEN", .threshold = 0.1,
     .reading = READ_PEAK, .grain = BY_GPU, .rule = RULE_FALLS},
    {"pcie_replays", "pcie", "PCIe replays", "DCGM_FI_DEV_PCIE_REPLAY_COUNTER", .threshold = 100,
     .reading = READ_INCREASE, .grain = BY_GPU},
    {"nvlink_errors", "nvlink", "NVLink errors",
     "DCGM_FI_DEV_NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL DCGM_FI_DEV_NVLINK_CRC_DATA_ERROR_COUNT_TOTAL "
     "DCGM_FI_DEV_NVLINK_REPLAY_ERROR_COUNT_TOTAL DCGM_FI_DEV_NVLINK_RECOVERY_ERROR_COUNT_TOTAL",
     .threshold = 10, .reading = READ_INCREASE, .grain = BY_GPU},
    {"temperature", "heat", "GPU temperature", "DCGM_FI_DEV_GPU_TEMP temperature_gpu", .unit = "°C",
     .threshold = 5, .grain = BY_GPU, .rule = RULE_EXCEEDS_BY, .needs_next = true},
    {"clock", "heat", "SM clock", "DCGM_FI_DEV_SM_CLOCK clocks_sm", .unit = "MHz",
     .threshold = 0.05, .grain = BY_GPU, .rule = RULE_FALLS},
    {"thermal_throttling", "heat", "Time throttled by heat", "DCGM_FI_DEV_THERMAL_VIOLATION",
     .unit = "ns", .threshold = 1e9, .reading = READ_INCREASE, .grain = BY_GPU},
    {"nic_errors", "network", "NIC errors and drops",
     "node_network_receive_errs_total node_network_receive_drop_total", .threshold = 100,
     .reading = READ_INCREASE, .grain = BY_NODE},
    {"probe_loss", "network", "Probe loss", "ping_loss_ratio", .unit = "ratio", .threshold = 0.01,
     .grain = BY_NODE, .stands_alone = true},
    {"rdma_probe", "pairing", "RDMA probes passed", "rdma_probe_success", .unit = "ratio",
     .threshold = 0.1, .grain = BY_NODE, .rule = RULE_FALLS},
    RECOVERY_THRESHOLD,
};

static const Question SYMPTOM = {"symptom", "One rank behind its peers",
                                 .advice = "Every other rank waits for this one at each step."};
static const Question CAUSES[] = {
    {"collectives", "Slow collectives on that rank", "comm_bound",
     "Run a collective benchmark between this node and a healthy one."},
    {"input", "Slow input on that rank", "input_bound",
     "Compare this rank's shard and its node's storage with the others'."},
    {"pcie", "PCIe link", "comm_bound", "Cordon the node, and reseat the GPU or its riser."},
    {"nvlink", "NVLink errors", "comm_bound",
     "Cordon the node, and run DCGM's diagnostics on its links."},
    {"heat", "Thermal throttling", "compute_bound",
     "Cordon the node, and have its cooling inspected."},
    {"network", "Packet loss and NIC errors", "comm_bound",
     "Cordon the node, and check its cable, NIC and switch port."},
};
static const Question PAIRING = {
    "pairing", "RDMA route and GPU-to-NIC pairing", "comm_bound",
    "Restore the baseline's pairing of GPUs and NICs, and repeat the RDMA probe."};
static const Question CORDON = {
    "experiment", "Experiment: without the node",
    .advice = "Cordon the node and run the same case. If step times return, the node is at fault."};

typedef struct Laggard {
    Figure figure;
    double lag;   /* behind its peers' median, as a share of that */
    double share; /* of the windows in which it is behind by the threshold */
    size_t count; /* of ranks that are behind in most windows */
} Laggard;

/* Leaving one rank out gives one of three medians, by which side of the middle that rank is on. */
static double median_of_others(const double *sorted, size_t count, double own)
{
    if (count < 2 || isnan(own)) {
        return NAN;
    }
    size_t low = (count - 2) / 2;
    size_t high = (count - 1) / 2;
    return (sorted[low + (sorted[low] >= own)] + sorted[high + (sorted[high] >= own)]) / 2;
}

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* For each rank, the median of the others. Release it with free(). */
static Track *find_peers(Tracks ranks)
{
    Track *peers = pr_allocate(ranks.count + 1, sizeof *peers);
    double *sorted = pr_allocate(ranks.count + 1, sizeof *sorted);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        size_t count = 0;
        for (size_t i = 0; i < ranks.count; i++) {
            sorted[count] = ranks.items[i].values[slot];
            count += !isnan(sorted[count]);
        }
        qsort(sorted, count, sizeof *sorted, compare_values);
        for (size_t i = 0; i < ranks.count; i++) {
            peers[i].values[slot] = median_of_others(sorted, count, ranks.items[i].values[slot]);
        }
    }
    free(sorted);
    return peers;
}

static double lagging_share(const Track *rank, const Track *peers, double lag)
{
    size_t windows = 0;
    size_t behind = 0;
    for (size_t bin = 0; bin < BIN_COUNT; bin++) {
        windows += peers->values[bin] > 0;
        behind += peers->values[bin] > 0 && rank->values[bin] >= peers->values[bin] * (1 + lag);
    }
    return windows > 0 ? (double)behind / (double)windows : NAN;
}

/* Frees `ranks`. */
static Laggard find_laggard(const Inquiry *inquiry, const Signal *signal, Tracks ranks)
{
    Laggard worst = {figure_of(signal, track_empty(), track_empty()), .lag = -INFINITY};
    Track *peers = find_peers(ranks);
    for (size_t i = 0; i < ranks.count; i++) {
        double share = lagging_share(&ranks.items[i], &peers[i], inquiry_threshold(inquiry, "lag"));
        double lag = ranks.items[i].values[OVERALL] / peers[i].values[OVERALL] - 1;
        Verdict verdict =
            verdict_at_least(share, nextafter(inquiry_threshold(inquiry, "lagging_share"), 1));
        worst.count += verdict == SUPPORTED;
        if (verdict != NO_DATA &&
            (verdict != worst.figure.verdict ? verdict > worst.figure.verdict : lag > worst.lag)) {
            worst = (Laggard){figure_of(signal, ranks.items[i], peers[i]), lag, share, worst.count};
            worst.figure.verdict = verdict;
            worst.figure.subject = pr_intern_format("rank %s", ranks.items[i].rank);
        }
    }
    worst.figure.against = "peers";
    free(peers);
    free(ranks.items);
    return worst;
}

/* When each rank reaches the collective: its step, less the time it spends in there. */
static Tracks arrival_times(const Inquiry *inquiry)
{
    Tracks steps = tracks_read(inquiry, inquiry_signal(inquiry, "step_time"), RUN);
    Tracks waits = tracks_read(inquiry, inquiry_signal(inquiry, "collective_time"), RUN);
    for (size_t i = 0; i < steps.count; i++) {
        size_t w = 0;
        while (w < waits.count && waits.items[w].rank != steps.items[i].rank) {
            w++;
        }
        for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
            steps.items[i].values[slot] -= w < waits.count ? waits.items[w].values[slot] : NAN;
        }
    }
    free(waits.items);
    return steps;
}

/* In synchronous training every rank reports the slowest one's step time. So equal step times
 * clear nobody, and the culprit shows in its compute time or in arriving late. */
static Laggard choose_laggard(const Inquiry *inquiry)
{
    const Signal *compute = inquiry_signal(inquiry, "compute_time");
    const Signal *step = inquiry_signal(inquiry, "step_time");
    const Signal arrival = {.title = "Time to reach the collective",
                            .metrics = "step_time_ms, collective_ms",
                            .unit = "ms"};
    Laggard best = find_laggard(inquiry, compute, tracks_read(inquiry, compute, RUN));
    Laggard late = find_laggard(inquiry, &arrival, arrival_times(inquiry));
    best = late.figure.verdict > best.figure.verdict ? late : best;
    Laggard slow = find_laggard(inquiry, step, tracks_read(inquiry, step, RUN));
    return slow.figure.verdict == SUPPORTED && best.figure.verdict != SUPPORTED ? slow : best;
}

static Track job_pace(const Inquiry *inquiry, Role role)
{
    return tracks_overall(inquiry, inquiry_signal(inquiry, "step_time"), role, BLEND_MAX);
}

static const char *describe_laggard(const Inquiry *inquiry, const Laggard *laggard)
{
    const Suspect *suspect = &inquiry->suspect;
    const char *node = suspect->node != NULL ? pr_intern_format(" on %s", suspect->node) : "";
    const char *figures = figure_text(&laggard->figure);
    if (laggard->figure.verdict != SUPPORTED) {
        return pr_intern_format("The slowest is rank %s%s. %s.", suspect->rank, node, figures);
    }
    const char *gpu = suspect->gpu != NULL ? pr_intern_format(" (%s)", suspect->gpu) : "";
    const char *others = laggard->count > 1
                             ? pr_intern_format(" In all, %zu ranks are behind.", laggard->count)
                             : "";
    return pr_intern_format("Rank %s%s%s is behind in %.0f%% of the windows. %s.%s", suspect->rank,
                            node, gpu, 100 * laggard->share, figures, others);
}

static void check_symptom(Inquiry *inquiry)
{
    Check *check = check_start(inquiry, &SYMPTOM);
    Figure pace = figure_of(inquiry_signal(inquiry, "step_time"), job_pace(inquiry, RUN),
                            job_pace(inquiry, BASELINE));
    pace.is_context = true;
    Laggard laggard = choose_laggard(inquiry);
    const Track *rank = &laggard.figure.value;
    inquiry->suspect = (Suspect){rank->rank, rank->node, rank->gpu};
    check_add(check, pace);
    check_add(check, laggard.figure);
    check_conclude(check);
    check->evidence = rank->rank != NULL
                          ? describe_laggard(inquiry, &laggard)
                          : "The run has no compute_ms or collective_ms for two or more ranks.";
}

static void check_pairing(Inquiry *inquiry)
{
    Check *check = check_start(inquiry, &PAIRING);
    check_add_signals(inquiry, check, true);
    check_conclude(check);
    const char *now = inquiry->runs[RUN].gpu_nic_affinity;
    const char *before = inquiry->runs[BASELINE].gpu_nic_affinity;
    if (now == NULL || before == NULL || check->verdict == SUPPORTED) {
        return;
    }
    check->verdict = now != before ? SUPPORTED : NOT_SUPPORTED;
    check->evidence =
        now != before
            ? pr_intern_format("The pairing is '%s'; the baseline's was '%s'.", now, before)
            : pr_intern_format("The pairing is '%s', as in the baseline.", now);
}

static void check_cordon(Inquiry *inquiry)
{
    const char *node = inquiry->suspect.node;
    Tracks ranks = tracks_read(inquiry, inquiry_signal(inquiry, "step_time"), EXPERIMENT);
    bool has_node = false;
    for (size_t i = 0; node != NULL && i < ranks.count; i++) {
        has_node = has_node || ranks.items[i].node == node;
    }
    free(ranks.items);
    const char *remark =
        node != NULL ? pr_intern_format("It ran %s %s.", has_node ? "with" : "without", node)
                     : NULL;
    check_experiment(inquiry, &CORDON, job_pace(inquiry, EXPERIMENT).values[OVERALL], remark);
    if (has_node) {
        inquiry->checks[inquiry->check_count - 1].verdict = NO_DATA; /* it tests nothing */
    }
}

static bool examine(Inquiry *inquiry, PrError *error)
{
    (void)error;
    check_symptom(inquiry);
    for (size_t i = 0; i < PR_COUNT(CAUSES); i++) {
        check_signals(inquiry, &CAUSES[i], true);
    }
    check_pairing(inquiry);
    check_cordon(inquiry);
    return true;
}

const Playbook STRAGGLER = {"distributed_straggler", SIGNALS, PR_COUNT(SIGNALS), examine};
