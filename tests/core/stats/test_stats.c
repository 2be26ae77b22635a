#include "base/memory.h"
#include "stats/stats.h"

#include "tests/support/unit.h"

enum { MOST_VALUES = 300, TRIALS = 2000, LONG_SERIES = 20000 };

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

TEST(quantiles_match_a_full_sort)
{
    uint64_t seed = 1;
    double values[MOST_VALUES];
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t count = 1 + random_below(&seed, MOST_VALUES);
        size_t range = 1 + random_below(&seed, trial % 2 == 0 ? 3 : 1000);
        for (size_t i = 0; i < count; i++) {
            values[i] = (double)random_below(&seed, range);
        }
        double fraction = random_real(&seed);
        double found = stats_quantile(values, count, fraction);
        qsort(values, count, sizeof *values, compare_numbers);
        double position = fraction * (double)(count - 1);
        double low = values[(size_t)position];
        double high = values[(size_t)ceil(position)];
        assert_true(fabs(found - (low + (high - low) * fmod(position, 1))) < 1e-9);
    }
}

TEST(quantiles_pass_over_nan_and_keep_infinities)
{
    const double values[] = {NAN, 3, INFINITY, 1, NAN, 2};
    assert_true(stats_quantile(values, PR_COUNT(values), 0) == 1);
    assert_true(stats_quantile(values, PR_COUNT(values), 0.5) == 2.5);
    assert_true(stats_quantile(values, PR_COUNT(values), 1) == INFINITY);
    assert_true(isnan(stats_quantile(values, 1, 0.5)));
}

TEST(a_change_is_placed_among_values_that_are_not_finite)
{
    const double values[] = {5, NAN, 5, 5, INFINITY, 5, 5, 5, 5, NAN, 9, 9, -INFINITY, 9, 9, 9, 9};
    size_t count = 0;
    PrChange *changes = stats_changes(values, PR_COUNT(values), &count);
    assert_int_equal(count, 1);
    assert_int_equal(changes[0].index, 10);
    assert_true(changes[0].before == 5 && changes[0].after == 9 && changes[0].noise == 0);
    free(changes);
}

TEST(values_of_every_magnitude_make_no_change)
{
    uint64_t seed = 2;
    double *values = mem_allocate(LONG_SERIES, sizeof *values);
    for (size_t i = 0; i < LONG_SERIES; i++) {
        values[i] = ldexp(2 * random_real(&seed) - 1, (int)random_below(&seed, 2048) - 1023);
    }
    size_t count = 0;
    free(stats_changes(values, LONG_SERIES, &count));
    assert_int_equal(count, 0);
    free(values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_match_a_full_sort),
        cmocka_unit_test(quantiles_pass_over_nan_and_keep_infinities),
        cmocka_unit_test(a_change_is_placed_among_values_that_are_not_finite),
        cmocka_unit_test(values_of_every_magnitude_make_no_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
