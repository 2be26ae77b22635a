/* GPUs that were held and not used. A user gets at most one of these findings: that which explains
 * most of their idle hours. */
#include "slurm/review/findings.h"

enum { SHORTEST_JOB_SECONDS = 1800, MOST_EVIDENCE_DAYS = 400, LEAST_HOURS_OF_LOW_USE = 50 };

static const char IDLE_GPUS[] = "idle-gpus";
static const char ONE_GPU_JOBS[] = "one-gpu-jobs";
static const char LOW_GPU_USE[] = "low-gpu-use";

/* A job that is idle for less than this is loading data and saving checkpoints. */
static const double WASTEFUL_SHARE = 0.5;

typedef struct Waste {
    double idle;         /* GPU-hours, in jobs that waste them */
    double one_gpu_idle; /* of those, in jobs that hold several GPUs and use one */
    int64_t one_gpu_jobs;
    int64_t several_gpu_jobs;
    int64_t measured_jobs;
    PrTime first_one_gpu; /* when the earliest such job started */
    Use before;           /* the previous period's */
} Waste;

/* The one GPU must really work, or a job that is nearly all idle would pass by chance. */
static bool uses_one_gpu(const Booking *booking)
{
    double gpus = booking->run.gpus;
    return gpus > 1 && booking->busy_gpus == 1 &&
           use_idle_share(&booking->whole) <= (gpus - WASTEFUL_SHARE) / gpus;
}

static Waste find_waste(const Group *group)
{
    Waste waste = {0};
    for (size_t i = 0; i < group->count; i++) {
        const Booking *booking = group->bookings[i];
        const Run *run = &booking->run;
        use_add(&waste.before, &booking->before, 1);
        waste.measured_jobs += booking->now.measured > 0;
        if (booking->now.measured == 0 || run->elapsed < SHORTEST_JOB_SECONDS) {
            continue;
        }
        waste.several_gpu_jobs += run->gpus > 1;
        if (use_idle_share(&booking->now) >= WASTEFUL_SHARE || booking->busy_gpus < run->gpus) {
            waste.idle += booking->now.idle;
        }
        if (uses_one_gpu(booking)) {
            bool is_first = waste.one_gpu_jobs++ == 0 || run->start < waste.first_one_gpu;
            waste.first_one_gpu = is_first ? run->start : waste.first_one_gpu;
            waste.one_gpu_idle += booking->now.idle;
        }
    }
    return waste;
}

/* The subject's GPU utilization on each day of this period and the one before. */
static PrEvidence daily_utilization(const Subject *subject, PrTime start, PrTime end)
{
    PrSource *source = subject->ledger->source;
    const PrPeriod *period = pr_period(source);
    start = period->is_set ? period->previous_start : start;
    start = start > end - MOST_EVIDENCE_DAYS * PR_DAY ? start : end - MOST_EVIDENCE_DAYS * PR_DAY;
    start = next_midnight(pr_zone(source), start) - PR_DAY;
    Use days[MOST_EVIDENCE_DAYS + 2] = {0};
    for (size_t b = 0; b < subject->group->count; b++) {
        const Booking *booking = subject->group->bookings[b];
        for (size_t i = 0; i < booking->stretch_count; i++) {
            const Stretch *stretch = &booking->stretches[i];
            if (stretch->start >= start && stretch->start < end) {
                /* After the clocks go forward, a day starts an hour early. */
                PrTime day = (stretch->start - start + PR_HOUR) / PR_DAY;
                use_add(&days[day], &stretch->use, 1);
            }
        }
    }
    PrTime *times = pr_arena_allocate(pr_arena(source), PR_COUNT(days), sizeof *times);
    double *values = pr_arena_allocate(pr_arena(source), PR_COUNT(days), sizeof *values);
    size_t count = 0;
    for (size_t day = 0; day < PR_COUNT(days); day++) {
        times[count] = start + (PrTime)day * PR_DAY;
        values[count] = use_utilization(&days[day]);
        count += days[day].measured * 3600 >= 1;
    }
    return (PrEvidence){"GPU utilization", "%", times, values, count};
}

/* "5,120 of 5,300 GPU-hours idle (97%), which cost $12,800". */
static const char *idle_text(const Subject *subject)
{
    const Ledger *ledger = subject->ledger;
    const Use *use = &subject->group->tally.use;
    const char *cost = pr_figure(round(use->idle * ledger->price), ledger->currency);
    return pr_intern_format(
        "%s%s of %s%s GPU-hours idle%s%s", use->mean_only > 0 ? "at least " : "",
        hours_text(use->idle), hours_text(use->measured),
        use->measured < 0.99 * use->gpu_hours ? " measured" : "",
        isnan(ledger->price) ? "" : ", which cost ", isnan(ledger->price) ? "" : cost);
}

