#include "base/memory.h"
#include "plugins/ghbalance/analyse/partition.h"

#include "tests/support/unit.h"

#include <stdlib.h>

enum { MOST_ITEMS = 2000, MOST_SHARDS = 64 };

typedef struct Problem {
    int64_t weights[MOST_ITEMS];
    size_t count;
    size_t shard_count;
} Problem;

static int compare_descending(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a < b) - (a > b);
}

static int64_t largest(const int64_t *loads, size_t count)
{
    int64_t result = 0;
    for (size_t i = 0; i < count; i++) {
        result = loads[i] > result ? loads[i] : result;
    }
    return result;
}

/* Also checks that the assignment gives the weight that is claimed for it. */
static int64_t solve(Problem *problem)
{
    size_t shards[MOST_ITEMS];
    int64_t loads[MOST_SHARDS] = {0};
    qsort(problem->weights, problem->count, sizeof(int64_t), compare_descending);
    int64_t heaviest = partition(problem->weights, problem->count, problem->shard_count, shards);
    for (size_t i = 0; i < problem->count; i++) {
        assert_true(shards[i] < problem->shard_count);
        loads[shards[i]] += problem->weights[i];
    }
    assert_int_equal(heaviest, largest(loads, problem->shard_count));
    return heaviest;
}

static int64_t greedy(const Problem *problem)
{
    int64_t loads[MOST_SHARDS] = {0};
    for (size_t i = 0; i < problem->count; i++) {
        size_t lightest = 0;
        for (size_t k = 1; k < problem->shard_count; k++) {
            lightest = loads[k] < loads[lightest] ? k : lightest;
        }
        loads[lightest] += problem->weights[i];
    }
    return largest(loads, problem->shard_count);
}

static int64_t best_of_all(const Problem *problem, size_t item, int64_t *loads)
{
    if (item == problem->count) {
        return largest(loads, problem->shard_count);
    }
    int64_t best = INT64_MAX;
    for (size_t k = 0; k < problem->shard_count && k <= item; k++) {
        loads[k] += problem->weights[item];
        int64_t found = best_of_all(problem, item + 1, loads);
        loads[k] -= problem->weights[item];
        best = found < best ? found : best;
    }
    return best;
}

TEST(small_problems_equal_an_exhaustive_search)
{
    uint64_t seed = 1;
    for (int i = 0; i < 400; i++) {
        Problem problem = {.count = random_below(&seed, 11),
                           .shard_count = 1 + random_below(&seed, 4)};
        size_t range = i % 2 == 0 ? 8 : 400;
        for (size_t k = 0; k < problem.count; k++) {
            problem.weights[k] = (int64_t)random_below(&seed, range);
        }
        int64_t loads[MOST_SHARDS] = {0};
        int64_t found = solve(&problem);
        assert_int_equal(found, best_of_all(&problem, 0, loads));
    }
}

/* Cuts equal shards into pieces, so that the optimum is known. */
static Problem planted(uint64_t *seed, size_t shard_count, size_t pieces, int64_t optimum)
{
    Problem problem = {.shard_count = shard_count};
    for (size_t shard = 0; shard < shard_count; shard++) {
        int64_t left = optimum;
        for (size_t piece = pieces; piece > 1; piece--) {
            int64_t weight = (int64_t)((0.3 + 1.4 * random_real(seed)) * (double)left / piece);
            problem.weights[problem.count++] = weight;
            left -= weight;
        }
        problem.weights[problem.count++] = left;
    }
    return problem;
}

TEST(larger_problems_come_within_a_fifth_of_a_percent)
{
    static const size_t SHAPES[][2] = {{5, 3},  {8, 3},  {12, 3}, {20, 3}, {9, 4},
                                       {30, 4}, {10, 6}, {50, 8}, {4, 400}};
    uint64_t seed = 2;
    for (size_t i = 0; i < 2 * PR_COUNT(SHAPES); i++) {
        int64_t optimum = i % 2 == 0 ? 1500 : 1500000;
        Problem problem = planted(&seed, SHAPES[i / 2][0], SHAPES[i / 2][1], optimum);
        int64_t found = solve(&problem);
        assert_in_range(found, optimum, optimum + optimum / 500);
        assert_true(found <= greedy(&problem));
    }
}

TEST(many_tiny_items_do_not_hide_a_bad_split_of_the_large)
{
    Problem problem = {.weights = {30000, 30000, 20000, 20000, 20000}, 1005, 2};
    for (size_t i = 5; i < problem.count; i++) {
        problem.weights[i] = 1;
    }
    assert_in_range(solve(&problem), 60500, 60500 + 60500 / 500);
    assert_int_equal(greedy(&problem), 70000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_problems_equal_an_exhaustive_search),
        cmocka_unit_test(larger_problems_come_within_a_fifth_of_a_percent),
        cmocka_unit_test(many_tiny_items_do_not_hide_a_bad_split_of_the_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
