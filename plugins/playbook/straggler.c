/* distributed_straggler: the whole job runs at the pace of its slowest rank. */
#include "playbook/labels.h"
#include "playbook/rank_lag.h"

static const Signal SIGNALS[] = {
    {"lag", .threshold = 0.1},
    {"lagging_share", .threshold = 0.01},
    {"lost_time", .threshold = 0.02},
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
    {"pcie_replays", "pcie", "PCIe replays",
     "DCGM_FI_DEV_PCIE_REPLAY_COUNTER DCGM_FI_DEV_PCIE_REPLAY_TOTAL", .threshold = 100,
     .reading = READ_INCREASE, .grain = BY_GPU},
    {"nvlink_errors", "nvlink", "NVLink errors",
     "DCGM_FI_DEV_NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL DCGM_FI_DEV_NVLINK_CRC_DATA_ERROR_COUNT_TOTAL "
     "DCGM_FI_DEV_NVLINK_REPLAY_ERROR_COUNT_TOTAL DCGM_FI_DEV_NVLINK_RECOVERY_ERROR_COUNT_TOTAL "
     "DCGM_FI_DEV_NVLINK_CRC_FLIT_ERROR_TOTAL DCGM_FI_DEV_NVLINK_CRC_DATA_ERROR_TOTAL "
     "DCGM_FI_DEV_NVLINK_REPLAY_ERROR_TOTAL DCGM_FI_DEV_NVLINK_RECOVERY_ERROR_TOTAL",
     .threshold = 10, .reading = READ_INCREASE, .grain = BY_GPU},
    {"temperature", "heat", "GPU temperature",
     "DCGM_FI_DEV_GPU_TEMP DCGM_FI_DEV_GPU_TEMP_CELSIUS temperature_gpu", .unit = "°C",
     .threshold = 5, .grain = BY_GPU, .rule = RULE_EXCEEDS_BY, .needs_next = true},
    {"clock", "heat", "SM clock", "DCGM_FI_DEV_SM_CLOCK DCGM_FI_DEV_SM_CLOCK_HERTZ clocks_sm",
     .unit = "MHz", .threshold = 0.05, .grain = BY_GPU, .rule = RULE_FALLS},
    {"thermal_throttling", "heat", "Time throttled by heat", "DCGM_FI_DEV_THERMAL_VIOLATION",
     .unit = "ns", .threshold = 1e9, .reading = READ_INCREASE, .grain = BY_GPU},
    {"nic_errors", "network", "NIC errors and drops",
     "node_network_receive_errs_total node_network_receive_drop_total "
     "node_network_transmit_errs_total node_network_transmit_drop_total "
     "node_infiniband_port_errors_received_total node_infiniband_symbol_error_total",
     .threshold = 100, .reading = READ_INCREASE, .grain = BY_NODE},
    {"probe_loss", "network", "Probe loss", "ping_loss_ratio", .unit = "ratio", .threshold = 0.01,
     .grain = BY_NODE, .stands_alone = true},
    {"rdma_probe", "pairing", "RDMA probes passed", "rdma_probe_success", .unit = "ratio",
     .threshold = 0.1, .grain = BY_NODE, .rule = RULE_FALLS},
    COMMON_THRESHOLDS,
};

static const Question SYMPTOM = {
    "symptom", "A rank behind its peers",
    .advice = "Every other rank waits for this one. Move it to another node, and compare."};
static const Question CAUSES[] = {
    {"collectives", "Slow collectives on that rank", "comm_bound",
     .advice = "Run a collective benchmark between this node and a healthy one."},
    {"input", "Slow input on that rank", "input_bound",
     .advice = "Compare this rank's shard and its node's storage with the others'."},
    {"pcie", "PCIe link", "comm_bound",
     .advice = "Cordon the node, and reseat the GPU or its riser."},
    {"nvlink", "NVLink errors", "comm_bound",
     .advice = "Cordon the node, and run DCGM's diagnostics on its links."},
    {"heat", "Thermal throttling", "compute_bound",
     .advice = "Cordon the node, and have its cooling inspected."},
    {"network", "Packet loss and NIC errors", "comm_bound",
     .advice = "Cordon the node, and check its cable, NIC and switch port."},
};
static const Question PAIRING = {
    "pairing", "RDMA route and GPU-to-NIC pairing", "comm_bound",
    .advice = "Restore the baseline's pairing of GPUs and NICs, and repeat the RDMA probe."};
