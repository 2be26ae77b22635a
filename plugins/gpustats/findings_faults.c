#include "findings.h"

#include "culprits.h"
#include "steps.h"

#include <inttypes.h>
#include <stdlib.h>

#define XID_ADVICE \
    "Drain the node, and look for Xid errors in `dmesg`; the GPU needs a reset or a reboot."

/* Gaps are a warning from this share of the time on. */
static const double LARGE_GAPS = 0.05;

/* When a log ends, and since when it has had a GPU that is still there at that end. */
typedef struct LogSpan {
    PrTime end;
    PrTime steady_since;
} LogSpan;

typedef struct Spans {
    const Options *options;
    const Log *logs;
    LogSpan *items;
} Spans;

static double measure_lost(const Gpu *gpu, const void *context)
{
    (void)context;
    return gpu->tally.lost.count > 0 ? (double)gpu->tally.lost.count : NAN;
}

static void find_lost(const Roster *roster)
{
    Culprits found;
    if (culprits_find(&found, roster, measure_lost, NULL)) {
        culprits_say(&found, " %s lost to the driver", found.count > 1 ? "were" : "was");
        culprits_turn_to_worst(&found, "at ", " at ");
        culprits_say_when(&found, &found.worst[0]->tally.lost);
        culprits_report(&found, (PrFinding){PR_CRITICAL, "lost", "Lost GPU", .advice = XID_ADVICE,
                                            .chart = "timeline", .weight = 1});
    }
}

static double measure_errors(const Gpu *gpu, const void *context)
{
    (void)context;
    const Tally *tally = &gpu->tally;
    return tally->errors.count > 0 && tally->lost.count == 0 ? (double)tally->errors.count : NAN;
}

static void find_errors(const Roster *roster)
{
    Culprits found;
    if (culprits_find(&found, roster, measure_errors, NULL)) {
        const Sighting *errors = &found.worst[0]->tally.errors;
        culprits_say(&found, " gave errors in place of readings");
        culprits_turn_to_worst(&found, "the most:", ":");
        culprits_say(&found, " %" PRId64 " sample%s, from ", errors->count, plural(errors->count));
        culprits_say_when(&found, errors);
        culprits_report(&found, (PrFinding){PR_WARNING, "read-errors", "Driver errors",
                                            .advice = "Look for Xid errors in `dmesg`. Such errors "
                                                      "often come before a GPU is lost.",
                                            .chart = "timeline", .weight = 0.9});
    }
}

static double measure_memory_errors(const Gpu *gpu, const void *context)
{
    (void)context;
    double growth = gpu->tally.counters[COUNTER_ECC].growth;
    return growth > 0 ? growth : NAN;
}

static void find_memory_errors(const Roster *roster)
{
    Culprits found;
    if (culprits_find(&found, roster, measure_memory_errors, NULL)) {
        culprits_say(&found, " had new uncorrected memory errors");
        culprits_turn_to_worst(&found, "the most:", ":");
        culprits_say(&found, " %s", culprits_figure(found.measures[0], NULL));
        culprits_report(&found, (PrFinding){PR_CRITICAL, "memory-errors", "Memory errors",
                                            .advice = "Distrust results from this time. Drain the "
                                                      "node and run `dcgmi diag -r 3`.",
                                            .weight = 0.9});
    }
}

static void find_driver_faults(const Roster *roster)
{
    if (roster->driver_faults.count == 0) {
        return;
    }
    Culprits found = {.roster = roster};
    culprits_say(&found, "nvidia-smi failed %" PRId64 " time%s, first at ",
                 roster->driver_faults.count, plural(roster->driver_faults.count));
    culprits_say_when(&found, &roster->driver_faults);
    culprits_say(&found, ": %s", roster->driver_message);
    culprits_report(&found, (PrFinding){PR_CRITICAL, "driver-fault", "GPU out of reach",
                                        .advice = XID_ADVICE, .chart = "timeline", .weight = 0.95});
}

static LogSpan *span_of(const Spans *spans, const Gpu *gpu)
{
    return &spans->items[gpu->latest.log - spans->logs];
}

static bool stops_early(const Spans *spans, const Gpu *gpu)
{
    return time_between(gpu->tally.last, span_of(spans, gpu)->end) >
           steps_gap_limit(spans->options, gpu->latest.log);
}

/* Runs that were appended to one file may each have had other GPUs, so a GPU has vanished only if
 * one that was there with it goes on. */
static double measure_vanished(const Gpu *gpu, const void *context)
{
    const LogSpan *span = span_of(context, gpu);
    bool has_vanished = !gpu->is_inferred && gpu->tally.lost.count == 0 &&
                        gpu->latest.time == gpu->tally.last && stops_early(context, gpu) &&
                        span->steady_since <= gpu->tally.last;
    return has_vanished ? (double)time_between(gpu->tally.last, span->end) / PR_SECOND : NAN;
}

