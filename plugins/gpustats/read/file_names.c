/* The job is taken out of a path by a pattern, and so are dates and the suffix of rotation. What
 * then still differs between the paths is taken for the node. */
#include "file_names.h"

#include "ascii.h"

#define WORD_START "(?<![a-z0-9])"
#define SEPARATORS "/-_. "

/* gpu-stats-123.csv, train-job123.csv, slurm-123_4/gpu.csv; but not gpu-stats-2026-03-02.csv. */
static const char JOB_PATTERN[] =
    ".*" WORD_START "(?:gpu[-_]?stats[-_.]|(?:job|slurm)[-_]?)"
    "(?!\\d{4}[-_]\\d\\d[-_]\\d\\d)(?<job>\\d+(?:_\\d+)?)(?![a-z0-9])";
static const char DATE_PATTERN[] = "(?<!\\d)20\\d\\d([-_/]?)(?:0[1-9]|1[0-2])\\1[0-3]\\d"
                                   "(?:[-_T]?[0-2]\\d[-:]?[0-5]\\d(?:[-:]?[0-5]\\d)?Z?)?(?!\\d)";
static const char NODE_PATTERN[] = ".*" WORD_START "(?<node>(?:node|nid)[-_]?\\d+)(?![a-z0-9])";

/* Logs that start this close together and overlap were written side by side. */
#define SAME_START (10 * PR_SECOND)

typedef struct Finder {
    PrPattern *pattern;
    PrMatcher *matcher;
} Finder;

typedef struct Naming {
    const Options *options;
    Logs *logs;
    Finder names; /* the user's pattern, or JOB_PATTERN */
    Finder dates;
    Finder nodes;
    PrText *remainders;   /* of each log's path */
    const char **guesses; /* each log's node, as the remainders suggest */
    PrArena arena;
} Naming;

static bool finder_open(Finder *finder, const char *expression, unsigned flags, PrError *error)
{
    finder->pattern = pr_pattern_compile(expression, flags, error);
    finder->matcher = finder->pattern != NULL ? pr_matcher_create(finder->pattern) : NULL;
    return finder->pattern != NULL;
}

static void finder_close(Finder *finder)
{
    pr_matcher_destroy(finder->matcher);
    pr_pattern_destroy(finder->pattern);
}

/* The named group of the first match, or the whole match if `group` is NULL; or no text. */
static PrText find(const Finder *finder, PrText subject, const char *group)
{
    PrError unused;
    if (pr_matcher_find(finder->matcher, subject, NULL, &unused) != PR_MATCH_FOUND) {
        return (PrText){0};
    }
    return pr_matcher_group(finder->matcher,
                            group != NULL ? pr_pattern_group_number(finder->pattern, group) : 0);
}

static const char *interned(PrText text)
{
    return text.size > 0 ? pr_intern(text) : NULL;
}

/* `part` lies in `text`, or is empty. */
static PrText without(Naming *naming, PrText text, PrText part)
{
    if (part.size == 0) {
        return text;
    }
    size_t before = (size_t)(part.data - text.data);
    char *copy = pr_arena_copy(&naming->arena, text);
    memmove(copy + before, copy + before + part.size, text.size - before - part.size);
    return (PrText){copy, text.size - part.size};
}

/* 20260302 may be a job's number too, but hardly that of a job which ran on that day. */
static bool is_day_of(PrText digits, const Log *log)
{
    PrTime day;
    return digits.size >= strlen("20260302") && log->surveyed.first != PR_NULL_INT &&
           pr_parse_time((PrText){digits.data, strlen("20260302")}, "%Y%m%d", NULL, &day) &&
           llabs(time_between(day, log->surveyed.first)) < 2 * PR_DAY;
}

static void take_apart(Naming *naming, size_t number, PrText path)
{
    Log *log = &naming->logs->items[number];
    PrText whole = pr_text_of(log->file.name);
    PrText job = find(&naming->names, whole, "job");
    if (naming->options->name_pattern != NULL) {
        log->node = interned(find(&naming->names, whole, "node"));
    } else if (is_day_of(job, log)) {
        job.size = 0;
    }
    log->job = interned(job);
    if (job.size > 0 && job.data + job.size <= path.data + path.size) {
        path = without(naming, path, job);
    }
    for (PrText date; (date = find(&naming->dates, path, NULL)).size > 0;) {
        path = without(naming, path, date);
    }
    naming->remainders[number] = path;
}

