/* Finds which jobs ran side by side as the shards of one suite. */
#include "ghbalance/analyse/phases.h"

#include <stdlib.h>

/* Jobs are no shards if more than one attempt in this many repeats a test of a sibling's. */
enum { TOLERATED_REPEATS = 5 };

/* Without padding, so that its bytes can be a dictionary's key. */
typedef struct JobKey {
    const char *run;
    size_t suite;
    int64_t shard;
    size_t occurrence;
} JobKey;

static size_t number_of(PrDict *dict, JobKey key)
{
    return pr_dict_add(dict, (PrText){(const char *)&key, sizeof key});
}

/* A shard number that comes again within a run starts another round, as does a job without one.
 * Returns how many there are. */
static size_t number_rounds(const Analysis *analysis)
{
    const History *history = analysis->history;
    PrDict *shards = pr_dict_create();
    PrDict *rounds = pr_dict_create();
    size_t *occurrences = pr_allocate(history->job_count + 1, sizeof *occurrences);
    for (size_t i = 0; i < history->job_count; i++) {
        Job *job = &history->jobs[i];
        JobKey key = {job->run.key, job->suite_number, job->shard, 0};
        key.occurrence = occurrences[number_of(shards, key)]++;
        key.shard = job->shard == PR_NULL_INT;
        job->round = number_of(rounds, key);
    }
    size_t count = pr_dict_count(rounds);
    free(occurrences);
    pr_dict_destroy(shards);
    pr_dict_destroy(rounds);
    return count;
}

/* "test (18)" and "test (20)" may be two versions of a tool, each running every test.
 * `seen` has room for an attempt from each round. */
static bool shards_overlap(const Analysis *analysis, const Suite *suite, const Attempt **seen)
{
    size_t attempts = 0;
    size_t repeats = 0;
    for (size_t i = 0; i < suite->series_count; i++) {
        const Series *series = &suite->series[i];
        for (size_t k = 0; k < series->count; k++) {
            const Attempt *attempt = series->attempts[k];
            const Attempt **other = &seen[job_of_attempt(analysis, attempt)->round];
            repeats += *other && (*other)->test == attempt->test && (*other)->job != attempt->job;
            *other = attempt;
        }
        attempts += series->count;
    }
    return repeats * TOLERATED_REPEATS > attempts;
}

static void unmask_false_shards(const Analysis *analysis)
{
    const Attempt **seen = pr_allocate(number_rounds(analysis) + 1, sizeof(Attempt *));
    bool *overlaps = pr_allocate(analysis->suite_count + 1, sizeof *overlaps);
    for (size_t i = 0; i < analysis->suite_count; i++) {
        overlaps[i] = shards_overlap(analysis, &analysis->suites[i], seen);
    }
    for (size_t i = 0; i < analysis->history->job_count; i++) {
        Job *job = &analysis->history->jobs[i];
        job->shard = overlaps[job->suite_number] ? PR_NULL_INT : job->shard;
    }
    free(overlaps);
    free(seen);
}

static int compare_rounds(const void *left, const void *right)
{
    return job_compare_age(((const Round *)left)->slowest, ((const Round *)right)->slowest);
}

/* A re-run of only the failed shards is no whole run of its suite. */
static void mark_partial_reruns(Round *rounds, size_t count)
{
    PrDict *runs = pr_dict_create();
    size_t *most_shards = pr_allocate(count + 1, sizeof *most_shards);
    for (size_t i = 0; i < count; i++) {
        Round *round = &rounds[i];
        JobKey key = {.run = round->slowest->run.key, .suite = round->suite};
        size_t *most = &most_shards[number_of(runs, key)];
        round->has_trouble |= round->slowest->run_attempt > 1 && round->shard_count < *most;
        *most = round->shard_count > *most ? round->shard_count : *most;
    }
    free(most_shards);
    pr_dict_destroy(runs);
}

void rounds_gather(Analysis *analysis)
{
    unmask_false_shards(analysis);
    size_t count = number_rounds(analysis);
    Round *rounds = pr_allocate(count + 1, sizeof *rounds);
    for (size_t i = 0; i < analysis->history->job_count; i++) {
        const Job *job = &analysis->history->jobs[i];
        Round *round = &rounds[job->round];
        if (round->slowest == NULL || job->test_seconds > round->slowest->test_seconds) {
            round->slowest = job;
        }
        round->suite = job->suite_number;
        round->shard_count++;
        round->attempt_count += job->attempt_count;
        round->test_seconds = tidy_seconds(round->test_seconds + job->test_seconds);
        round->unnamed_runs += job->unnamed.runs;
        round->unnamed_seconds += job->unnamed_seconds;
        round->has_trouble |= job->has_trouble;
    }
    mark_partial_reruns(rounds, count);
    for (size_t i = 0; i < count; i++) {
        if (rounds[i].attempt_count > 0) {
            rounds[analysis->round_count++] = rounds[i];
        }
    }
    qsort(rounds, analysis->round_count, sizeof *rounds, compare_rounds);
    analysis->rounds = rounds;
}