static void word_idle(const Subject *subject, const Waste *waste, PrFact *fact)
{
    fact->says.id = IDLE_GPUS;
    fact->trouble = "left GPUs idle";
    fact->says.message =
        pr_intern_format("%s left %s, in %s.", subject->group->name, idle_text(subject),
                         pr_counted(waste->measured_jobs, "job"));
    fact->says.advice = "Ask whether these jobs need GPUs. Cancel those that sit idle, and move "
                        "work that uses none to a CPU partition.";
}

static void word_one_gpu(const Subject *subject, const Waste *waste, PrFact *fact)
{
    const Use *use = &subject->group->tally.use;
    bool is_new = waste->before.idle / waste->before.measured < use_idle_share(use) / 4;
    bool is_habit =
        waste->one_gpu_jobs > 1 && 3 * waste->one_gpu_jobs >= 2 * waste->several_gpu_jobs;
    const char *jobs = is_habit ? "each job" : pr_counted(waste->one_gpu_jobs, "job");
    fact->says.id = ONE_GPU_JOBS;
    fact->trouble = is_habit ? "used only one GPU of each job" : "used only one of several GPUs";
    fact->says.message =
        pr_intern_format("%s %s only one GPU of %s, and left %s.", subject->group->name,
                         is_new && is_habit ? "now uses" : "used", jobs, idle_text(subject));
    fact->says.advice = "Check that the launcher starts a process for each GPU (torchrun "
                        "--nproc-per-node, srun --ntasks), or ask for one with --gres=gpu:1.";
    fact->start = waste->first_one_gpu > fact->start ? waste->first_one_gpu : fact->start;
}

static void word_low_use(const Subject *subject, PrFact *fact)
{
    const Use *use = &subject->group->tally.use;
    fact->trouble = "kept GPUs waiting";
    fact->says.message =
        pr_intern_format("%s held %s GPU-hours at a mean utilization of %s.", subject->group->name,
                         hours_text(use->measured), share_text(use_utilization(use) / 100));
    fact->says.advice = "Profile a job: the GPU probably waits for data. Try more loader "
                        "workers or a larger batch, or else a smaller GPU.";
}

static void report(const Subject *subject, const Waste *waste, bool is_idle)
{
    const Ledger *ledger = subject->ledger;
    const Use *use = &subject->group->tally.use;
    PrFact fact = subject_fact(subject, PR_WARNING, LOW_GPU_USE);
    PrFigures figures = {use_utilization(use), use_utilization(&waste->before), "%"};
    fact.evidence = daily_utilization(subject, fact.start, fact.end);
    fact.figures = &figures;
    if (!is_idle) {
        word_low_use(subject, &fact);
    } else if (waste->one_gpu_idle > waste->idle / 2) {
        word_one_gpu(subject, waste, &fact);
    } else {
        word_idle(subject, waste, &fact);
    }
    if (is_idle) {
        /* A habit of the period before did not begin with this period's first job. */
        double habitual = fmin(WASTEFUL_SHARE, use_idle_share(use) * 2 / 3);
        if (fact.evidence.count > 0 && use_idle_share(&waste->before) >= habitual) {
            fact.start = fact.evidence.times[0];
        }
        figures = (PrFigures){use->idle, use_idle(&waste->before), "GPU-hours"};
        fact.impact.gpu_hours = use->idle;
        fact.impact.money = isnan(ledger->price) ? 0 : use->idle * ledger->price;
        fact.impact.currency = isnan(ledger->price) ? NULL : ledger->currency;
    }
    /* From 0 to 1, and a half at a thousand GPU-hours. */
    double unused = use->measured - use->load / 100;
    fact.says.weight = unused / (unused + 1000);
    pr_report(ledger->source, &fact);
}

void judge_gpu_use(const Subject *subject)
{
    PrSource *source = subject->ledger->source;
    const Use *use = &subject->group->tally.use;
    double least_idle = pr_option_number(source, "idle_gpu_hours");
    Waste waste = find_waste(subject->group);
    bool is_idle = waste.idle > 0 && waste.idle >= least_idle;
    bool is_low = use->measured >= LEAST_HOURS_OF_LOW_USE &&
                  use_utilization(use) <= pr_option_number(source, "low_gpu_use");
    bool is_unknown = use->measured < use->gpu_hours / 2 && use->gpu_hours >= least_idle;
    if (is_idle || is_low) {
        report(subject, &waste, is_idle);
    } else if (is_unknown) {
        return;
    }
    const char *const rules[] = {IDLE_GPUS, ONE_GPU_JOBS, LOW_GPU_USE};
    for (size_t i = 0; i < PR_COUNT(rules); i++) {
        pr_examined(source, rules[i], subject->about);
    }
}