/* gpu.log.0 and gpu.log.1 may also be the logs of two ranks. */
static bool has_parallel_parts(const Logs *logs)
{
    for (size_t i = 1; i < logs->count; i++) {
        const Log *earlier = &logs->items[i - 1];
        const Log *log = &logs->items[i];
        if (log->clock == CLOCK_STAMP && log->surveyed.first < earlier->surveyed.last &&
            time_between(earlier->surveyed.first, log->surveyed.first) < SAME_START &&
            pr_text_equal(unrotated_path(log->file.name), unrotated_path(earlier->file.name))) {
            return true;
        }
    }
    return false;
}

static bool is_separator(char c)
{
    return strchr(SEPARATORS, c) != NULL;
}

/* Shortens *start to what `text` starts with too, and *end to what it ends with. */
static void narrow_shared(PrText *start, PrText *end, PrText text)
{
    size_t same = 0;
    while (same < start->size && same < text.size && start->data[same] == text.data[same]) {
        same++;
    }
    start->size = same;
    same = 0;
    while (same < end->size && same < text.size &&
           end->data[end->size - 1 - same] == text.data[text.size - 1 - same]) {
        same++;
    }
    *end = pr_text_after(*end, end->size - same);
}

/* logs/gpu-node07.csv, among its like, gives "node07". Logs of jobs and other logs are compared
 * apart. */
static void guess_nodes(Naming *naming, bool of_jobs)
{
    const Logs *logs = naming->logs;
    PrText first = {0};
    PrText start = {0};
    PrText end = {0};
    bool differ = false;
    for (size_t i = 0; i < logs->count; i++) {
        if ((logs->items[i].job != NULL) == of_jobs) {
            if (first.data == NULL) {
                first = start = end = naming->remainders[i];
            }
            differ |= !pr_text_equal(first, naming->remainders[i]);
            narrow_shared(&start, &end, naming->remainders[i]);
        }
    }
    while (start.size > 0 && !is_separator(start.data[start.size - 1])) {
        start.size--;
    }
    while (end.size > 0 && !is_separator(end.data[0])) {
        end = pr_text_after(end, 1);
    }
    for (size_t i = 0; differ && i < logs->count; i++) {
        if ((logs->items[i].job != NULL) == of_jobs) {
            PrText own = pr_text_after(naming->remainders[i], start.size);
            own.size -= end.size < own.size ? end.size : own.size;
            const char *guess = interned(stripped(own, SEPARATORS));
            naming->guesses[i] =
                guess != NULL || of_jobs ? guess : pr_intern(naming->remainders[i]);
        }
    }
}

/* Whether some job has logs with different guesses: only then need they be nodes, and not users. */
static bool jobs_span_nodes(const Naming *naming)
{
    PrDict *jobs = pr_dict_create();
    const char **guesses = pr_allocate(naming->logs->count, sizeof *guesses);
    bool spans = false;
    for (size_t i = 0; i < naming->logs->count && !spans; i++) {
        const char *job = naming->logs->items[i].job;
        if (job != NULL && naming->guesses[i] != NULL) {
            size_t number = pr_dict_add(jobs, pr_text_of(job));
            spans = guesses[number] != NULL && guesses[number] != naming->guesses[i];
            guesses[number] = naming->guesses[i];
        }
    }
    free(guesses);
    pr_dict_destroy(jobs);
    return spans;
}

