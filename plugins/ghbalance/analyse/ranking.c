/* Ranks tests by how far they ran over their estimates, and gives them short labels. */
#include "ghbalance/analyse/phases.h"

#include <stdlib.h>

/* Positive if `a` is the worse. An attempt without an estimate yields to any that has one. */
static int compare_gaps(const Attempt *a, const Attempt *b)
{
    if (isnan(a->estimate) != isnan(b->estimate)) {
        return isnan(a->estimate) ? -1 : 1;
    }
    return isnan(a->estimate) ? COMPARE(a->elapsed, b->elapsed)
                              : COMPARE(attempt_gap(a), attempt_gap(b));
}

/* Of equal gaps, the newest is kept. */
static void find_worst(Analysis *analysis, const Attempt *attempt)
{
    Test *test = &analysis->tests[attempt->test_number];
    int order = test->worst != NULL ? compare_gaps(attempt, test->worst) : 1;
    if (order > 0 || (order == 0 && job_of_attempt(analysis, attempt)->time >
                                        job_of_attempt(analysis, test->worst)->time)) {
        test->worst = attempt;
    }
    test->passes++;
}

/* Tests lie in order of first sight, which settles ties. */
static int compare_tests(const void *left, const void *right)
{
    const Test *a = *(const Test *const *)left;
    const Test *b = *(const Test *const *)right;
    int order = compare_gaps(b->worst, a->worst);
    return order != 0 ? order : COMPARE(a, b);
}

static const char *with_one_more_folder(const Test *test)
{
    const char *start = test->label > test->name ? test->label - 1 : test->name;
    while (start > test->name && start[-1] != '/' && start[-1] != '\\') {
        start--;
    }
    return start;
}

/* Labels that several tests share get a folder more or, with `in_full`, the whole name. */
static void lengthen_shared_labels(Analysis *analysis, bool in_full)
{
    PrDict *labels = pr_dict_create();
    size_t *uses = pr_allocate(analysis->test_count + 1, sizeof *uses);
    for (size_t i = 0; i < analysis->test_count; i++) {
        uses[pr_dict_add(labels, pr_text_of(analysis->tests[i].label))]++;
    }
    for (size_t i = 0; i < analysis->test_count; i++) {
        Test *test = &analysis->tests[i];
        if (uses[pr_dict_find(labels, pr_text_of(test->label))] > 1) {
            test->label = in_full ? test->name : with_one_more_folder(test);
        }
    }
    free(uses);
    pr_dict_destroy(labels);
}

void ranking_make(Analysis *analysis)
{
    const History *history = analysis->history;
    for (size_t i = 0; i < history->attempt_count; i++) {
        const Attempt *attempt = &history->attempts[i];
        if (attempt_is_sample(attempt) && job_of_attempt(analysis, attempt)->is_reported) {
            find_worst(analysis, attempt);
        }
    }
    analysis->ranking = pr_allocate(analysis->test_count + 1, sizeof(Test *));
    for (size_t i = 0; i < analysis->test_count; i++) {
        Test *test = &analysis->tests[i];
        test->label = test_short_name(test->name);
        if (test->worst != NULL) {
            analysis->ranking[analysis->ranked_count++] = test;
        }
    }
    qsort(analysis->ranking, analysis->ranked_count, sizeof(Test *), compare_tests);
    lengthen_shared_labels(analysis, false);
    lengthen_shared_labels(analysis, true);
}