static void measure_spans(const Spans *spans, const Roster *roster, size_t log_count)
{
    for (size_t i = 0; i < log_count; i++) {
        spans->items[i] = (LogSpan){PR_NULL_INT, INT64_MAX};
    }
    for (size_t i = 0; i < roster->count; i++) {
        const Gpu *gpu = roster->gpus[i];
        if (gpu->tally.samples > 0 && gpu->tally.last > span_of(spans, gpu)->end) {
            span_of(spans, gpu)->end = gpu->tally.last;
        }
    }
    for (size_t i = 0; i < roster->count; i++) {
        const Gpu *gpu = roster->gpus[i];
        if (gpu->tally.samples > 0 && !stops_early(spans, gpu) &&
            gpu->tally.first < span_of(spans, gpu)->steady_since) {
            span_of(spans, gpu)->steady_since = gpu->tally.first;
        }
    }
}

static void find_vanished(const Roster *roster, const Logs *logs)
{
    Spans spans = {roster->options, logs->items, pr_allocate(logs->count, sizeof(LogSpan))};
    measure_spans(&spans, roster, logs->count);
    Culprits found;
    if (culprits_find(&found, roster, measure_vanished, &spans)) {
        culprits_say(&found, " vanished from the log while others went on");
        culprits_turn_to_worst(&found, "first:", ",");
        culprits_say(&found, " %s before its end", culprits_figure(found.measures[0], "s"));
        culprits_report(&found,
                        (PrFinding){PR_CRITICAL, "vanished", "Lost GPU", .advice = XID_ADVICE,
                                    .chart = "timeline", .weight = 0.8});
    }
    free(spans.items);
}

static void find_uneven_sweeps(const Roster *roster)
{
    if (roster->uneven_sweeps.count == 0) {
        return;
    }
    Culprits found = {.roster = roster};
    culprits_say(&found,
                 "Figures per GPU are unreliable: rows do not name their GPU, and %" PRId64
                 " sweep%s had more or fewer rows than usual, first before ",
                 roster->uneven_sweeps.count, plural(roster->uneven_sweeps.count));
    culprits_say_when(&found, &roster->uneven_sweeps);
    culprits_report(&found, (PrFinding){PR_WARNING, "uneven-sweeps", "GPUs cannot be told apart",
                                        .advice = "Add `uuid` to --query-gpu. A missing row may "
                                                  "also mean that a GPU dropped out.",
                                        .weight = 1});
}

static double measure_gaps(const Gpu *gpu, const void *context)
{
    (void)context;
    return gpu->tally.gaps.count > 0 ? gpu->tally.gap_seconds : NAN;
}

static void find_gaps(const Roster *roster)
{
    Culprits found;
    if (!culprits_find(&found, roster, measure_gaps, NULL)) {
        return;
    }
    const Tally *worst = &found.worst[0]->tally;
    double share = worst->gap_seconds / (worst->gap_seconds + worst->seconds);
    culprits_say(&found, " went unlogged for %s%s", found.count > 1 ? "up to " : "",
                 culprits_figure(worst->gap_seconds, "s"));
    if (worst->gaps.count > 1) {
        culprits_say(&found, " in %" PRId64 " gaps, the longest %s", worst->gaps.count,
                     culprits_figure(worst->longest_gap, "s"));
    }
    culprits_say(&found, " from ");
    culprits_say_when(&found, &worst->gaps);
    culprits_report(&found, (PrFinding){share >= LARGE_GAPS ? PR_WARNING : PR_INFO, "gaps",
                                        "Gaps in the log",
                                        .advice = "Means and energy leave this time out. Check "
                                                  "whether the node or only the logger stopped.",
                                        .chart = "timeline", .weight = share / 2});
}

static double measure_partitioned(const Gpu *gpu, const void *context)
{
    (void)context;
    return gpu->is_partitioned && gpu->tally.utilization.count == 0 ? 0 : NAN;
}

static void find_partitioned(const Roster *roster)
{
    Culprits found;
    if (culprits_find(&found, roster, measure_partitioned, NULL)) {
        culprits_say(&found, " ran in MIG mode, where nvidia-smi gives no utilization");
        culprits_report(&found, (PrFinding){PR_INFO, "mig", "Utilization unknown",
                                            .advice = "Log the instances with `dcgmi dmon -e "
                                                      "1001,1004,1005`."});
    }
}

void findings_on_faults(const Roster *roster, const Logs *logs)
{
    find_lost(roster);
    find_driver_faults(roster);
    find_vanished(roster, logs);
    find_errors(roster);
    find_memory_errors(roster);
    find_uneven_sweeps(roster);
    find_gaps(roster);
    find_partitioned(roster);
}
