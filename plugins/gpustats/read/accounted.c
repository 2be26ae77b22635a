#include "accounted.h"

#include "ascii.h"

enum { MOST_WORDS_IN_NODE = 6 };

/* Clocks and zones may differ by this much. */
#define MOST_SKEW PR_DAY
/* A job's script starts its logger within this time. */
#define PROMPTLY (5 * PR_MINUTE)

Span log_start(const Log *log)
{
    return log->clock == CLOCK_STAMP || log->clock == CLOCK_DATE_LINES ? log->surveyed : EMPTY_SPAN;
}

static Span widened(Span span)
{
    return (Span){time_after(span.first, -MOST_SKEW), time_after(span.last, MOST_SKEW)};
}

static const char *const *relatives_in(PrSource *source, const char *job, const char *kind,
                                       Span when, size_t *count)
{
    when = when.first != PR_NULL_INT && when.last != PR_NULL_INT ? when : (Span){0};
    return pr_related(source, (PrEntity){"job", job}, kind, when.first, when.last, count);
}

const char *const *job_relatives(PrSource *source, const char *job, const char *kind, Span when,
                                 size_t *count)
{
    const char *const *names = relatives_in(source, job, kind, when, count);
    return *count > 0 ? names : relatives_in(source, job, kind, widened(when), count);
}

const char *job_relative(PrSource *source, const char *job, const char *kind, Span when)
{
    size_t count;
    const char *const *names = job_relatives(source, job, kind, when, &count);
    return count == 1 ? names[0] : NULL;
}

bool job_ran_in(PrSource *source, const char *job, Span when)
{
    static const char *const KINDS[] = {"user", "account", "partition", "allocation", "job_number"};
    size_t count = 0;
    for (size_t i = 0; i < PR_COUNT(KINDS) && count == 0; i++) {
        relatives_in(source, job, KINDS[i], when, &count);
    }
    return count > 0;
}

bool job_is_accounted(PrSource *source, const char *job, Span when)
{
    return job_ran_in(source, job, widened(when));
}

bool job_number_is_shared(PrSource *source, const char *number)
{
    size_t count;
    pr_related(source, (PrEntity){"job_number", number}, "job", 0, 0, &count);
    return count > 0;
}

/* How well a job fits a log. Each sign outweighs those after it. */
static int fit_of(PrSource *source, const char *job, Span when, const char *node)
{
    if (!job_is_accounted(source, job, when)) {
        return 0;
    }
    size_t count;
    const char *const *nodes = job_relatives(source, job, "node", when, &count);
    bool has_node = false;
    for (size_t i = 0; i < count; i++) {
        has_node |= nodes[i] == node;
    }
    PrTime before = time_after(when.first, -PROMPTLY);
    bool was_running =
        job_ran_in(source, job, (Span){when.first, time_after(when.first, PR_MINUTE)});
    bool had_just_started = was_running && !job_ran_in(source, job, (Span){before, before});
    return 1 + 4 * was_running + 2 * has_node + had_just_started;
}

const char *job_numbered(PrSource *source, const char *number, Span when, const char *node)
{
    size_t count;
    const char *const *jobs =
        pr_related(source, (PrEntity){"job_number", number}, "job", 0, 0, &count);
    /* Of two sources, the first has kept the plain number. */
    const char *best = number;
    int best_fit = fit_of(source, number, when, node);
    for (size_t i = 0; i < count; i++) {
        int fit = fit_of(source, jobs[i], when, node);
        if (fit > 0 && fit >= best_fit) {
            best = fit > best_fit ? jobs[i] : pr_intern_format("%s?", number);
            best_fit = fit;
        }
    }
    return best;
}

static bool is_node(KnownNodes *nodes, PrText name)
{
    nodes->asked = nodes->asked != NULL ? nodes->asked : pr_dict_create();
    size_t known = pr_dict_count(nodes->asked);
    size_t number = pr_dict_add(nodes->asked, name);
    if (number == known) {
        size_t jobs;
        pr_related(nodes->source, (PrEntity){"node", pr_intern(name)}, "job", 0, 0, &jobs);
        nodes->answers = pr_array_append(nodes->answers, known, sizeof(bool));
        nodes->answers[number] = jobs > 0;
    }
    return nodes->answers[number];
}

PrText known_node_in(KnownNodes *nodes, PrText path)
{
    PrText longest = {0};
    for (size_t start = 0; start < path.size; start++) {
        if (!is_letter(path.data[start]) || (start > 0 && is_alphanumeric(path.data[start - 1]))) {
            continue;
        }
        size_t words = 0;
        for (size_t end = start + 1;
             end <= path.size && path.data[end - 1] != '/' && words < MOST_WORDS_IN_NODE; end++) {
            if (end < path.size && is_alphanumeric(path.data[end])) {
                continue;
            }
            PrText name = {path.data + start, end - start};
            longest = name.size > longest.size && is_node(nodes, name) ? name : longest;
            words++;
        }
    }
    return longest;
}

void known_nodes_release(KnownNodes *nodes)
{
    pr_dict_destroy(nodes->asked);
    free(nodes->answers);
}
