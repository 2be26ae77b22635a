#include "use_rules.h"

#include "facts.h"

enum {
    SAMPLES_TO_JUDGE = 300, /* for a log without times */
    SAMPLES_TO_CALL_UNUSED = 10,
    HELD_MIB = 1024 /* more than an idle card shows */
};

static const Thresholds *thresholds_of(const Usage *usage)
{
    return &usage->cluster->options->thresholds;
}

static double held_hours(const Usage *usage)
{
    return usage->track->tally.held / SECONDS_PER_HOUR;
}

/* Logged for long enough that starting up does not decide its mean. */
static bool is_long(const Usage *usage)
{
    const Tally *tally = &usage->track->tally;
    return !isnan(usage->mean) &&
           (tally->seconds > 0 ? tally->seconds > thresholds_of(usage)->judged_after
                               : tally->samples > SAMPLES_TO_JUDGE);
}

static bool is_unused(const Usage *usage)
{
    return usage->mean < thresholds_of(usage)->unused;
}

static bool went_idle(const Usage *usage)
{
    return !is_unused(usage) && usage->idle_time > 0 &&
           usage->idle_time >= thresholds_of(usage)->idle_after;
}

static const char *over_its_time(const Usage *usage)
{
    double seconds = usage->track->tally.seconds;
    return seconds > 0 ? pr_intern_format(" for %s", pr_figure(round(seconds), "s")) : "";
}

static Judgement judge_unused(const Usage *usage, Failure *failure)
{
    const Tally *tally = &usage->track->tally;
    if (!is_long(usage) && (isnan(usage->mean) || tally->samples < SAMPLES_TO_CALL_UNUSED)) {
        return NOT_JUDGED;
    }
    if (!is_unused(usage)) {
        return PASSES;
    }
    *failure = (Failure){
        .badness = 0.9,
        .did = pr_intern_format("went unused%s", over_its_time(usage)),
        .advice = isnan(usage->typical)
                      ? "Check that the program was built for the GPU and finds it; if it needs "
                        "none, run it on a CPU node."
                      : "Ask for fewer GPUs, or check that the job starts a process on each "
                        "(CUDA_VISIBLE_DEVICES, the launcher's process count).",
        .figures = {usage->mean, thresholds_of(usage)->unused, "%"},
        .gpu_hours = held_hours(usage),
        .span = tally->span,
    };
    if (tally->memory_peak > HELD_MIB) {
        failure->badness = 1;
        failure->did = pr_intern_format("%s, while holding %s", failure->did,
                                        pr_figure(tally->memory_peak, "MiB"));
        failure->advice = "A process holds memory but does no work: look for a hung rank or a "
                          "forgotten notebook.";
    }
    return FAILS;
}

static Judgement judge_idle(const Usage *usage, Failure *failure)
{
    if (!is_long(usage)) {
        return NOT_JUDGED;
    }
    if (!went_idle(usage)) {
        return PASSES;
    }
    const Cluster *cluster = usage->cluster;
    bool is_dated = track_is_dated(cluster, usage->track);
    *failure = (Failure){
        .badness = 0.5 + fmin(1, usage->idle_time / usage->track->tally.held) / 2,
        .did = pr_intern_format("sat idle for %s%s%s", pr_figure(round(usage->idle_time), "s"),
                                is_dated ? ", from " : "",
                                is_dated ? words_for_time(cluster, usage->idle.first) : ""),
        .advice =
            "Look for a process that hung or ended, and give the GPU back if nothing needs it.",
        .figures = {usage->idle_time, thresholds_of(usage)->idle_after, "s"},
        .gpu_hours = usage->idle_time / SECONDS_PER_HOUR,
        .span = usage->idle,
    };
    return FAILS;
}

/* A GPU that was unused or went idle has that finding alone. Whether its use was also low or
 * uneven is then left open, so that such a finding does not seem to have recovered. */
static bool can_be_compared(const Usage *usage)
{
    return is_long(usage) && !is_unused(usage) && !went_idle(usage);
}

static Judgement judge_low_use(const Usage *usage, Failure *failure)
{
    if (is_long(usage) && usage->mean > thresholds_of(usage)->low_use) {
        return PASSES;
    }
    if (!can_be_compared(usage)) {
        return NOT_JUDGED;
    }
    *failure = (Failure){
        .badness = 0.8 - usage->mean / 200,
        .did = pr_intern_format("averaged only %s utilization%s", pr_figure(usage->mean, "%"),
                                over_its_time(usage)),
        .advice = "Find what the GPU waits for: add data-loader workers, raise the batch size, or "
                  "move CPU-only steps to a job of their own.",
        .figures = {usage->mean, thresholds_of(usage)->low_use, "%"},
        .gpu_hours = held_hours(usage) * (1 - usage->mean / 100),
        .span = usage->track->tally.span,
    };
    return FAILS;
}

