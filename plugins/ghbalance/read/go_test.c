#include "ghbalance/read/go_test.h"

#include <stdlib.h>

typedef enum Progress { PROGRESS_ENDED, PROGRESS_RUNNING, PROGRESS_PAUSED } Progress;

/* A test's subtests that call Parallel run after it has returned, and Go leaves them out of its
 * time. */
typedef struct Parallel {
    PrTime since; /* when the first went on; 0 until then */
    double longest;
    double sum;
} Parallel;

/* A test, or a package, which starts the list of its tests. */
struct GoTest {
    const char *name;
    const char *package;
    Level level;
    Progress progress;
    PrTime since; /* when it began or went on; for a package, when its time ran out */
    Parallel subtests;
    bool is_parallel;
    bool has_timed_out;
    bool is_listed;
    size_t next; /* PR_NOT_FOUND ends the list */
};

/* `test` is NULL for the package itself. */
static size_t number_of(GoTests *tests, const char *package, const char *test)
{
    const char *name = pr_intern_format("%s%s%s", package ? package : "",
                                        package && test ? "::" : "", test ? test : "");
    tests->names = tests->names != NULL ? tests->names : pr_dict_create();
    size_t known = pr_dict_count(tests->names);
    size_t number = pr_dict_add(tests->names, pr_text_of(name));
    if (number == known) {
        Level level = test == NULL ? LEVEL_PACKAGE : strchr(test, '/') ? LEVEL_SUBTEST : LEVEL_TEST;
        tests->items = pr_array_append(tests->items, known, sizeof(GoTest));
        tests->items[number] = (GoTest){name, pr_intern_string(package), level,
                                        .since = PR_NULL_INT, .next = PR_NOT_FOUND};
    }
    return number;
}

/* NULL unless it is a subtest. A subtest's own name may hold slashes. */
static GoTest *parent_of(const GoTests *tests, const GoTest *test)
{
    PrText name = pr_text_of(test->name);
    for (const char *slash;
         test->level == LEVEL_SUBTEST && (slash = memrchr(name.data, '/', name.size));) {
        name.size = (size_t)(slash - name.data);
        size_t number = pr_dict_find(tests->names, name);
        if (number != PR_NOT_FOUND && tests->items[number].level != LEVEL_PACKAGE &&
            tests->items[number].progress == PROGRESS_RUNNING) {
            return &tests->items[number];
        }
    }
    return NULL;
}

/* The clock says how far the subtests overlapped. It is held within what their times allow, since
 * output may be held back or replayed. */
static double with_subtests(const GoTests *tests, GoTest *test, double elapsed, PrTime time)
{
    Parallel own = test->subtests;
    double by_clock = own.since > 0 ? round(seconds_between(own.since, time) * 100) / 100 : NAN;
    elapsed = tidy_seconds(elapsed + fmin(fmax(by_clock, own.longest), own.sum));
    GoTest *parent = test->is_parallel ? parent_of(tests, test) : NULL;
    if (parent != NULL && is_duration(elapsed)) {
        parent->subtests.longest = fmax(parent->subtests.longest, elapsed);
        parent->subtests.sum += elapsed;
    }
    return elapsed;
}

static void end_test(GoTest *test, Results *results, Outcome outcome, double elapsed)
{
    Attempt *attempt = results_add(results, pr_text_of(test->name));
    attempt->group = test->package;
    attempt->level = test->level;
    attempt->elapsed = is_duration(elapsed) ? elapsed : NAN;
    attempt->outcome = outcome;
    test->progress = PROGRESS_ENDED;
    test->subtests = (Parallel){0};
    test->is_parallel = false;
}

/* Ends the package's tests that have not ended. Those that were running get `outcome`, unless the
 * package passed: a benchmark has no event for its end either. */
static void end_package(GoTests *tests, GoTest *package, Results *results, Outcome outcome,
                        PrTime time)
{
    for (size_t i = package->next; i != PR_NOT_FOUND; i = tests->items[i].next) {
        GoTest *test = &tests->items[i];
        if (test->progress == PROGRESS_ENDED || outcome == OUTCOME_PASSED ||
            strstr(test->name, "::Benchmark") != NULL) {
            test->progress = PROGRESS_ENDED;
        } else if (test->progress == PROGRESS_PAUSED) {
            end_test(test, results, OUTCOME_SKIPPED, NAN);
        } else if (package->has_timed_out) {
            end_test(test, results, OUTCOME_TIMED_OUT,
                     seconds_between(test->since, package->since));
        } else {
            end_test(test, results, outcome, seconds_between(test->since, time));
        }
        test->is_listed = false;
    }
    package->next = PR_NOT_FOUND;
    package->has_timed_out = false;
}

