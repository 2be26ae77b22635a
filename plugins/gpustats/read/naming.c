#include "naming.h"

#define WORD_START "(?<![a-z0-9])"
#define WORD_END "(?![a-z0-9])"
#define HAS_DIGIT "^(?=\\D*+\\d)" /* most paths have none left, and fail quickly */
#define YEAR "20[123]\\d"
#define MONTH "(?:0[1-9]|1[0-2])"
#define TIME_OF_DAY "[-_T]?[0-2]\\d[-:_]?[0-5]\\d(?:[-:_]?[0-5]\\d)?Z?"

enum { BATCH_SIZE = 256 };

static const char *const PATTERNS[SOUGHT_COUNT] = {
    /* gpu-stats-123.csv, train-job123.csv, slurm-123_4/gpu.csv; not gpu-stats-2026-03-02.csv. */
    [SEEK_JOB] = ".*" WORD_START "(?:gpu[-_]?stats[-_.]|(?:job(?:[-_]?id)?|slurm)[-_=]?)"
                 "(?!\\d{4}[-_]\\d\\d[-_]\\d\\d)(?<job>\\d+(?:_\\d+)?)" WORD_END,
    /* It is `telling` where a job's number would stand, and too long to count anything else. */
    [SEEK_NUMBER] =
        "(?<telling>(?:^|/|(?:gpus?|smi|logs?|util|usage|monitor|train)[-_.]+)"
        "(?=[1-9]\\d{4}))?" WORD_START "(?<task>(?<job>[1-9]\\d{2,8})(?:_\\d+)?)" WORD_END,
    [SEEK_DATE] =
        "(?<!\\d)(?:(?:" YEAR "([-_/.]?)" MONTH "(?:\\1|/)[0-3]\\d|[0-3]\\d([-_.])[0-3]\\d\\2" YEAR
        ")(?:" TIME_OF_DAY "|(?<hour>[-_/T][0-2]\\dh?" WORD_END "))?|" YEAR "[-_/]" MONTH
        "|1[5-9]\\d{8})(?!\\d)",
    [SEEK_GPU] =
        HAS_DIGIT ".*(?<gpu>(?:" WORD_START "(?<word>gpu|card|cuda|dev|device|rank|task)[-_]?"
                  "|(?<=^|/|[-_][-_])(?=\\d+\\.[a-z]+$))(?<number>\\d{1,3}))" WORD_END,
    [SEEK_RUN] = WORD_START "(?:run|part|try|attempt|trial|seed|exp|epoch)[-_]?\\d+" WORD_END,
    [SEEK_NODE] = ".*" WORD_START "(?<node>(?:node|nid)[-_]?\\d+)" WORD_END,
};

static bool compile_given(Naming *naming, PrError *error)
{
    PrError cause;
    PrPattern *pattern =
        pr_pattern_compile(naming->options->name_pattern, PR_PATTERN_CHARACTERS, &cause);
    naming->patterns[SEEK_JOB] = pattern;
    if (pattern == NULL) {
        return pr_fail(error, "`name_pattern`: %s", cause.message);
    }
    return pr_pattern_group_number(pattern, "job") != PR_NOT_FOUND ||
           pr_pattern_group_number(pattern, "node") != PR_NOT_FOUND ||
           pr_fail(error, "`name_pattern` needs a group called job or node, as in "
                          "(?<node>\\w+)-(?<job>\\d+)\\.csv");
}

static void create_matchers(Naming *naming)
{
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++) {
        naming->matchers[sought] = pr_matcher_create(naming->patterns[sought]);
    }
}

bool naming_open(Naming *naming, Logs *logs, PrError *error)
{
    naming->known_nodes.source = naming->options->source;
    naming->count = logs->count;
    naming->helpers = pr_allocate(pr_worker_count(), sizeof(Naming));
    naming->paths = pr_arena_allocate(&naming->arena, logs->count, sizeof(LogPath));
    for (size_t i = 0; i < logs->count; i++) {
        naming->paths[i].log = &logs->items[i];
    }
    if (naming->options->name_pattern != NULL && !compile_given(naming, error)) {
        return false;
    }
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++) {
        if (naming->patterns[sought] == NULL) {
            naming->patterns[sought] =
                pr_pattern_compile(PATTERNS[sought], PR_PATTERN_IGNORE_CASE, error);
        }
        if (naming->patterns[sought] == NULL) {
            return false;
        }
    }
    create_matchers(naming);
    return true;
}

static void release_scratch(Naming *naming)
{
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++) {
        pr_matcher_destroy(naming->matchers[sought]);
    }
    known_nodes_release(&naming->known_nodes);
    pr_arena_release(&naming->arena);
}

void naming_close(Naming *naming)
{
    for (size_t i = 0; i < pr_worker_count(); i++) {
        release_scratch(&naming->helpers[i]);
    }
    free(naming->helpers);
    release_scratch(naming);
    for (Sought sought = 0; sought < SOUGHT_COUNT; sought++) {
        pr_pattern_destroy(naming->patterns[sought]);
    }
}

typedef struct Round {
    Naming *naming;
    void (*step)(Naming *naming, LogPath *path);
} Round;

static bool take_batch(void *context, size_t batch, size_t worker, PrError *error)
{
    (void)error;
    const Round *round = context;
    const Naming *all = round->naming;
    Naming *own = &all->helpers[worker];
    if (own->options == NULL) {
        *own = (Naming){all->options, .known_nodes.source = all->options->source};
        memcpy(own->patterns, all->patterns, sizeof own->patterns);
        create_matchers(own);
    }
    for (size_t i = batch * BATCH_SIZE; i < (batch + 1) * BATCH_SIZE && i < all->count; i++) {
        round->step(own, &all->paths[i]);
    }
    return true;
}

void naming_for_each(Naming *naming, void (*step)(Naming *naming, LogPath *path))
{
    PrError unused;
    pr_workers_run((naming->count + BATCH_SIZE - 1) / BATCH_SIZE, take_batch, NULL,
                   &(Round){naming, step}, &unused);
}

PrText naming_find(const Naming *naming, Sought sought, PrText subject)
{
    PrError unused;
    PrMatcher *matcher = naming->matchers[sought];
    return pr_matcher_find(matcher, subject, NULL, &unused) == PR_MATCH_FOUND
               ? pr_matcher_group(matcher, 0)
               : (PrText){0};
}

PrText naming_group(const Naming *naming, Sought sought, const char *group)
{
    return pr_matcher_group(naming->matchers[sought],
                            pr_pattern_group_number(naming->patterns[sought], group));
}

const char *naming_cut(Naming *naming, LogPath *path, PrText part)
{
    if (part.size == 0) {
        return NULL;
    }
    PrText text = path->rest;
    size_t before = (size_t)(part.data - text.data);
    char *copy = pr_arena_copy(&naming->arena, text);
    memmove(copy + before, copy + before + part.size, text.size - before - part.size);
    path->rest = (PrText){copy, text.size - part.size};
    return pr_intern(part);
}