/* A GPU sits in one node, so run1.csv and run2.csv name no nodes if they have the same UUID. */
static void drop_refuted_guesses(Naming *naming)
{
    const Logs *logs = naming->logs;
    PrDict *uuids = pr_dict_create();
    PrDict *refuted = pr_dict_create();
    const char **guesses = pr_allocate(logs->count, sizeof *guesses);
    for (size_t i = 0; i < logs->count; i++) {
        const Log *log = &logs->items[i];
        if (naming->guesses[i] == NULL || log->first_gpu_count == 0 ||
            log->first_gpus[0].field != FIELD_UUID) {
            continue;
        }
        size_t number = pr_dict_add(uuids, pr_text_of(log->first_gpus[0].id));
        if (guesses[number] != NULL && guesses[number] != naming->guesses[i]) {
            pr_dict_add(refuted, pr_text_of(guesses[number]));
            pr_dict_add(refuted, pr_text_of(naming->guesses[i]));
        }
        guesses[number] = naming->guesses[i];
    }
    for (size_t i = 0; i < logs->count; i++) {
        if (pr_dict_find(refuted, pr_text_of(naming->guesses[i])) != PR_NOT_FOUND) {
            naming->guesses[i] = NULL;
        }
    }
    free(guesses);
    pr_dict_destroy(refuted);
    pr_dict_destroy(uuids);
}

static const char *node_of_job(const Naming *naming, size_t number, bool trusts_guess)
{
    const Log *log = &naming->logs->items[number];
    if (trusts_guess && naming->guesses[number] != NULL) {
        return naming->guesses[number];
    }
    size_t count;
    const char *const *nodes =
        pr_related(naming->options->source, (PrEntity){"job", log->job}, "node", 0, 0, &count);
    return count == 1 ? nodes[0]
                      : interned(find(&naming->nodes, naming->remainders[number], "node"));
}

static void name_all(Naming *naming)
{
    Logs *logs = naming->logs;
    bool keeps_suffix = has_parallel_parts(logs);
    for (size_t i = 0; i < logs->count; i++) {
        const char *name = logs->items[i].file.name;
        take_apart(naming, i, keeps_suffix ? uncompressed_path(name) : unrotated_path(name));
    }
    if (!naming->options->one_node) {
        guess_nodes(naming, true);
        guess_nodes(naming, false);
        drop_refuted_guesses(naming);
    }
    bool trusts_guess = jobs_span_nodes(naming);
    for (size_t i = 0; i < logs->count; i++) {
        Log *log = &logs->items[i];
        if (log->node == NULL) {
            log->node =
                log->job != NULL ? node_of_job(naming, i, trusts_guess) : naming->guesses[i];
        }
    }
}

static bool open_name_pattern(Naming *naming, PrError *error)
{
    const char *given = naming->options->name_pattern;
    if (given == NULL) {
        return finder_open(&naming->names, JOB_PATTERN, PR_PATTERN_IGNORE_CASE, error);
    }
    PrError cause;
    if (!finder_open(&naming->names, given, 0, &cause)) {
        return pr_fail(error, "`name_pattern`: %s", cause.message);
    }
    return pr_pattern_group_number(naming->names.pattern, "job") != PR_NOT_FOUND ||
           pr_pattern_group_number(naming->names.pattern, "node") != PR_NOT_FOUND ||
           pr_fail(error, "`name_pattern` needs a group called job or node, as in "
                          "(?<node>\\w+)-(?<job>\\d+)\\.csv");
}

static void remark_on_unmatched(const Options *options, const Logs *logs, const Finder *names)
{
    for (size_t i = 0; options->name_pattern != NULL && i < logs->count; i++) {
        const char *name = logs->items[i].file.name;
        if (find(names, pr_text_of(name), NULL).data == NULL) {
            pr_note(options->source, PR_WARNING, name, 0,
                    "`name_pattern` does not match this path");
        }
    }
}

bool name_logs(const Options *options, Logs *logs, PrError *error)
{
    Naming naming = {.options = options, .logs = logs};
    naming.remainders = pr_arena_allocate(&naming.arena, logs->count, sizeof(PrText));
    naming.guesses = pr_arena_allocate(&naming.arena, logs->count, sizeof(const char *));
    bool ok = open_name_pattern(&naming, error) &&
              finder_open(&naming.dates, DATE_PATTERN, 0, error) &&
              finder_open(&naming.nodes, NODE_PATTERN, PR_PATTERN_IGNORE_CASE, error);
    if (ok) {
        name_all(&naming);
        remark_on_unmatched(options, logs, &naming.names);
    }
    finder_close(&naming.names);
    finder_close(&naming.dates);
    finder_close(&naming.nodes);
    pr_arena_release(&naming.arena);
    return ok;
}