static const Question CORDON = {
    "experiment", "Experiment: without the node",
    .advice = "Cordon the node and run the same case. If step times return, the node is at fault."};

static const Signal TIMINGS[] = {
    [TIME_COMPUTE] = {.title = "Compute time", .metrics = "compute_ms", .unit = "ms"},
    [TIME_ARRIVAL] = {.title = "Time to reach the collective",
                      .metrics = "step_time_ms, collective_ms",
                      .unit = "ms"},
    [TIME_STEP] = {.title = "The rank's step time", .metrics = "step_time_ms", .unit = "ms"},
};

/* In synchronous training every rank reports the slowest one's step time. So equal step times
 * clear nobody, and the culprit shows in its compute time or in arriving late. */
static Lag choose_lag(const Comparison *comparison, const Rows *steps, double step_ms,
                      Timing *chosen)
{
    Lag best = rank_lag_find(comparison, steps, TIME_COMPUTE, step_ms);
    *chosen = TIME_COMPUTE;
    for (Timing timing = TIME_ARRIVAL; best.verdict != SUPPORTED && timing <= TIME_STEP; timing++) {
        Lag lag = rank_lag_find(comparison, steps, timing, step_ms);
        if (lag.verdict > best.verdict && (timing != TIME_STEP || lag.verdict == SUPPORTED)) {
            best = lag;
            *chosen = timing;
        }
    }
    return best;
}

static Track job_pace(const Comparison *comparison, Role role)
{
    return tracks_overall(comparison, comparison_signal(comparison, "step_time"), role, BLEND_MAX);
}

static const char *percent(double share)
{
    return pr_figure(fmax(round(100 * share), 1), "%");
}

static const char *describe_lag(const Lag *lag, const char *place)
{
    if (lag->is_moving) {
        return pr_intern_format(
            "Some rank was behind in %s of the steps, %s in all. The worst was rank %s.",
            percent(lag->any_share), pr_counted((int64_t)lag->rank_count, "rank"), place);
    }
    const char *since = isnan(lag->first_step)
                            ? ""
                            : pr_intern_format(" That began at step %.0f.", lag->first_step);
    const char *others = lag->rank_count > 1
                             ? pr_intern_format(" In all, %zu ranks were behind.", lag->rank_count)
                             : "";
    return pr_intern_format("Rank %s was %s slower than its peers in %s of the steps.%s%s", place,
                            percent(lag->lateness), percent(lag->step_share), since, others);
}

static void tell_symptom(Check *check, const Lag *lag, const Figure *pace)
{
    const Suspect *suspect = &lag->suspect;
    const char *place = suspect->node != NULL
                            ? pr_intern_format("%s on %s", suspect->rank, suspect->node)
                            : suspect->rank;
    if (lag->verdict == NO_DATA) {
        check->evidence = "The run has no compute_ms or collective_ms for two or more ranks.";
    } else if (lag->verdict == NOT_SUPPORTED) {
        check->evidence =
            pr_intern_format("No rank held the others up more than in the baseline.%s %s.",
                             lag->is_uneven ? " The ranks are as uneven as they were there." : "",
                             figure_text(pace));
        check->aside = "No one rank is behind. Try the playbook low_gpu_utilization.";
    } else {
        check->evidence = pr_intern_format("%s %s.", describe_lag(lag, place), figure_text(pace));
        check->trouble =
            lag->is_moving ? "was held up by one rank after another" : "was held up by a slow rank";
        check->lost_share = lag->lost_ms / pace->value.values[OVERALL];
    }
    if (lag->verdict == SUPPORTED && lag->is_moving) {
        check->advice = "Cordoning one node may not help. Look for what strikes any rank, such as "
                        "garbage collection, uneven batches or shared storage.";
    }
}