static void take_progress(GoTests *tests, GoTest *package, GoTest *test, Progress progress,
                          PrTime time)
{
    GoTest *parent = test->progress == PROGRESS_PAUSED ? parent_of(tests, test) : NULL;
    if (parent != NULL && parent->subtests.since == 0) {
        parent->subtests.since = time;
    }
    test->is_parallel |= progress == PROGRESS_PAUSED;
    test->progress = progress;
    test->since = time;
    package->progress = PROGRESS_RUNNING;
    if (!test->is_listed) {
        test->is_listed = true;
        test->next = package->next;
        package->next = (size_t)(test - tests->items);
    }
}

static bool take_event(GoTests *tests, Results *results, const PrJson *event)
{
    PrText action = pr_text_of(pr_json_text(event, "Action"));
    const char *package_name = pr_json_text(event, "Package");
    size_t package_number = number_of(tests, package_name, NULL);
    size_t test_number = number_of(tests, package_name, pr_json_text(event, "Test"));
    GoTest *package = &tests->items[package_number];
    GoTest *test = &tests->items[test_number];
    PrTime time = time_or_null(pr_text_of(pr_json_text(event, "Time")), NULL);
    double elapsed = pr_json_number(event, "Elapsed");
    Outcome outcome = OUTCOME_PASSED;
    results_saw_time(results, time);
    if (pr_text_is(action, "output")) {
        package->has_timed_out = true;
        package->since = time;
    } else if (pr_word_is_among(action, "run pause cont") && test != package) {
        take_progress(tests, package, test,
                      pr_text_is(action, "pause") ? PROGRESS_PAUSED : PROGRESS_RUNNING, time);
    } else if (!outcome_parse(action, &outcome)) {
        return false;
    } else {
        if (test == package) {
            end_package(tests, package, results, outcome, time);
        }
        bool is_late = package->has_timed_out && outcome == OUTCOME_FAILED;
        end_test(test, results, is_late ? OUTCOME_TIMED_OUT : outcome,
                 with_subtests(tests, test, elapsed, time));
        if (time > 0 && is_duration(elapsed)) {
            results_saw_time(results, time - (PrTime)(elapsed * PR_SECOND));
        }
    }
    return true;
}

void go_tests_take_event(GoTests *tests, Results *results, PrText line, int64_t line_number)
{
    const char *start = memchr(line.data, '{', line.size);
    PrError ignored;
    PrJson *event = NULL;
    if (start != NULL) {
        event = pr_json_parse(pr_text_after(line, (size_t)(start - line.data)), NULL, &ignored);
    }
    if (!take_event(tests, results, event)) {
        results_skip(results, line_number, "expected a whole event of go test -json", line);
    }
    pr_json_release(event);
}

/* Of the package's tests, one that is running; or NULL. */
static const GoTest *find_running(const GoTests *tests, const GoTest *package)
{
    for (size_t i = package->next; i != PR_NOT_FOUND; i = tests->items[i].next) {
        if (tests->items[i].progress == PROGRESS_RUNNING) {
            return &tests->items[i];
        }
    }
    return NULL;
}

void go_tests_finish(GoTests *tests, Results *results, int64_t line_number)
{
    for (size_t i = 0; tests->names != NULL && i < pr_dict_count(tests->names); i++) {
        GoTest *package = &tests->items[i];
        const GoTest *running =
            package->level == LEVEL_PACKAGE ? find_running(tests, package) : NULL;
        if (running == NULL) {
            continue;
        }
        if (!package->has_timed_out) {
            results_skip(results, line_number, "the log ends while a test is running",
                         pr_text_of(running->name));
        }
        end_package(tests, package, results, OUTCOME_SKIPPED, PR_NULL_INT);
        end_test(package, results, OUTCOME_FAILED, NAN);
    }
}

/* One more than the index of an attempt; 0 for none. */
typedef struct Seen {
    size_t last;
    size_t failed_test; /* of a package */
    bool is_explained;  /* a package's last run had such a test */
} Seen;

void go_tests_tell_retries(Results *results)
{
    Seen *seen = NULL;
    for (size_t i = 0; i < results->count; i++) {
        Attempt *attempt = &results->attempts[i];
        size_t number = attempt->group != NULL
                            ? pr_dict_find(results->names, pr_text_of(attempt->group))
                            : PR_NOT_FOUND;
        if (number == PR_NOT_FOUND) {
            continue;
        }
        seen = seen != NULL ? seen : pr_allocate(pr_dict_count(results->names), sizeof *seen);
        Seen *package = &seen[number];
        Seen *own = &seen[pr_dict_find(results->names, pr_text_of(attempt->written))];
        if (own == package) {
            if (package->is_explained) {
                results->attempts[package->last - 1].retry = RETRY_FOLLOWS;
            }
            package->is_explained = package->failed_test > package->last;
        } else if (own->last > package->last) {
            results->attempts[own->last - 1].retry = RETRY_NONE;
        }
        if (attempt->level == LEVEL_TEST && attempt->outcome == OUTCOME_FAILED) {
            package->failed_test = i + 1;
        }
        own->last = i + 1;
    }
    free(seen);
}

void go_tests_release(GoTests *tests)
{
    pr_dict_destroy(tests->names);
    free(tests->items);
}
