#include "facts.h"
#include "findings.h"
#include "gpu_names.h"

typedef struct Slowdown {
    Cause cause;
    const char *did;
    PrFinding says;
} Slowdown;

static const Slowdown SLOWDOWNS[] = {
    {CAUSE_HARDWARE,
     "had clocks cut by the hardware",
     {PR_CRITICAL, "hardware-slowdown", "Hardware slowdown",
      .advice = "This halves the speed or worse. Have the node's cooling and power supply checked.",
      .chart = "per_gpu"}},
    {CAUSE_THERMAL,
     "slowed down for heat",
     {PR_WARNING, "thermal-throttling", "Thermal throttling",
      .advice = "Have the airflow and fans checked. In a synchronous job every GPU waits for the "
                "slowest.",
      .chart = "timeline"}},
    {CAUSE_UNSTATED,
     "reported throttling",
     {PR_WARNING, "throttling", "Throttling",
      .advice = "Compare power and temperature with their limits in `amd-smi static --limit`.",
      .chart = "timeline"}},
    {CAUSE_POWER,
     "ran into the power cap",
     {PR_INFO, "power-cap", "Power cap",
      .advice = "This is normal under full load. If the cap is below the card's default, raising "
                "it with `nvidia-smi -pl` buys speed.",
      .chart = "per_gpu"}},
};

static double allowed_share(const Thresholds *thresholds, Cause cause)
{
    const double percent[CAUSES] = {[CAUSE_POWER] = thresholds->power_cap,
                                    [CAUSE_THERMAL] = thresholds->thermal,
                                    [CAUSE_UNSTATED] = thresholds->throttled};
    return percent[cause] / 100;
}

static void judge_slowdown(const Cluster *cluster, Gpu *gpu, const Slowdown *slowdown)
{
    const Tally *tally = &gpu->tally;
    double share = tally_slowed_share(tally, slowdown->cause);
    double allowed = allowed_share(&cluster->options->thresholds, slowdown->cause);
    if (share <= allowed) {
        examined_gpu(cluster, gpu, slowdown->says.id);
    }
    if (!(share > allowed)) {
        return;
    }
    bool tells_heat = slowdown->cause != CAUSE_POWER && !isnan(tally->temperature_peak);
    PrFact fact = {
        .says = slowdown->says,
        .trouble = slowdown->did,
        .figures = &(PrFigures){share, allowed, "ratio"},
        .impact = {.gpu_hours =
                       slowdown->cause != CAUSE_POWER ? share * tally->held / SECONDS_PER_HOUR : 0},
    };
    fact.says.weight = 0.5 + share / 2;
    fact.says.message =
        pr_intern_format("%s %s %s of the time%s%s.", gpu_title(gpu), slowdown->did,
                         pr_figure(share, "ratio"), tells_heat ? ", at up to " : "",
                         tells_heat ? pr_figure(tally->temperature_peak, "°C") : "");
    Span span = tally->slowed_span[slowdown->cause];
    report_on_gpu(cluster, gpu, &fact, span.first != PR_NULL_INT ? span : tally->span,
                  tells_heat ? EVIDENCE_TEMPERATURE : EVIDENCE_UTILIZATION);
}

static void judge_loss(const Cluster *cluster, Gpu *gpu)
{
    const Tally *tally = &gpu->tally;
    if (tally->lost.count == 0) {
        examined_gpu(cluster, gpu, "lost");
        return;
    }
    const char *message = pr_intern_format("%s was lost to the driver %s.", gpu_title(gpu),
                                           words_for_sighting(cluster, &tally->lost));
    PrFact fact = {
        .says = {PR_CRITICAL, "lost", "Lost GPU", message, XID_ADVICE, "timeline", .weight = 1},
        .trouble = "dropped off the driver",
        .impact = {.gpu_hours = (double)tally->lost.count / (double)tally->samples * tally->held /
                                SECONDS_PER_HOUR},
    };
    report_on_gpu(cluster, gpu, &fact, (Span){tally->lost.time, tally->span.last},
                  EVIDENCE_UTILIZATION);
}

static void judge_read_errors(const Cluster *cluster, Gpu *gpu)
{
    const Sighting *errors = &gpu->tally.errors;
    if (errors->count == 0) {
        examined_gpu(cluster, gpu, "read-errors");
    }
    if (errors->count == 0 || gpu->tally.lost.count > 0) {
        return;
    }
    const char *message =
        pr_intern_format("%s gave errors in place of readings %s, first %s.", gpu_title(gpu),
                         pr_counted(errors->count, "time"), words_for_sighting(cluster, errors));
    PrFact fact = {
        .says = {PR_WARNING, "read-errors", "Driver errors", message,
                 "Look for Xid errors in `dmesg`. Such errors often come before a GPU is lost.",
                 "timeline", .weight = 0.9},
        .trouble = "gave errors in place of readings",
        .figures = &(PrFigures){(double)errors->count, 0, NULL},
    };
    report_on_gpu(cluster, gpu, &fact, (Span){errors->time, gpu->tally.span.last},
                  EVIDENCE_UTILIZATION);
}

static void judge_memory_errors(const Cluster *cluster, Gpu *gpu)
{
    const MemoryErrors *errors = &gpu->memory_errors;
    if (errors->growth == 0) {
        if (errors->is_measured) {
            examined_gpu(cluster, gpu, "memory-errors");
        }
        return;
    }
    const char *message =
        pr_intern_format("%s had %s new uncorrected memory error%s.", gpu_title(gpu),
                         pr_figure(errors->growth, NULL), errors->growth == 1 ? "" : "s");
    PrFact fact = {
        .says = {PR_CRITICAL, "memory-errors", "Memory errors", message,
                 "Distrust results from this time. Drain the node and run `dcgmi diag -r 3`.",
                 .weight = 0.9},
        .trouble = "had uncorrected memory errors",
        .figures = &(PrFigures){errors->growth, 0, NULL},
    };
    report_on_gpu(cluster, gpu, &fact, errors->span, NO_EVIDENCE);
}

static void judge_partitioning(const Cluster *cluster, Gpu *gpu)
{
    if (gpu->tally.utilization.weight > 0) {
        examined_gpu(cluster, gpu, "mig");
    } else if (gpu->is_partitioned) {
        const char *trouble = "ran in MIG mode, where nvidia-smi gives no utilization";
        PrFact fact = {.says = {PR_INFO, "mig", "Utilization unknown",
                                pr_intern_format("%s %s.", gpu_title(gpu), trouble),
                                .advice = "Log the instances with `dcgmi dmon -e 1001,1004,1005`."},
                       .trouble = trouble};
        report_on_gpu(cluster, gpu, &fact, gpu->tally.span, NO_EVIDENCE);
    }
}

void findings_on_hardware(const Cluster *cluster)
{
    for (size_t i = 0; i < cluster->gpu_count; i++) {
        Gpu *gpu = cluster->gpus[i];
        if (gpu->tally.samples == 0) {
            continue;
        }
        judge_loss(cluster, gpu);
        judge_read_errors(cluster, gpu);
        judge_memory_errors(cluster, gpu);
        judge_partitioning(cluster, gpu);
        for (size_t kind = 0; kind < PR_COUNT(SLOWDOWNS); kind++) {
            judge_slowdown(cluster, gpu, &SLOWDOWNS[kind]);
        }
    }
}
