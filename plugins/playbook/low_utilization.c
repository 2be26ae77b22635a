/* low_gpu_utilization: training or serving has slowed, and something is failing to feed the GPUs.
 */
#include "playbook/outcomes.h"
#include "playbook/utilization.h"

static const Signal SIGNALS[] = {
    {"utilization_drop", .unit = "%", .threshold = 15},
    UTILIZATION_SIGNALS,
    CPU_THROTTLING_SIGNAL,
    {"data_wait", "data_loading", "Share of a step spent waiting for input", "data_wait_ms",
     "step_time_ms", .unit = "ratio", .threshold = 0.05, .grain = BY_RUN, .rule = RULE_EXCEEDS_BY},
    {"loader_cpu", "data_loading", "Loader CPU", "loader_cpu_pct", .unit = "%", .threshold = 90,
     .grain = BY_RUN, .rule = RULE_REACHES},
    {"disk_busy", "storage", "Busiest disk's time in use", "node_disk_io_time_seconds_total",
     .unit = "ratio", .threshold = 0.8, .reading = READ_RATE, .rule = RULE_REACHES,
     .needs_next = true},
    {"disk_speed", "storage", "Read speed while in use", "node_disk_read_bytes_total",
     "node_disk_io_time_seconds_total", .unit = "B/s", .threshold = 0.2, .reading = READ_INCREASE,
     .grain = BY_RUN, .rule = RULE_FALLS},
    {"disk_saturated", "storage", "A disk newly at capacity", "node_disk_io_time_seconds_total",
     .unit = "ratio", .threshold = 0.8, .reading = READ_RATE},
    {"storage_latency", "storage", "Storage probe latency", "storage_probe_duration_seconds",
     .unit = "s", .threshold = 0.01},
    {"retransmits", "network", "TCP retransmissions per second", "node_netstat_Tcp_RetransSegs",
     .threshold = 10, .reading = READ_RATE},
    {"probe_loss", "network", "Probe loss", "ping_loss_ratio", .unit = "ratio", .threshold = 0.01,
     .stands_alone = true},
    {"probe_delay", "network", "Probe delay", "ping_rtt_mean_seconds", .unit = "s",
     .threshold = 0.001},
    {"collective_share", "collectives", "Share of a step spent in collectives", "collective_ms",
     "step_time_ms", .unit = "ratio", .threshold = 0.05, .grain = BY_RUN, .rule = RULE_EXCEEDS_BY},
    {"cache_used", "kv_cache", "KV cache in use",
     "vllm:kv_cache_usage_perc vllm:gpu_cache_usage_perc sglang:token_usage", .unit = "ratio",
     .threshold = 0.9, .rule = RULE_REACHES},
    {"preemptions", "kv_cache", "Preempted requests", "vllm:num_preemptions_total", .threshold = 10,
     .reading = READ_INCREASE, .grain = BY_RUN},
    {"requests_running", "light_load", "Requests in flight",
     "vllm:num_requests_running sglang:num_running_reqs", .threshold = 0.25, .reading = READ_LEVEL,
     .grain = BY_RUN, .rule = RULE_FALLS},
    COMMON_THRESHOLDS,
};

static const Question SYMPTOM = {"symptom", "Lower throughput on underused GPUs",
                                 .advice = "Look for what fails to feed the GPUs.",
                                 .trouble = "slowed down while its GPUs sat idle"};
static const Question CAUSES[] = {
    {"cpu_limits", "CPU limits", "input_bound", .advice = "Raise or remove the pods' CPU limits."},
    {"data_loading", "Data loading", "input_bound",
     .advice = "Add loader workers, prefetch further, or preprocess ahead of the run."},
    {"storage", "Storage speed", "input_bound",
     .advice = "Cache the data on local disks, or move it to faster storage."},
    {"network", "Network pauses", "comm_bound",
     .advice = "Look for congestion or a failing link between the nodes and their data."},
    {"collectives", "Waiting in collectives", "comm_bound",
     .advice = "Run the distributed_straggler playbook, and review the job's placement."},
};
static const Question KV_CACHE = {
    "kv_cache", "A full KV cache", "compute_bound",
    .advice = "Give the cache more memory, or shorten the longest sequences."};
static const Question LIGHT_LOAD = {
    "light_load", "Too few requests in flight", "input_bound",
    .advice = "Check the client's concurrency, the router and the server's batch limit."};
