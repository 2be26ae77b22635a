#include "ghbalance/read/go_test.h"

#include <stdlib.h>

static void add_result(Results *results, const PrJson *event, Outcome outcome)
{
    const char *package = pr_json_text(event, "Package");
    const char *test = pr_json_text(event, "Test");
    double elapsed = pr_json_number(event, "Elapsed");
    char *name =
        pr_format("%s%s%s", package ? package : "", package && test ? "::" : "", test ? test : "");
    Attempt *attempt = results_add(results, pr_text_of(name));
    free(name);
    attempt->group = pr_intern_string(package);
    attempt->elapsed = is_duration(elapsed) ? elapsed : NAN;
    attempt->outcome = outcome;
    if (test == NULL) {
        attempt->level = LEVEL_PACKAGE;
    } else if (strchr(test, '/') != NULL) {
        attempt->level = LEVEL_SUBTEST;
    }

    PrTime ended = time_or_null(pr_text_of(pr_json_text(event, "Time")), NULL);
    if (ended != PR_NULL_INT && ended > 0 && is_duration(elapsed)) {
        results_saw_time(results, ended - (PrTime)(elapsed * PR_SECOND));
    }
    results_saw_time(results, ended);
}

void go_test_take_event(Results *results, PrText line, int64_t line_number)
{
    const char *start = memchr(line.data, '{', line.size);
    PrError ignored;
    PrJson *event = NULL;
    Outcome outcome = OUTCOME_PASSED;
    if (start != NULL) {
        event = pr_json_parse(pr_text_after(line, (size_t)(start - line.data)), NULL, &ignored);
    }
    if (outcome_parse(pr_text_of(pr_json_text(event, "Action")), &outcome)) {
        add_result(results, event, outcome);
    } else {
        results_skip(results, line_number, "expected a whole event of go test -json", line);
    }
    pr_json_release(event);
}
