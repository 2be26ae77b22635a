/* Asking for more than is used, and jobs that end badly. */
#include "slurm/review/findings.h"

/* Less than this is not worth anyone's time. */
enum {
    LEAST_CPU_HOURS = 100,
    LEAST_UNUSED_TIB_HOURS = 50,
    LEAST_UNUSED_LIMIT_GPU_HOURS = 1000,
    LEAST_UNUSED_LIMIT_CPU_HOURS = 100000,
    LEAST_OUT_OF_MEMORY = 3,
    LEAST_FAILED = 10,
    LEAST_NODE_FAILURES = 2
};

static const double TEBIBYTE = 0x1p40;

typedef struct Verdict {
    const char *rule;
    PrSeverity severity;
    const char *trouble;
    const char *advice;
    PrFigures figures; /* a value of NaN means that no job is of the kind that it judges */
    bool holds;
} Verdict;

/* `message` follows the subject's name. */
static void conclude(const Subject *subject, const Verdict *verdict, const char *message, ...)
    PR_PRINTF(3, 4);

static void conclude(const Subject *subject, const Verdict *verdict, const char *message, ...)
{
    PrSource *source = subject->ledger->source;
    if (isnan(verdict->figures.value) || !verdict->holds) {
        pr_examined(source, verdict->rule, subject->about);
        return;
    }
    PrBuffer text = {0};
    va_list arguments;
    va_start(arguments, message);
    pr_append_string(&text, subject->group->name);
    pr_append_vformat(&text, message, arguments);
    va_end(arguments);
    PrFact fact = subject_fact(subject, verdict->severity, verdict->rule);
    fact.says.message = pr_keep_buffer(source, &text);
    fact.says.advice = verdict->advice;
    fact.trouble = verdict->trouble;
    fact.figures = &verdict->figures;
    if (verdict->severity == PR_INFO) {
        fact.says.chart = "requests";
    }
    pr_report(source, &fact);
}

static Verdict judge_efficiency(const Subject *subject, Efficiency efficiency, const char *option,
                                bool is_large)
{
    double used = 100 * efficiency_ratio(efficiency);
    double limit = pr_option_number(subject->ledger->source, option);
    return (Verdict){.figures = {used, limit, "%"}, .holds = is_large && used <= limit};
}

/* Jobs with GPUs are passed over: cores come with the GPUs, and it is those that are scarce. */
static void judge_cpus(const Subject *subject)
{
    Efficiency cpu = subject->group->tally.cpu_without_gpus;
    Verdict verdict = judge_efficiency(subject, cpu, "low_cpu_use", cpu.asked >= LEAST_CPU_HOURS);
    verdict.rule = "low-cpu-use";
    verdict.trouble = "left cores unused";
    verdict.advice = "Lower --cpus-per-task or --ntasks, so that other jobs fit beside these.";
    conclude(subject, &verdict, " used %s of %s CPU-hours, in jobs without GPUs.",
             share_text(efficiency_ratio(cpu)), hours_text(cpu.asked));
}

static void judge_memory(const Subject *subject)
{
    Efficiency memory = subject->group->tally.memory;
    double unused = (memory.asked - memory.used) / TEBIBYTE;
    Verdict verdict =
        judge_efficiency(subject, memory, "low_memory_use", unused >= LEAST_UNUSED_TIB_HOURS);
    verdict.rule = "excess-memory";
    verdict.trouble = "asked for too much memory";
    verdict.advice = "Lower --mem, so that other jobs fit beside these.";
    conclude(subject, &verdict, " used %s of the memory asked for, leaving %s TiB-hours unused.",
             share_text(efficiency_ratio(memory)), hours_text(unused));
}

static void judge_time_limits(const Subject *subject)
{
    const Tally *tally = &subject->group->tally;
    bool is_large = tally->unused_limit_gpu_hours >= LEAST_UNUSED_LIMIT_GPU_HOURS ||
                    tally->unused_limit_cpu_hours >= LEAST_UNUSED_LIMIT_CPU_HOURS;
    Verdict verdict = judge_efficiency(subject, tally->time, "low_time_use", is_large);
    verdict.rule = "long-time-limits";
    verdict.trouble = "asked for too much time";
    verdict.advice = "Lower --time. Shorter jobs fit into gaps, and so start sooner.";
    conclude(subject, &verdict, " needed %s of the time asked for.",
             share_text(efficiency_ratio(tally->time)));
}

void judge_requests(const Subject *subject)
{
    judge_cpus(subject);
    judge_memory(subject);
    judge_time_limits(subject);
}

static PrFigures count_of(const Tally *tally, int64_t count)
{
    return (PrFigures){tally->ended > 0 ? (double)count : NAN, NAN, "jobs"};
}

void judge_endings(const Subject *subject)
{
    const Tally *tally = &subject->group->tally;
    const char *ended = pr_counted(tally->ended, "job");
    Verdict memory = {"out-of-memory",
                      PR_WARNING,
                      "had jobs run out of memory",
                      "Raise --mem, or find what has grown.",
                      count_of(tally, tally->out_of_memory),
                      tally->out_of_memory >= LEAST_OUT_OF_MEMORY};
    conclude(subject, &memory, " had %s of %s run out of memory.",
             pr_figure((double)tally->out_of_memory, NULL), ended);
    /* Some chain their work by running into the time limit, and a node's failure is not theirs. */
    int64_t failed = tally->failed - tally->out_of_memory - tally->node_failures - tally->timeouts;
    Verdict failing = {
        "failing-jobs",          PR_WARNING,
        "had most jobs fail",    "Read the output of one of them before more are submitted.",
        count_of(tally, failed), failed >= LEAST_FAILED && 2 * failed >= tally->ended};
    conclude(subject, &failing, " had %s of %s fail.", pr_figure((double)failed, NULL), ended);
}

void judge_node(const Subject *subject)
{
    const Tally *tally = &subject->group->tally;
    Verdict verdict = {"node-failures",
                       PR_WARNING,
                       "had jobs end in NODE_FAIL",
                       "Look at its system log, and drain it until the cause is found.",
                       count_of(tally, tally->node_failures),
                       tally->node_failures >= LEAST_NODE_FAILURES};
    conclude(subject, &verdict, " was part of %s that ended because a node failed.",
             pr_counted(tally->node_failures, "job"));
}
