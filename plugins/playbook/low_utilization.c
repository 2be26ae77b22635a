/* low_gpu_utilization: training has slowed, and something is failing to feed the GPUs. */
#include "playbook/utilization.h"

#include <stdlib.h>

static const unsigned char TRAINING_SQL[] = {
#include "plugins/playbook/queries/training.sql.inc"
};

enum { PHASE_NAME = 1, PHASE_SCALE, PHASE_TOKENS, PHASE_STEP_MS };

static const Signal SIGNALS[] = {
    {"throughput_drop", .threshold = 0.1, .rule = RULE_FALLS},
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
    RECOVERY_THRESHOLD,
};

static const Question SYMPTOM = {"symptom", "Slower training on underused GPUs",
                                 .advice = "Something is failing to feed the GPUs."};
static const Question CAUSES[] = {
    {"cpu_limits", "CPU limits", "input_bound", "Raise or remove the pods' CPU limits."},
    {"data_loading", "Data loading", "input_bound",
     "Add loader workers, prefetch further, or preprocess ahead of the run."},
    {"storage", "Storage speed", "input_bound",
     "Cache the data on local disks, or move it to faster storage."},
    {"network", "Network pauses", "comm_bound",
     "Look for congestion or a failing link between the nodes and their data."},
    {"collectives", "Waiting in collectives", "comm_bound",
     "Run the distributed_straggler playbook, and review the job's placement."},
};
static const Question CACHED_INPUT = {"experiment", "Experiment: cached input",
                                      .advice = "Run the same case on cached or synthetic input. "
                                                "If speed returns, the input path is at fault."};

/* The row for the same phase and scale in another run, or NULL. */
static const PrValue *counterpart(const Inquiry *inquiry, const Rows *phases, const PrValue *phase,
                                  Role role)
{
    for (size_t i = 0; phase != NULL && i < phases->count; i++) {
        const PrValue *row = rows_at(phases, i);
        if (row_is_of(inquiry, row, role) && row[PHASE_NAME].text == phase[PHASE_NAME].text &&
            row[PHASE_SCALE].text == phase[PHASE_SCALE].text) {
            return row;
        }
    }
    return NULL;
}

/* The run's longest phase that the baseline has too. */
static const PrValue *choose_phase(const Inquiry *inquiry, const Rows *phases)
{
    for (size_t i = 0; i < phases->count; i++) {
        const PrValue *phase = rows_at(phases, i);
        if (row_is_of(inquiry, phase, RUN) &&
            counterpart(inquiry, phases, phase, BASELINE) != NULL) {
            return phase;
        }
    }
    return NULL;
}

static double speed_of(const PrValue *phase, bool in_tokens)
{
    if (phase == NULL) {
        return NAN;
    }
    return in_tokens ? phase[PHASE_TOKENS].real : 1000 / phase[PHASE_STEP_MS].real;
}

static void check_symptom(Inquiry *inquiry, double speed, double before, bool in_tokens)
{
    Check *check = check_start(inquiry, &SYMPTOM);
    Signal signal = {.title = in_tokens ? "Tokens per second" : "Steps per second",
                     .metrics = "steps",
                     .needs_next = true};
    Figure throughput = figure_of(&signal, track_of(speed), track_of(before));
    throughput.verdict = verdict_by_rule(inquiry_signal(inquiry, "throughput_drop"), speed, before);
    Figure busy = utilization_figure(inquiry);
    if (busy.reference.values[OVERALL] - busy.value.values[OVERALL] >=
        inquiry_threshold(inquiry, "utilization_drop")) {
        busy.verdict = SUPPORTED;
    }
    check_add(check, throughput);
    check_add(check, busy);
    check_conclude(check);
    if (throughput.verdict == NO_DATA) {
        check->verdict = NO_DATA;
        check->evidence =
            "The run and the baseline have no steps in a common phase and at a common scale.";
    } else if (throughput.verdict == SUPPORTED && busy.verdict == NOT_SUPPORTED) {
        check->aside = "Training has slowed although the GPUs are busy; try the "
                       "distributed_straggler playbook.";
    }
}

static bool examine(Inquiry *inquiry, PrError *error)
{
    Rows phases = {0};
    bool ok = inquiry_fetch(inquiry, (SessionQuery){"training", .sql = (const char *)TRAINING_SQL},
                            &phases, error);
    const PrValue *phase = choose_phase(inquiry, &phases);
    const PrValue *before = counterpart(inquiry, &phases, phase, BASELINE);
    bool in_tokens = speed_of(phase, true) > 0 && speed_of(before, true) > 0;
    check_symptom(inquiry, speed_of(phase, in_tokens), speed_of(before, in_tokens), in_tokens);
    for (size_t i = 0; i < PR_COUNT(CAUSES); i++) {
        check_signals(inquiry, &CAUSES[i], false);
    }
    check_experiment(inquiry, &CACHED_INPUT,
                     speed_of(counterpart(inquiry, &phases, phase, EXPERIMENT), in_tokens), NULL);
    free(phases.cells);
    return ok;
}

const Playbook LOW_UTILIZATION = {"low_gpu_utilization", SIGNALS, PR_COUNT(SIGNALS), examine};
