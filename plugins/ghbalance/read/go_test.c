#include "ghbalance/read/go_test.h"

#include <stdlib.h>

typedef enum Progress { PROGRESS_ENDED, PROGRESS_RUNNING, PROGRESS_PAUSED } Progress;

/* A test, or a package, which starts the list of its tests. */
struct GoTest {
    const char *name;
    const char *package;
    Level level;
    Progress progress;
    PrTime since; /* when it began or went on; for a package, when its time ran out */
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

static void end_test(GoTest *test, Results *results, Outcome outcome, double elapsed)
{
    Attempt *attempt = results_add(results, pr_text_of(test->name));
    attempt->group = test->package;
    attempt->level = test->level;
    attempt->elapsed = is_duration(elapsed) ? elapsed : NAN;
    attempt->outcome = outcome;
    test->progress = PROGRESS_ENDED;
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
        end_test(test, results, is_late ? OUTCOME_TIMED_OUT : outcome, elapsed);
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

void go_tests_release(GoTests *tests)
{
    pr_dict_destroy(tests->names);
    free(tests->items);
}
