#include "ghbalance/read/results.h"

#include <stdlib.h>

/* 35 days, the longest that GitHub lets a run last. It keeps sums of microseconds far from
 * overflow. */
#define LONGEST_SECONDS (35 * 86400.0)
enum { SHOWN_BYTES = 60 };

Results results_empty(void)
{
    return (Results){.started = PR_NULL_INT, .ended = PR_NULL_INT};
}

void results_release(Results *results)
{
    free(results->attempts);
    free(results->latest);
    pr_dict_destroy(results->names);
    *results = results_empty();
}

Attempt *results_add(Results *results, PrText name)
{
    if (results->names == NULL) {
        results->names = pr_dict_create();
    }
    size_t known = pr_dict_count(results->names);
    size_t number = pr_dict_add(results->names, name);
    if (number == known) {
        results->latest = pr_array_append(results->latest, known, sizeof *results->latest);
    }
    results->latest[number] = results->count;
    results->attempts = pr_array_append(results->attempts, results->count, sizeof(Attempt));
    Attempt *attempt = &results->attempts[results->count++];
    *attempt = (Attempt){
        .written = pr_intern(name), .elapsed = NAN, .estimate = NAN, .line = results->line};
    return attempt;
}

void results_take_back(Results *results, size_t previous)
{
    const char *name = results->attempts[--results->count].written;
    results->latest[pr_dict_find(results->names, pr_text_of(name))] = previous;
}

Attempt *results_latest(const Results *results, PrText name)
{
    size_t number = results->names ? pr_dict_find(results->names, name) : PR_NOT_FOUND;
    return number != PR_NOT_FOUND ? &results->attempts[results->latest[number]] : NULL;
}

void results_skip(Results *results, int64_t line, const char *cause, PrText found)
{
    if (results->skipped++ == 0) {
        int shown = found.size < SHOWN_BYTES ? (int)found.size : SHOWN_BYTES;
        results->skipped_line = line;
        results->skipped_cause =
            pr_intern_format("%s: '%.*s'", cause, shown, shown > 0 ? found.data : "");
    }
}

void results_saw_time(Results *results, PrTime time)
{
    if (time == PR_NULL_INT) {
        return;
    }
    if (results->started == PR_NULL_INT || time < results->started) {
        results->started = time;
    }
    if (time > results->ended) {
        results->ended = time;
    }
}

void results_deliver(const Results *results, History *history, size_t job, const char *place)
{
    for (size_t i = 0; i < results->count; i++) {
        history_add_attempt(history, job, results->attempts[i]);
    }
    if (results->cut_line > 0) {
        pr_note(history->source, PR_WARNING, place, results->cut_line, CUT_LINE_REMARK);
    }
    if (results->skipped > 0) {
        pr_skip(history->source, place, results->skipped_line, results->skipped, "%s",
                results->skipped_cause);
    }
}

bool is_duration(double seconds)
{
    return seconds >= 0 && seconds <= LONGEST_SECONDS;
}

bool parse_seconds(PrText text, double *seconds)
{
    double value = NAN;
    text = pr_text_trim(text);
    if (!pr_parse_number(text, &value) && !pr_parse_duration(text, &value)) {
        return false;
    }
    if (is_duration(value)) {
        *seconds = value;
    }
    return is_duration(value);
}
