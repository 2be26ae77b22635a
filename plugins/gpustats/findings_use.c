#include "findings.h"

#include "culprits.h"

#include <stdlib.h>

enum {
    UNUSED_PERCENT = 1,
    LOW_PERCENT = 15, /* as Princeton's Jobstats, which also waits five minutes */
    LAG_POINTS = 20,
    SECONDS_TO_JUDGE = 300,
    SAMPLES_TO_JUDGE = 300, /* for a log without times */
    SAMPLES_TO_CALL_UNUSED = 10,
    HELD_MIB = 1024 /* more than an idle card shows */
};

static const double FULL_MEMORY = 0.95;

typedef struct Slowdown {
    Cause cause;
    double least_share;
    const char *did;
    PrFinding finding;
} Slowdown;

static const Slowdown SLOWDOWNS[] = {
    {CAUSE_HARDWARE,
     0,
     "had clocks cut by the hardware",
     {PR_CRITICAL, "hardware-slowdown", "Hardware slowdown",
      .advice = "This halves the speed or worse. Have the node's cooling and power supply checked.",
      .chart = "per_gpu"}},
    {CAUSE_THERMAL,
     0.005,
     "slowed down for heat",
     {PR_WARNING, "thermal-throttling", "Thermal throttling",
      .advice = "Have the airflow and fans checked. In a synchronous job every GPU waits for the "
                "slowest.",
      .chart = "timeline"}},
    {CAUSE_UNSTATED,
     0.05,
     "reported throttling",
     {PR_WARNING, "throttling", "Throttling",
      .advice = "Compare power and temperature with their limits in `amd-smi static --limit`.",
      .chart = "timeline"}},
    {CAUSE_POWER,
     0.02,
     "ran into the power cap",
     {PR_INFO, "power-cap", "Power cap",
      .advice = "This is normal under full load. If the cap is below the card's default, raising "
                "it with `nvidia-smi -pl` buys speed.",
      .chart = "per_gpu"}},
};

static double mean_use(const Gpu *gpu)
{
    return gauge_mean(&gpu->tally.utilization);
}

static double share_of_all(const Culprits *culprits)
{
    return (double)culprits->count / (double)culprits->out_of;
}

/* In use, and for long enough that starting up does not decide its mean. */
static bool can_be_judged(const Gpu *gpu)
{
    const Tally *tally = &gpu->tally;
    bool is_long = tally->seconds > 0 ? tally->seconds > SECONDS_TO_JUDGE
                                      : tally->utilization.count > SAMPLES_TO_JUDGE;
    return is_long && mean_use(gpu) >= UNUSED_PERCENT;
}

static double measure_unused(const Gpu *gpu, const void *context)
{
    (void)context;
    bool is_unused =
        gpu->tally.utilization.count >= SAMPLES_TO_CALL_UNUSED && mean_use(gpu) < UNUSED_PERCENT;
    return is_unused ? gpu->tally.memory.peak : NAN;
}

static void find_unused(const Roster *roster)
{
    Culprits found;
    if (!culprits_find(&found, roster, measure_unused, NULL)) {
        return;
    }
    const Tally *worst = &found.worst[0]->tally;
    culprits_say(&found, " went unused, averaging under %d%% utilization", UNUSED_PERCENT);
    if (worst->seconds > 0) {
        culprits_say(&found, " over %s", culprits_figure(worst->seconds, "s"));
    }
    const char *advice = found.count < found.out_of
                             ? "Ask for fewer GPUs, or check that the job starts a process on each "
                               "(CUDA_VISIBLE_DEVICES, the launcher's process count)."
                             : "Check that the program was built for the GPU and finds it; if it "
                               "needs none, run it on a CPU node.";
    if (worst->memory.peak > HELD_MIB) {
        culprits_turn_to_worst(&found, "while holding", ", while holding");
        culprits_say(&found, " %s", culprits_figure(worst->memory.peak, "MiB"));
        advice = "A process holds memory but does no work: look for a hung rank or a forgotten "
                 "notebook.";
    }
    culprits_report(&found,
                    (PrFinding){PR_WARNING, "unused", "Unused GPUs", .advice = advice,
                                .chart = "per_gpu", .weight = 0.5 + share_of_all(&found) / 2});
}

static double measure_low_use(const Gpu *gpu, const void *context)
{
    (void)context;
    return can_be_judged(gpu) && mean_use(gpu) <= LOW_PERCENT ? -mean_use(gpu) : NAN;
}

