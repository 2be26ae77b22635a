#include "ghbalance/name_patterns.h"

#include <perfreport/kit/file_names.h>
#include <stdlib.h>

/* Between a calling job's name and the called one's. */
#define NESTING " / "
#define UNNAMED_SUITE "tests"
/* A larger number in a name is an id or a date. */
enum { LARGEST_SHARD = 9999 };

bool pattern_option(PrSource *source, const char *option, unsigned flags, PrPattern **pattern,
                    PrError *error)
{
    const char *expression = pr_option_text(source, option);
    PrError cause;
    *pattern = NULL;
    if (expression == NULL) {
        return true;
    }
    *pattern = pr_pattern_compile(expression, PR_PATTERN_LINES | flags, &cause);
    return *pattern != NULL || pr_fail(error, "%s: %s", option, cause.message);
}

static bool open_pattern(Names *names, NamePattern *name, const char *option, PrError *error)
{
    if (!pattern_option(names->source, option, PR_PATTERN_CHARACTERS, &name->pattern, error)) {
        return false;
    }
    if (name->pattern != NULL) {
        name->matcher = pr_matcher_create(name->pattern);
    }
    return true;
}

bool names_open(Names *names, PrSource *source, PrError *error)
{
    *names = (Names){.source = source};
    if (!open_pattern(names, &names->job, "job_pattern", error) ||
        !open_pattern(names, &names->excluded_job, "exclude_job", error) ||
        !open_pattern(names, &names->excluded_workflow, "exclude_workflow", error) ||
        !open_pattern(names, &names->shard, "shard_pattern", error) ||
        !open_pattern(names, &names->checkout, "checkout_pattern", error)) {
        return false;
    }
    if (pr_pattern_group_number(names->shard.pattern, "suite") == PR_NOT_FOUND) {
        return pr_fail(error, "shard_pattern needs a group (?<suite>...), and usually "
                              "(?<shard>\\d+) too");
    }
    return true;
}

bool names_close(Names *names, PrError *error)
{
    NamePattern *all[] = {&names->job, &names->excluded_job, &names->excluded_workflow,
                          &names->shard, &names->checkout};
    for (size_t i = 0; i < PR_COUNT(all); i++) {
        pr_matcher_destroy(all[i]->matcher);
        pr_pattern_destroy(all[i]->pattern);
    }
    if (names->fault.message[0] != '\0') {
        *error = names->fault;
        return false;
    }
    return true;
}

static bool matches(Names *names, const NamePattern *name, const char *text)
{
    return name->matcher != NULL && text != NULL &&
           pr_matcher_find(name->matcher, pr_text_of(text), NULL, &names->fault) == PR_MATCH_FOUND;
}

bool names_want_workflow(Names *names, const char *workflow)
{
    return !matches(names, &names->excluded_workflow, workflow);
}

/* The next part of "caller / called", or NULL. An archive's file names have " _ " instead. */
static const char *next_part(const char *name)
{
    const char *found = strstr(name, NESTING);
    found = found != NULL ? found : strstr(name, " _ ");
    return found != NULL ? found + strlen(NESTING) : NULL;
}

bool names_want_job(Names *names, const char *job)
{
    size_t count = 0;
    const char *const *prefixes = pr_option_list(names->source, "job_prefix", &count);
    if (matches(names, &names->excluded_job, job)) {
        return false;
    }
    for (const char *part = job; part != NULL; part = next_part(part)) {
        for (size_t i = 0; i < count; i++) {
            if (pr_text_starts(pr_text_of(part), prefixes[i])) {
                return true;
            }
        }
        if (matches(names, &names->job, part)) {
            return true;
        }
    }
    return count == 0 && names->job.pattern == NULL;
}

static const char *last_part(const char *name)
{
    for (const char *part = name; part != NULL; part = next_part(part)) {
        name = part;
    }
    return name;
}

static PrText shard_group(const Names *names, const char *group)
{
    return pr_matcher_group(names->shard.matcher,
                            pr_pattern_group_number(names->shard.pattern, group));
}

/* A date in a file's name tells the run, not the suite. Where the pattern is the user's own, it may
 * rely on the date being there. */
static const char *take_date(const Names *names, Job *job, const char *name)
{
    const char *time = NULL;
    const char *plain = pr_name_without_times(name, &time);
    if (time == NULL ||
        strcmp(pr_option_text(names->source, "shard_pattern"), DEFAULT_SHARD_PATTERN) != 0) {
        return name;
    }
    job->run.key = pr_intern_format("%s/%s", job->run.key, time);
    return plain[0] != '\0' ? plain : UNNAMED_SUITE;
}

static void resolve_job(Names *names, Job *job)
{
    const char *name = last_part(job->name);
    name = job->is_named_by_file ? take_date(names, job, name) : name;
    if (!matches(names, &names->shard, name)) {
        job->suite = pr_intern_string(name);
        return;
    }
    PrText suite = shard_group(names, "suite");
    PrText run = shard_group(names, "run");
    int64_t shard = 0;
    job->suite = pr_intern(suite.size > 0 ? suite : pr_text_of(UNNAMED_SUITE));
    if (job->shard == PR_NULL_INT && pr_parse_integer(shard_group(names, "shard"), &shard) &&
        shard <= LARGEST_SHARD) {
        job->shard = shard;
    }
    if (run.size > 0) {
        job->run.key = pr_intern(run);
    }
}

/* `written` from the repository's root, as far as that can be told. */
static const char *test_name(Names *names, const char *written, const char *repository_folder)
{
    const char *rest = written;
    if (matches(names, &names->checkout, written)) {
        PrText checkout = pr_matcher_group(names->checkout.matcher, 0);
        rest = checkout.data + checkout.size;
    } else if (written[0] == '/' && repository_folder != NULL) {
        const char *found = strstr(written, repository_folder);
        rest = found != NULL ? found + strlen(repository_folder) : written;
    }
    return rest == written || rest[0] == '\0' ? written : pr_intern_string(rest);
}

static void resolve_tests(Names *names, History *history)
{
    const char *repository = pr_option_text(names->source, "repo");
    const char *folder = repository ? pr_intern_format("/%s/", pr_path_name(repository)) : NULL;
    PrDict *seen = pr_dict_create();
    const char **tests = NULL;
    for (size_t i = 0; i < history->attempt_count; i++) {
        Attempt *attempt = &history->attempts[i];
        size_t known = pr_dict_count(seen);
        size_t number = pr_dict_add(seen, pr_text_of(attempt->written));
        if (tests == NULL || number == known) {
            tests = pr_array_append(tests, known, sizeof *tests);
            tests[number] = test_name(names, attempt->written, folder);
        }
        attempt->test = tests[number];
        if (attempt->origins[ORIGIN_FILE] != NULL) {
            attempt->origins[ORIGIN_FILE] = test_name(names, attempt->origins[ORIGIN_FILE], folder);
        }
    }
    free(tests);
    pr_dict_destroy(seen);
}

void names_resolve(Names *names, History *history)
{
    for (size_t i = 0; i < history->job_count; i++) {
        if (history->jobs[i].suite == NULL) {
            resolve_job(names, &history->jobs[i]);
        }
    }
    resolve_tests(names, history);
}