static void check_symptom(Comparison *comparison, const Rows *steps)
{
    Check *check = check_start(comparison, &SYMPTOM);
    Figure pace = figure_of(comparison_signal(comparison, "step_time"), job_pace(comparison, RUN),
                            job_pace(comparison, BASELINE));
    pace.is_context = true;
    double step_ms = pace.value.values[OVERALL];
    Timing timing = TIME_COMPUTE;
    Lag lag = choose_lag(comparison, steps, step_ms, &timing);
    /* Without the baseline's ranks, only slower steps tell a straggler from a long stage. */
    if (lag.verdict == SUPPORTED && !lag.has_baseline &&
        step_ms - pace.reference.values[OVERALL] <
            comparison_threshold(comparison, "lost_time") * step_ms) {
        lag.verdict = NOT_SUPPORTED;
    }
    comparison->suspect = lag.suspect;
    comparison->suspect.is_one_of_many = lag.is_moving && lag.verdict == SUPPORTED;
    Figure figure = figure_of(&TIMINGS[timing], lag.own, lag.expected);
    figure.subject =
        lag.suspect.rank != NULL ? pr_intern_format("rank %s", lag.suspect.rank) : figure.subject;
    figure.against = lag.is_uneven ? "stage" : "peers";
    figure.verdict = lag.verdict;
    check_add(check, pace);
    check_add(check, figure);
    check->verdict = lag.verdict;
    tell_symptom(check, &lag, &pace);
}

static void check_pairing(Comparison *comparison)
{
    Check *check = check_start(comparison, &PAIRING);
    check_add_signals(comparison, check, true);
    check_conclude(check);
    const char *now = comparison->runs[RUN].gpu_nic_affinity;
    const char *before = comparison->runs[BASELINE].gpu_nic_affinity;
    if (now == NULL || before == NULL || check->verdict == SUPPORTED) {
        return;
    }
    check->verdict = now != before ? SUPPORTED : NOT_SUPPORTED;
    check->evidence =
        now != before
            ? pr_intern_format("The pairing is '%s'; the baseline's was '%s'.", now, before)
            : pr_intern_format("The pairing is '%s', as in the baseline.", now);
}

static void check_cordon(Comparison *comparison)
{
    const char *node = comparison->suspect.node;
    Tracks ranks = tracks_read(comparison, comparison_signal(comparison, "step_time"), EXPERIMENT);
    bool has_node = false;
    for (size_t i = 0; node != NULL && i < ranks.count; i++) {
        has_node = has_node || is_same_node(ranks.items[i].node, node);
    }
    free(ranks.items);
    const char *remark =
        node != NULL ? pr_intern_format("It ran %s %s.", has_node ? "with" : "without", node)
                     : NULL;
    check_experiment(comparison, &CORDON, job_pace(comparison, EXPERIMENT).values[OVERALL], remark);
    if (has_node) {
        comparison->checks[comparison->check_count - 1].verdict = NO_DATA; /* it tests nothing */
    }
}

static bool examine(Comparison *comparison, PrError *error)
{
    Rows steps = {0};
    bool ok = rank_steps_fetch(comparison, &steps, error);
    check_symptom(comparison, &steps);
    free(steps.cells);
    for (size_t i = 0; i < PR_COUNT(CAUSES); i++) {
        check_signals(comparison, &CAUSES[i], true);
    }
    check_pairing(comparison);
    if (!comparison->suspect.is_one_of_many || comparison->runs[EXPERIMENT].id != NULL) {
        check_cordon(comparison);
    }
    return ok;
}

const Playbook STRAGGLER = {"distributed_straggler", SIGNALS, PR_COUNT(SIGNALS), TRAINING, examine};
