#include "ghbalance/read/go_test.h"

#include <stdlib.h>

static void add_result(Results *results, const PrJson *event, Outcome outcome)
{
    const PrHost *host = results->host;
    const char *package = host->json->text(event, "Package");
    const char *test = host->json->text(event, "Test");
    double elapsed = host->json->number(event, "Elapsed");
    char *name = host->memory->format("%s%s%s", package ? package : "", package && test ? "::" : "",
                                      test ? test : "");
    Attempt *attempt = results_add(results, pr_text_of(name));
    free(name);
    attempt->group = host->text->intern_string(package);
    attempt->elapsed = is_duration(elapsed) ? elapsed : NAN;
    attempt->outcome = outcome;
    if (test == NULL) {
        attempt->level = LEVEL_PACKAGE;
    } else if (strchr(test, '/') != NULL) {
        attempt->level = LEVEL_SUBTEST;
    }

    PrTime ended = time_or_null(host, pr_text_of(host->json->text(event, "Time")), NULL);
    if (ended != PR_NULL_INT && ended > 0 && is_duration(elapsed)) {
        results_saw_time(results, ended - (PrTime)(elapsed * PR_SECOND));
    }
    results_saw_time(results, ended);
}

void go_test_take_event(Results *results, PrText line, int64_t line_number)
{
    const PrJsonApi *json = results->host->json;
    const char *start = memchr(line.data, '{', line.size);
    PrError ignored;
    PrJson *event = NULL;
    Outcome outcome = OUTCOME_PASSED;
    if (start != NULL) {
        event = json->parse(pr_text_after(line, (size_t)(start - line.data)), NULL, &ignored);
    }
    if (outcome_parse(pr_text_of(json->text(event, "Action")), &outcome)) {
        add_result(results, event, outcome);
    } else {
        results_skip(results, line_number, "expected a whole event of go test -json", line);
    }
    json->release(event);
}
