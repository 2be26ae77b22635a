/* Sorts attempts into series. */
#include "ghbalance/analyse/phases.h"

#include <stdlib.h>

static void number_suites(Analysis *analysis)
{
    PrDict *names = pr_dict_create();
    for (size_t i = 0; i < analysis->history->job_count; i++) {
        Job *job = &analysis->history->jobs[i];
        job->suite_number = pr_dict_add(names, pr_text_of(job->suite));
        if (job->suite_number == analysis->suite_count) {
            analysis->suites =
                pr_array_append(analysis->suites, analysis->suite_count, sizeof(Suite));
            analysis->suites[analysis->suite_count++].name = job->suite;
        }
    }
    pr_dict_destroy(names);
}

static void number_tests(Analysis *analysis)
{
    PrDict *names = pr_dict_create();
    for (size_t i = 0; i < analysis->history->attempt_count; i++) {
        Attempt *attempt = &analysis->history->attempts[i];
        attempt->test_number = pr_dict_add(names, pr_text_of(attempt->test));
        if (attempt->test_number == analysis->test_count) {
            analysis->tests = pr_array_append(analysis->tests, analysis->test_count, sizeof(Test));
            analysis->tests[analysis->test_count++].name = attempt->test;
        }
    }
    pr_dict_destroy(names);
}

static int compare_attempts(const void *left, const void *right, void *context)
{
    const Attempt *a = *(Attempt *const *)left;
    const Attempt *b = *(Attempt *const *)right;
    const Job *job_a = job_of_attempt(context, a);
    const Job *job_b = job_of_attempt(context, b);
    if (job_a->suite_number != job_b->suite_number) {
        return COMPARE(job_a->suite_number, job_b->suite_number);
    }
    if (a->test_number != b->test_number) {
        return COMPARE(a->test_number, b->test_number);
    }
    return job_a != job_b ? job_compare_age(job_a, job_b) : COMPARE(a, b);
}

static void cut_series(Analysis *analysis)
{
    Series *series = NULL;
    for (size_t i = 0; i < analysis->history->attempt_count; i++) {
        size_t suite = job_of_attempt(analysis, analysis->order[i])->suite_number;
        size_t test = analysis->order[i]->test_number;
        if (series == NULL || series->suite != suite || series->test != test) {
            analysis->series =
                pr_array_append(analysis->series, analysis->series_count, sizeof *series);
            series = &analysis->series[analysis->series_count++];
            *series = (Series){.suite = suite, .test = test, .attempts = &analysis->order[i]};
        }
        series->count++;
    }
    for (size_t i = analysis->series_count; i-- > 0;) {
        Suite *suite = &analysis->suites[analysis->series[i].suite];
        suite->series = &analysis->series[i];
        suite->series_count++;
    }
}

/* Retries stop at a pass. A name that goes on after one is shared, as by a test's parameters. Looks
 * at the attempts of one job, which start at `first`. */
static bool goes_on_after_a_pass(const Series *series, size_t first)
{
    Attempt *const *attempts = series->attempts;
    for (size_t i = first + 1; i < series->count && attempts[i]->job == attempts[first]->job; i++) {
        if (attempts[i - 1]->outcome == OUTCOME_PASSED) {
            return true;
        }
    }
    return false;
}

/* A name that merely repeats, as JUnit's do, is no retry: the attempt before must have failed. */
static void mark_retries(const Analysis *analysis, const Series *series, bool guesses)
{
    bool is_shared = false;
    for (size_t i = 0; i < series->count; i++) {
        Attempt *attempt = series->attempts[i];
        Attempt *next = i + 1 < series->count ? series->attempts[i + 1] : NULL;
        if (i == 0 || series->attempts[i - 1]->job != attempt->job) {
            is_shared =
                job_of_attempt(analysis, attempt)->is_report && goes_on_after_a_pass(series, i);
        }
        bool may_be_retried =
            attempt->retry == RETRY_UNSAID ? !is_shared : attempt->retry == RETRY_FOLLOWS;
        if (may_be_retried && attempt_went_wrong(attempt) && next != NULL &&
            next->job == attempt->job && next->outcome != OUTCOME_SKIPPED) {
            attempt->was_retried = true;
            next->is_retry = true;
        } else if (guesses && attempt->outcome == OUTCOME_PASSED) {
            attempt->was_retried = fmod(attempt->elapsed, attempt->estimate) == 0;
        }
    }
}

void series_gather(Analysis *analysis)
{
    History *history = analysis->history;
    number_suites(analysis);
    number_tests(analysis);
    analysis->order = pr_allocate(history->attempt_count + 1, sizeof(Attempt *));
    for (size_t i = 0; i < history->attempt_count; i++) {
        analysis->order[i] = &history->attempts[i];
    }
    qsort_r(analysis->order, history->attempt_count, sizeof(Attempt *), compare_attempts, analysis);
    cut_series(analysis);
    bool guesses = pr_option_flag(history->source, "guess_retries");
    for (size_t i = 0; i < analysis->series_count; i++) {
        mark_retries(analysis, &analysis->series[i], guesses);
    }
}
