/* How often seeded series of known shapes are judged rightly. Noise has a deviation of 1. */
#include "stats/stats.h"

#include "tests/support/unit.h"

#include <stdlib.h>

enum { LENGTH = 100, TRIALS = 200, WEEK = 7, STAIR = 10, MARGIN = 2 };

typedef struct Trial {
    uint64_t seed;
    size_t step;     /* where any step lies */
    double size;     /* from 0 to 1; fixed for a series */
    double previous; /* value */
} Trial;

typedef double (*Shape)(Trial *trial, size_t at);

static double normal(Trial *trial)
{
    double radius = sqrt(-2 * log(1 - random_real(&trial->seed)));
    return radius * cos(2 * M_PI * random_real(&trial->seed));
}

static double independent(Trial *trial, size_t at)
{
    (void)at;
    return normal(trial);
}

static double cauchy(Trial *trial, size_t at)
{
    (void)at;
    return tan(M_PI * (random_real(&trial->seed) - 0.5));
}

static double skewed(Trial *trial, size_t at)
{
    return exp(independent(trial, at));
}

static double correlated(Trial *trial, size_t at)
{
    double correlation = at > 0 ? 0.5 + 0.3 * trial->size : 0;
    return correlation * trial->previous + sqrt(1 - correlation * correlation) * normal(trial);
}

static double weekly(Trial *trial, size_t at)
{
    return normal(trial) + ((at + trial->step) % WEEK < 2 ? 10 * trial->size : 0);
}

static double two_humped(Trial *trial, size_t at)
{
    double value = independent(trial, at);
    return value + (random_real(&trial->seed) < trial->size / 2 ? 8 : 0);
}

static double small_step(Trial *trial, size_t at)
{
    return normal(trial) + 3 * (at >= trial->step);
}

static double staircase(Trial *trial, size_t at)
{
    return small_step(trial, at) + 3 * (at >= trial->step + STAIR);
}

/* 10% of a level whose noise is 2%. */
static double creep(Trial *trial, size_t at)
{
    return normal(trial) + 5.0 * (double)at / LENGTH;
}

static double step_on_a_slope(Trial *trial, size_t at)
{
    return normal(trial) + (2 * trial->size - 1) * (double)at + 10 * (at >= trial->step);
}

typedef enum Sought { ANY_SHIFT, A_CREEP, THE_STEP } Sought;

static bool is_sought(Sought sought, const Trial *trial, const PrShift *shift)
{
    if (sought == THE_STEP) {
        return shift->kind == PR_SHIFT_STEP && shift->index + MARGIN >= trial->step &&
               shift->index <= trial->step + MARGIN;
    }
    return sought == ANY_SHIFT || shift->kind == PR_SHIFT_CREEP;
}

static double rate_of(Shape shape, Sought sought)
{
    Trial trial = {.seed = 1};
    int hits = 0;
    for (int i = 0; i < TRIALS; i++) {
        double values[LENGTH];
        trial.step = STAIR + random_below(&trial.seed, LENGTH - 3 * STAIR);
        trial.size = random_real(&trial.seed);
        for (size_t at = 0; at < LENGTH; at++) {
            values[at] = trial.previous = shape(&trial, at);
        }
        size_t count = 0;
        PrShift *shifts = stats_shifts(values, LENGTH, &count);
        bool is_hit = false;
        for (size_t j = 0; j < count; j++) {
            is_hit |= is_sought(sought, &trial, &shifts[j]);
        }
        hits += is_hit;
        free(shifts);
    }
    return (double)hits / TRIALS;
}

TEST(independent_noise_raises_under_one_alarm_in_a_hundred)
{
    assert_true(rate_of(independent, ANY_SHIFT) < 0.01);
    assert_true(rate_of(cauchy, ANY_SHIFT) < 0.01);
    assert_true(rate_of(skewed, ANY_SHIFT) < 0.01);
}

TEST(patterned_noise_raises_under_three_alarms_in_a_hundred)
{
    assert_true(rate_of(correlated, ANY_SHIFT) < 0.03);
    assert_true(rate_of(weekly, ANY_SHIFT) < 0.03);
    assert_true(rate_of(two_humped, ANY_SHIFT) < 0.03);
}

TEST(staircases_and_creep_are_found)
{
    assert_true(rate_of(staircase, ANY_SHIFT) >= 0.98);
    assert_true(rate_of(creep, A_CREEP) >= 0.98);
}

TEST(steps_are_placed)
{
    assert_true(rate_of(small_step, THE_STEP) >= 0.95);
    assert_true(rate_of(step_on_a_slope, THE_STEP) >= 0.95);
}

TEST(a_shift_knows_how_far_it_was_undone)
{
    const double levels[] = {10, 20, 12, 30};
    double values[PR_COUNT(levels) * STAIR];
    for (size_t i = 0; i < PR_COUNT(values); i++) {
        values[i] = levels[i / STAIR];
    }
    size_t count = 0;
    PrShift *shifts = stats_shifts(values, PR_COUNT(values), &count);
    assert_int_equal(count, 3);
    assert_true(shifts[0].returned_to == 12 && shifts[1].returned_to == 30);
    assert_true(shifts[2].returned_to == 30);
    free(shifts);
}

TEST(noise_sets_steps_and_slopes_aside)
{
    enum { MANY = 5000 };
    static double values[MANY];
    Trial trial = {.seed = 2, .step = MANY / 2, .size = 1};
    for (size_t i = 0; i < MANY; i++) {
        values[i] = step_on_a_slope(&trial, i);
    }
    assert_true(fabs(stats_noise(values, MANY) - 1) < 0.05);
    assert_true(isnan(stats_noise(values, 3)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(independent_noise_raises_under_one_alarm_in_a_hundred),
        cmocka_unit_test(patterned_noise_raises_under_three_alarms_in_a_hundred),
        cmocka_unit_test(staircases_and_creep_are_found),
        cmocka_unit_test(steps_are_placed),
        cmocka_unit_test(a_shift_knows_how_far_it_was_undone),
        cmocka_unit_test(noise_sets_steps_and_slopes_aside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
