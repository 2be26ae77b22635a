#include "ghbalance/read/overlaps.h"

#include <stdlib.h>

/* An attempt by its place among those at one test in one job.
 * Without padding, to be a dictionary's key. */
typedef struct AttemptKey {
    size_t job;
    const char *name;
    const char *origins[ORIGIN_COUNT];
    size_t occurrence;
} AttemptKey;

typedef struct Twin {
    size_t first;  /* the first job of this one's identity; itself if there is no earlier one */
    size_t count;  /* of its attempts */
    size_t shared; /* those that an earlier twin has too */
    bool disagrees;
    bool is_repeat;
    size_t index; /* once the repeats are gone */
} Twin;

/* Returns whether any job has a twin. */
static bool find_twins(const History *history, Twin *twins)
{
    PrDict *identities = pr_dict_create();
    size_t *firsts = pr_allocate(history->job_count + 1, sizeof *firsts);
    bool has_any = false;
    for (size_t i = 0; i < history->job_count; i++) {
        const char *identity = history->jobs[i].identity;
        twins[i].first = i;
        if (identity != NULL) {
            size_t known = pr_dict_count(identities);
            size_t number = pr_dict_add(identities, pr_text_of(identity));
            firsts[number] = number == known ? i : firsts[number];
            twins[i].first = firsts[number];
        }
        has_any |= twins[i].first != i;
    }
    free(firsts);
    pr_dict_destroy(identities);
    return has_any;
}

static size_t number_of(PrDict *dict, const AttemptKey *key)
{
    return pr_dict_add(dict, (PrText){(const char *)key, sizeof *key});
}

/* For each attempt, whether an earlier twin of its job has it too. The caller frees the result. */
static bool *find_shared(const Attempt *attempts, size_t count, Twin *twins)
{
    PrDict *tests = pr_dict_create();
    PrDict *slots = pr_dict_create();
    size_t *occurrences = pr_allocate(count + 1, sizeof *occurrences);
    const Attempt **holders = pr_allocate(count + 1, sizeof(Attempt *));
    bool *is_shared = pr_allocate(count + 1, sizeof *is_shared);
    for (size_t i = 0; i < count; i++) {
        const Attempt *attempt = &attempts[i];
        Twin *twin = &twins[attempt->job];
        AttemptKey key = {.job = attempt->job, .name = attempt->written};
        memcpy(key.origins, attempt->origins, sizeof key.origins);
        size_t occurrence = occurrences[number_of(tests, &key)]++;
        key.occurrence = occurrence;
        key.job = twin->first;
        const Attempt **holder = &holders[number_of(slots, &key)];
        is_shared[i] = *holder != NULL;
        *holder = is_shared[i] ? *holder : attempt;
        twin->count++;
        twin->shared += is_shared[i];
        twin->disagrees |= (*holder)->outcome != attempt->outcome ||
                           islessgreater((*holder)->elapsed, attempt->elapsed);
    }
    free(holders);
    free(occurrences);
    pr_dict_destroy(slots);
    pr_dict_destroy(tests);
    return is_shared;
}

/* Returns how many are left. */
static size_t drop_shared(Attempt *attempts, size_t count, const bool *is_shared, const Twin *twins)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const Twin *twin = &twins[attempts[i].job];
        if (!is_shared[i] || !twin->is_repeat) {
            attempts[kept] = attempts[i];
            attempts[kept++].job = twin->index;
        }
    }
    return kept;
}

/* Shards and the legs of a matrix share a run and some results, and two nights may both be run 1.
 * So of two jobs in tables, one must have all the other's results. An id or a start must then tell
 * that they are one job, or the tables must cover different runs, as exports do. */
static void judge_twins(const History *history, Twin *twins)
{
    const Job *doubted = NULL;
    int64_t doubts = 0;
    for (size_t i = 0; i < history->job_count; i++) {
        Twin *twin = &twins[i];
        const Job *job = &history->jobs[i];
        twin->is_repeat = twin->shared > 0 && !twin->disagrees;
        if (twin->is_repeat && job->table != NULL) {
            bool is_within =
                twin->shared == twin->count || twin->shared >= twins[twin->first].count;
            bool is_proved = job->id != PR_NULL_INT || job->started != PR_NULL_INT ||
                             job->extent != history->jobs[twin->first].extent;
            twin->is_repeat = is_within && is_proved;
            doubted = is_within && !is_proved && doubts++ == 0 ? job : doubted;
        }
    }
    if (doubted != NULL) {
        pr_note(history->source, PR_WARNING, doubted->table, 0,
                "has the run and the results of a job in %s. Both count, since no job_id shows "
                "that they are one job (%s in all)",
                history->jobs[twins[doubted - history->jobs].first].table,
                pr_counted(doubts, "such job"));
    }
}

static void drop_repeats(History *history, Twin *twins)
{
    bool *shared_tests = find_shared(history->attempts, history->attempt_count, twins);
    bool *shared_parts = find_shared(history->parts, history->part_count, twins);
    judge_twins(history, twins);
    size_t kept = 0;
    for (size_t i = 0; i < history->job_count; i++) {
        Twin *twin = &twins[i];
        twin->index = twin->is_repeat ? twins[twin->first].index : kept;
        if (!twin->is_repeat) {
            history->jobs[kept++] = history->jobs[i];
        }
    }
    if (kept < history->job_count) {
        pr_note(history->source, PR_INFO, NULL, 0, "files overlap: %s counted once",
                pr_counted((int64_t)(history->job_count - kept), "repeated job"));
    }
    history->job_count = kept;
    history->attempt_count =
        drop_shared(history->attempts, history->attempt_count, shared_tests, twins);
    history->part_count = drop_shared(history->parts, history->part_count, shared_parts, twins);
    free(shared_tests);
    free(shared_parts);
}

void overlaps_merge(History *history)
{
    Twin *twins = pr_allocate(history->job_count + 1, sizeof *twins);
    if (find_twins(history, twins)) {
        drop_repeats(history, twins);
    }
    free(twins);
}