static const Question CACHED_INPUT = {"experiment", "Experiment: cached input",
                                      .advice = "Run the same case on cached or synthetic input. "
                                                "If speed returns, the input path is at fault."};

/* Tokens if both runs count them, and training before serving, unless only the later one fell. */
static Outcome choose_speed(const Comparison *comparison)
{
    static const Outcome SPEEDS[] = {TRAINED_TOKENS, TRAINED_STEPS, SERVED_TOKENS, SERVED_REQUESTS};
    Outcome best = TRAINED_STEPS;
    Verdict best_verdict = NO_DATA;
    for (size_t i = 0; i < PR_COUNT(SPEEDS); i++) {
        Verdict verdict =
            outcome_figure(comparison, SPEEDS[i], outcome_worst_point(comparison, SPEEDS[i]))
                .verdict;
        if (verdict > best_verdict) {
            best = SPEEDS[i];
            best_verdict = verdict;
        }
    }
    return best;
}

/* A sweep's light points leave the GPUs idle by design, so only the point in question counts. */
static Figure gpu_use_at(const Comparison *comparison, const PrValue *point)
{
    Figure busy = utilization_figure(comparison);
    double *value = &busy.value.values[OVERALL];
    double *before = &busy.reference.values[OVERALL];
    if (comparison->activity == SERVING &&
        !isnan(outcome_value(comparison, SERVING_GPU_USE, point, RUN))) {
        *value = outcome_value(comparison, SERVING_GPU_USE, point, RUN);
        *before = outcome_value(comparison, SERVING_GPU_USE, point, BASELINE);
    }
    busy.verdict =
        verdict_at_least(fmax(comparison_threshold(comparison, "gpu_utilization"),
                              *before - comparison_threshold(comparison, "utilization_drop")),
                         *value);
    return busy;
}

static bool check_symptom(Comparison *comparison, Outcome speed, const PrValue *point,
                          PrError *error)
{
    Figure throughput = outcome_figure(comparison, speed, point);
    bool ok = outcome_add_timeline(comparison, speed, point, &throughput, error);
    throughput.needs_next = true;
    Figure busy = gpu_use_at(comparison, point);
    Check *check = check_start(comparison, &SYMPTOM);
    check_add(check, throughput);
    check_add(check, busy);
    check_conclude(check);
    check->evidence = pr_intern_format("%s%s", check->evidence, outcome_where(speed, point));
    if (throughput.verdict == NO_DATA) {
        check->verdict = NO_DATA;
        check->evidence =
            "The run and the baseline have no steps or requests in common to compare.";
    } else if (check->verdict == NO_DATA) {
        check->evidence = "The run has no record of its GPUs' use.";
        check->aside = "Record the GPUs' use, to tell whether they sat idle.";
    } else if (busy.verdict == NOT_SUPPORTED) {
        check->aside = comparison->activity == SERVING
                           ? "The GPUs were busy. Try the playbook tail_latency_regression."
                           : "The GPUs were busy. Try the playbook distributed_straggler.";
    }
    return ok;
}

static void check_server(Comparison *comparison)
{
    check_signals(comparison, &KV_CACHE, false);
    check_signals(comparison, &LIGHT_LOAD, false);
    Check *load = &comparison->checks[comparison->check_count - 1];
    if (load->verdict == SUPPORTED && load[-1].verdict == SUPPORTED) {
        load->verdict = NOT_SUPPORTED;
        load->evidence = pr_intern_format("%s The full cache explains that.", load->evidence);
    }
}

static bool examine(Comparison *comparison, PrError *error)
{
    Outcome speed = choose_speed(comparison);
    bool is_serving = speed == SERVED_TOKENS || speed == SERVED_REQUESTS;
    comparison->activity = is_serving ? SERVING : TRAINING;
    const PrValue *point = outcome_worst_point(comparison, speed);
    bool ok = check_symptom(comparison, speed, point, error);
    for (size_t i = 0; i < PR_COUNT(CAUSES); i++) {
        if (!is_serving || !text_holds_any(pr_text_of(CAUSES[i].id), "data_loading|collectives")) {
            check_signals(comparison, &CAUSES[i], false);
        }
    }
    if (is_serving) {
        check_server(comparison);
    }
    check_experiment(comparison, &CACHED_INPUT, outcome_value(comparison, speed, point, EXPERIMENT),
                     NULL);
    return ok;
}

const Playbook LOW_UTILIZATION = {"low_gpu_utilization", SIGNALS, PR_COUNT(SIGNALS), TRAINING,
                                  examine};