static void find_low_use(const Roster *roster)
{
    Culprits found;
    if (!culprits_find(&found, roster, measure_low_use, NULL)) {
        return;
    }
    const Gpu *worst = found.worst[0];
    culprits_say(&found, " did little work");
    culprits_turn_to_worst(&found, "the least:", ":");
    culprits_say(&found, " %s mean utilization", culprits_figure(mean_use(worst), "%"));
    double idle = tally_idle_share(&worst->tally);
    if (idle > 0) {
        culprits_say(&found, ", and idle %s of the time", culprits_figure(idle, "ratio"));
    }
    culprits_report(&found,
                    (PrFinding){PR_WARNING, "low-use", "Low utilization",
                                .advice = "Find what the GPU waits for: add data-loader workers, "
                                          "raise the batch size, or move CPU-only steps to a job "
                                          "of their own.",
                                .chart = "timeline", .weight = 0.4 + share_of_all(&found) / 2});
}

/* The upper median, so that of two GPUs the busier sets the mark. NaN if none can be judged. */
static double typical_use(const Roster *roster)
{
    double *means = pr_allocate(roster->count + 1, sizeof *means);
    size_t count = 0;
    for (size_t i = 0; i < roster->count; i++) {
        if (can_be_judged(roster->gpus[i])) {
            means[count++] = mean_use(roster->gpus[i]);
        }
    }
    size_t middle = count / 2;
    double typical =
        count > 1 ? pr_quantile(means, count, (double)middle / (double)(count - 1)) : NAN;
    free(means);
    return typical;
}

static double measure_lag(const Gpu *gpu, const void *typical)
{
    double lag = *(const double *)typical - mean_use(gpu);
    return can_be_judged(gpu) && mean_use(gpu) > LOW_PERCENT && lag >= LAG_POINTS ? lag : NAN;
}

static void find_imbalance(const Roster *roster)
{
    double typical = typical_use(roster);
    Culprits found;
    if (!culprits_find(&found, roster, measure_lag, &typical)) {
        return;
    }
    culprits_say(&found, " did less than the others");
    culprits_turn_to_worst(&found, "the least:", ":");
    culprits_say(&found, " %s mean utilization against a typical %s",
                 culprits_figure(mean_use(found.worst[0]), "%"), culprits_figure(typical, "%"));
    culprits_report(&found, (PrFinding){PR_WARNING, "imbalance", "Uneven load",
                                        .advice = "If they share a job, even out its shards or "
                                                  "pipeline stages, and check each rank's CPU "
                                                  "binding and data loader.",
                                        .chart = "per_gpu", .weight = found.measures[0] / 100});
}

static double measure_slowdown(const Gpu *gpu, const void *context)
{
    const Slowdown *slowdown = context;
    double share = tally_slowed_share(&gpu->tally, slowdown->cause);
    return share > slowdown->least_share ? share : NAN;
}

static void find_slowdown(const Roster *roster, const Slowdown *slowdown)
{
    Culprits found;
    if (!culprits_find(&found, roster, measure_slowdown, slowdown)) {
        return;
    }
    const Gauge *temperature = &found.worst[0]->tally.temperature;
    culprits_say(&found, " %s", slowdown->did);
    culprits_turn_to_worst(&found, "the most:", "");
    culprits_say(&found, " %s of the time", culprits_figure(found.measures[0], "ratio"));
    if (slowdown->cause != CAUSE_POWER && temperature->count > 0) {
        culprits_say(&found, ", at up to %s", culprits_figure(temperature->peak, "°C"));
    }
    PrFinding finding = slowdown->finding;
    finding.weight = 0.5 + found.measures[0] / 2;
    culprits_report(&found, finding);
}

static double measure_full_memory(const Gpu *gpu, const void *context)
{
    (void)context;
    double share = tally_memory_share(&gpu->tally);
    return share >= FULL_MEMORY ? share : NAN;
}

static void find_full_memory(const Roster *roster)
{
    Culprits found;
    if (!culprits_find(&found, roster, measure_full_memory, NULL)) {
        return;
    }
    const Tally *worst = &found.worst[0]->tally;
    culprits_say(&found, " nearly ran out of memory");
    culprits_turn_to_worst(&found, "most nearly:", ":");
    culprits_say(&found, " %s of %s (%s)", culprits_figure(worst->memory.peak, "MiB"),
                 culprits_figure(worst->memory_size.peak, "MiB"),
                 culprits_figure(found.measures[0], "ratio"));
    culprits_report(&found, (PrFinding){PR_WARNING, "memory-full", "Memory nearly full",
                                        .advice = "Unless the framework reserves memory on "
                                                  "purpose, look for a leak, lower the batch size "
                                                  "or checkpoint activations.",
                                        .chart = "timeline", .weight = 0.3});
}

void findings_on_use(const Roster *roster)
{
    find_unused(roster);
    find_low_use(roster);
    find_imbalance(roster);
    for (size_t i = 0; i < PR_COUNT(SLOWDOWNS); i++) {
        find_slowdown(roster, &SLOWDOWNS[i]);
    }
    find_full_memory(roster);
}
