#include "ghbalance/read/pytest_summary.h"

/* The sum of the counts, in "1 failed, 38 passed", that have one of these words. */
static int64_t count_of(PrText counts, const char *words)
{
    int64_t sum = 0;
    while (counts.size > 0) {
        PrText word = pr_text_trim(pr_text_cut(&counts, ','));
        int64_t count = 0;
        if (pr_parse_integer(pr_text_cut(&word, ' '), &count) && pr_word_is_among(word, words)) {
            sum += count;
        }
    }
    return sum;
}

void pytest_take_summary(const PytestSession *session, Results *results, PrText counts,
                         PrText elapsed)
{
    int64_t failed = count_of(counts, "failed error errors") - (int64_t)session->named_twice;
    int64_t passed = count_of(counts, "passed xpassed");
    int64_t runs = failed + passed;
    double seconds = 0;
    parse_seconds(elapsed, &seconds);
    for (size_t i = session->first; i < results->count; i++) {
        const Attempt *attempt = &results->attempts[i];
        runs--;
        failed -= attempt_went_wrong(attempt);
        seconds -= isnan(attempt->elapsed) ? 0 : attempt->elapsed;
    }
    if (runs > 0 || failed > 0) {
        Attempt *rest = results_add(results, pr_text_of("pytest"));
        rest->level = LEVEL_UNNAMED;
        rest->unnamed = (Unnamed){runs > 0 ? (size_t)runs : 0, failed > 0 ? (size_t)failed : 0};
        rest->outcome = failed > 0 ? OUTCOME_FAILED : OUTCOME_PASSED;
        rest->elapsed = runs > 0 && !session->lists_all ? tidy_seconds(fmax(seconds, 0)) : 0;
    }
}
