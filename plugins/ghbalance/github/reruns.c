#include "ghbalance/github/reruns.h"

#include <stdlib.h>

/* Without padding, so that its bytes can be a dictionary's key. */
typedef struct Execution {
    const char *name;
    const char *conclusion;
    PrTime started;
    PrTime completed;
    size_t occurrence; /* within one attempt, since jobs of a matrix may share a name */
} Execution;

static int compare_attempts(const void *left, const void *right)
{
    const Job *a = left;
    const Job *b = right;
    return a->run_attempt != b->run_attempt ? COMPARE(a->run_attempt, b->run_attempt)
                                            : COMPARE(a->id, b->id);
}

size_t reruns_drop_carried(Job *jobs, size_t count)
{
    PrDict *executions = pr_dict_create(); /* numbered as the jobs that are kept */
    int64_t *listed_in = pr_allocate(count + 1, sizeof *listed_in); /* the latest attempt of each */
    size_t kept = 0;
    qsort(jobs, count, sizeof *jobs, compare_attempts);
    for (size_t i = 0; i < count; i++) {
        Job job = jobs[i];
        Execution key = {job.name, job.conclusion, job.started, job.completed, 0};
        size_t number;
        do {
            key.occurrence++;
            number = pr_dict_add(executions, (PrText){(const char *)&key, sizeof key});
        } while (number < kept && listed_in[number] == job.run_attempt);
        listed_in[number] = job.run_attempt;
        if (number == kept) {
            jobs[kept++] = job;
        } else {
            jobs[number].carried_id = job.id;
        }
    }
    free(listed_in);
    pr_dict_destroy(executions);
    return kept;
}
