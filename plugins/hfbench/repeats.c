#include "hfbench/repeats.h"

#include <stdlib.h>

/* A batch is the runs of one time that were written together. Its trials may well agree. */
typedef struct Original {
    size_t index;
    size_t batch;
} Original;

typedef struct Sieve {
    History *history;
    const char **files; /* of each run, in the order read */
    bool *is_repeat;
    PrBuffer key;
} Sieve;

static bool starts_batch(const Run *run)
{
    return run->file != run[-1].file || run->sequence != run[-1].sequence + 1;
}

static bool has_own_file(const Sieve *sieve, const Run *run)
{
    size_t at = run->sequence;
    return (at == 0 || sieve->files[at - 1] != run->file) &&
           (at + 1 == sieve->history->run_count || sieve->files[at + 1] != run->file);
}

static void append_bytes(PrBuffer *key, const void *bytes, size_t size)
{
    pr_append(key, (PrText){bytes, size});
}

static PrText key_of(Sieve *sieve, const Run *run)
{
    const char *texts[] = {run->model,  run->gpu,  run->variant, run->commit,
                           run->branch, run->host, run->fields};
    const bool standing[] = {run->has_failed, run->is_eligible, run->is_broken};
    const Measure *measures = run_measures(sieve->history, run);
    sieve->key.size = 0;
    append_bytes(&sieve->key, (const void *)texts, sizeof texts);
    append_bytes(&sieve->key, standing, sizeof standing);
    append_bytes(&sieve->key, &run->cohort, sizeof run->cohort);
    for (size_t i = 0; i < run->measure_count; i++) {
        append_bytes(&sieve->key, (const void *)&measures[i].metric, sizeof measures[i].metric);
        append_bytes(&sieve->key, &measures[i].value, sizeof measures[i].value);
    }
    return (PrText){sieve->key.data, sieve->key.size};
}

/* Whether one whole file is a copy of another is for the host to say: a store may hold a record
 * several times on purpose, to give it weight in the baseline. */
static void mark_repeats(Sieve *sieve, size_t first, size_t end)
{
    Run *runs = sieve->history->runs;
    Original *originals = pr_allocate(end - first, sizeof *originals);
    PrDict *keys = pr_dict_create();
    size_t batch = 0;
    for (size_t i = first; i < end; i++) {
        batch += i > first && starts_batch(&runs[i]);
        size_t known = pr_dict_count(keys);
        Original *original = &originals[pr_dict_add(keys, key_of(sieve, &runs[i]))];
        if (pr_dict_count(keys) > known) {
            *original = (Original){i, batch};
        } else if (original->batch != batch && !(has_own_file(sieve, &runs[i]) &&
                                                 has_own_file(sieve, &runs[original->index]))) {
            sieve->is_repeat[i] = true;
            runs[original->index].is_own |= runs[i].is_own;
        }
    }
    pr_dict_destroy(keys);
    free(originals);
}

static void sift(Sieve *sieve)
{
    const Run *runs = sieve->history->runs;
    size_t count = sieve->history->run_count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool has_batches = false;
        for (end = first + 1; end < count && runs[end].time == runs[first].time; end++) {
            has_batches |= starts_batch(&runs[end]);
        }
        if (has_batches && runs[first].time != PR_NULL_INT) {
            mark_repeats(sieve, first, end);
        }
    }
}

size_t repeats_drop(History *history)
{
    size_t count = history->run_count;
    Sieve sieve = {history, .files = pr_allocate(count, sizeof(char *)),
                   .is_repeat = pr_allocate(count, sizeof(bool))};
    for (size_t i = 0; i < count; i++) {
        sieve.files[history->runs[i].sequence] = history->runs[i].file;
    }
    sift(&sieve);
    history->run_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!sieve.is_repeat[i] && history->run_count++ < i) {
            history->runs[history->run_count - 1] = history->runs[i];
        }
    }
    free(sieve.files);
    free(sieve.is_repeat);
    free(sieve.key.data);
    return count - history->run_count;
}