static Judgement judge_imbalance(const Usage *usage, Failure *failure)
{
    double lag = usage->typical - usage->mean;
    if (is_long(usage) && !is_unused(usage) && lag < thresholds_of(usage)->imbalance) {
        return PASSES;
    }
    if (!can_be_compared(usage) || usage->mean <= thresholds_of(usage)->low_use) {
        return NOT_JUDGED;
    }
    *failure = (Failure){
        .badness = lag / 100,
        .did = pr_intern_format("averaged %s utilization, against %s for the others",
                                pr_figure(usage->mean, "%"), pr_figure(usage->typical, "%")),
        .advice = "Even out the job's shards or pipeline stages, and check each rank's CPU binding "
                  "and data loader.",
        .figures = {usage->mean, usage->typical, "%"},
        .gpu_hours = held_hours(usage) * lag / 100,
        .span = usage->track->tally.span,
    };
    return FAILS;
}

static Judgement judge_memory(const Usage *usage, Failure *failure)
{
    const Tally *tally = &usage->track->tally;
    double share = tally_memory_share(tally);
    double limit = thresholds_of(usage)->memory_full / 100;
    if (!(share >= limit)) {
        return isnan(share) ? NOT_JUDGED : PASSES;
    }
    *failure = (Failure){
        .badness = 0.3 * fmin(share, 1),
        .did = pr_intern_format("nearly ran out of memory, at %s of %s",
                                pr_figure(tally->memory_peak, "MiB"),
                                pr_figure(tally->memory_size, "MiB")),
        .advice = "Unless the framework reserves memory on purpose, look for a leak, lower the "
                  "batch size or checkpoint activations.",
        .figures = {share, limit, "ratio"},
        .span = tally->span,
    };
    return FAILS;
}

const UseRule USE_RULES[USE_RULE_COUNT] = {
    {"unused", "Unused GPUs", "went unused", "left GPUs unused", "per_gpu", judge_unused, true},
    {"idle", "Idle GPUs", "sat idle", "left GPUs idle", "timeline", judge_idle, true},
    {"low-use", "Low utilization", "did little work", "gave their GPUs little work", "timeline",
     judge_low_use, true},
    {"imbalance", "Uneven load", "did less than the others", "loaded their GPUs unevenly",
     "per_gpu", judge_imbalance, true},
    {"memory-full", "Memory nearly full", "nearly ran out of memory",
     "nearly ran out of GPU memory", "timeline/Memory used", judge_memory, false},
};

/* By bins, so that a moment's activity does not end a stretch. */
static void find_idle_stretch(Usage *usage)
{
    const Track *track = usage->track;
    Bins bins = tracks_in_period(usage->cluster, (Tracks){&usage->track, 1});
    double seconds = 0;
    PrTime start = PR_NULL_INT;
    for (size_t i = 0; i < bins.count; i++) {
        double mean = bin_utilization(&bins.items[i]);
        int64_t number = bins.first + (int64_t)i;
        if (mean >= thresholds_of(usage)->unused) {
            seconds = 0;
        } else if (!isnan(mean)) {
            start = seconds == 0 ? grid_time(track->grid, number) : start;
            seconds += bins.items[i].held;
        }
        if (seconds > usage->idle_time) {
            Span logged = track->tally.span;
            PrTime end = grid_time(track->grid, number + 1);
            usage->idle_time = seconds;
            usage->idle = (Span){start > logged.first ? start : logged.first,
                                 end < logged.last ? end : logged.last};
        }
    }
    free(bins.items);
}

Usage *usages_of(const Cluster *cluster, Tracks tracks)
{
    Usage *usages = pr_allocate(tracks.count + 1, sizeof *usages);
    double *means = pr_allocate(tracks.count + 1, sizeof *means);
    size_t count = 0;
    for (size_t i = 0; i < tracks.count; i++) {
        Track *track = tracks.items[i];
        usages[i] = (Usage){cluster, track, mean_of(track->tally.utilization), .idle = EMPTY_SPAN};
        if (track->tally.held >= cluster->options->thresholds.idle_after) {
            find_idle_stretch(&usages[i]);
        }
        if (!isnan(usages[i].mean) && !is_unused(&usages[i])) {
            means[count++] = usages[i].mean;
        }
    }
    /* The upper median, so that of two GPUs the busier sets the mark. */
    size_t middle = count / 2;
    double typical =
        count > 0 ? pr_quantile(means, count, count > 1 ? (double)middle / (double)(count - 1) : 0)
                  : NAN;
    for (size_t i = 0; i < tracks.count; i++) {
        usages[i].typical = typical;
    }
    free(means);
    return usages;
}
