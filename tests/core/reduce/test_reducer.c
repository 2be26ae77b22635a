/* Reduction keeps totals and extremes, in bounded memory, whatever the order of the rows. */
#include "reduce/cloud.h"
#include "reduce/distribution.h"
#include "reduce/reducer.h"
#include "stats/density.h"
#include "tests/support/unit.h"

enum { CAPACITY = 64 };

static Tally total_of(const Reducer *reducer)
{
    Tally total = EMPTY_TALLY;
    for (size_t i = 0; i < reducer->count; i++) {
        assert_true(i == 0 || reducer->xs[i - 1] < reducer->xs[i]);
        tally_merge(&total, &reducer->tallies[i]);
    }
    return total;
}

TEST(short_series_stay_exact_and_are_sorted)
{
    Grid grid = {.capacity = CAPACITY};
    Reducer reducer = {&grid, 1, .merges = true};
    const double rows[][2] = {{3, 30}, {1, 10}, {2, 20}, {1, 12}};
    for (size_t i = 0; i < PR_COUNT(rows); i++) {
        tally_add(reducer_tallies(&reducer, rows[i][0], i), rows[i][1]);
    }
    reducer_finish(&reducer, 0);
    assert_true(reducer.width == 0);
    assert_int_equal(reducer.count, 3);
    assert_true(reducer.xs[0] == 1 && tally_mean(&reducer.tallies[0]) == 11);
    assert_int_equal(reducer.notes[2], 0);
    reducer_release(&reducer);
}

TEST(a_spike_survives_in_any_order)
{
    enum { ROWS = 100003, SPIKE_AT = 77777 };
    /* Each stride visits every row once, since ROWS is prime. */
    const size_t strides[] = {1, ROWS - 1, 7919};
    for (size_t s = 0; s < PR_COUNT(strides); s++) {
        Grid grid = {.capacity = CAPACITY};
        Reducer reducer = {&grid, 1, .merges = true};
        for (size_t i = 0; i < ROWS; i++) {
            size_t x = i * strides[s] % ROWS;
            tally_add(reducer_tallies(&reducer, (double)x, 0), x == SPIKE_AT ? 1000 : 1);
            assert_true(reducer.allocated <= CAPACITY);
        }
        reducer_finish(&reducer, 0);
        Tally total = total_of(&reducer);
        assert_true(total.count == ROWS && total.sum == ROWS + 999 && total.max == 1000);
        assert_in_range(reducer.count, CAPACITY / 4, CAPACITY);
        for (size_t i = 0; i < reducer.count; i++) {
            double start = reducer.xs[i] - grid.step / 2;
            bool holds_spike = start <= SPIKE_AT && SPIKE_AT < start + reducer.width;
            assert_int_equal(reducer.tallies[i].max == 1000, holds_spike);
        }
        reducer_release(&reducer);
    }
}

TEST(bins_of_regular_rows_hold_equally_many)
{
    Grid grid = {.capacity = CAPACITY};
    Reducer reducer = {&grid, 1, .merges = true};
    for (int hour = 0; hour < 1024; hour++) {
        tally_add(reducer_tallies(&reducer, 1.7e9 + hour * 3600.0, 0), 1);
    }
    reducer_finish(&reducer, 0);
    assert_true(reducer.xs[0] == 1.7e9);
    for (size_t i = 0; i < reducer.count; i++) {
        assert_true(reducer.tallies[i].count == reducer.width / 3600);
    }
    reducer_release(&reducer);
}

TEST(far_apart_values_fit)
{
    Grid grid = {.capacity = CAPACITY};
    Reducer reducer = {&grid, 1, .merges = true};
    for (int i = 0; i < 200; i++) {
        tally_add(reducer_tallies(&reducer, i * 1e-9, 0), 1);
    }
    tally_add(reducer_tallies(&reducer, 1e299, 0), 1);
    tally_add(reducer_tallies(&reducer, -1e299, 0), 1);
    reducer_finish(&reducer, 0);
    assert_true(total_of(&reducer).count == 202);
    reducer_release(&reducer);
}

TEST(thinning_keeps_a_lone_point)
{
    Cloud cloud = {0};
    for (int i = 0; i < CLOUD_MOST_SPECKS; i++) {
        cloud_add(&cloud, i == 9000 ? (Speck){500, 500, 1} : (Speck){i % 128, i * 0.008, 0});
    }
    cloud_thin(&cloud, false, false);
    assert_true(cloud.count <= CLOUD_MOST_SPECKS / 2);
    size_t lone = 0;
    for (size_t i = 0; i < cloud.count; i++) {
        lone += cloud.specks[i].note;
    }
    assert_int_equal(lone, 1);
    free(cloud.specks);
}

/* The figures are those of numpy.histogram and matplotlib.cbook.boxplot_stats. */
TEST(distributions_match_the_usual_definitions)
{
    double items[] = {7, 1, 2, 3, 4, 5, 6, 8, 9, 41};
    Values values = {items, .count = PR_COUNT(items)};
    PrArena arena = {0};
    Series series = {0};
    Strand strand = {.collection = &(Collection){.spec = &(ChartSpec){.measure_count = 1}},
                     .track = &(Track){.values = &values, .value_list_count = 1},
                     .bins = bins_choose((Tally){1, 41, 86, 10}, 8, true, false)};
    series_make_histogram(&series, &strand, &arena);
    const double counts[] = {5, 4, 0, 0, 0, 0, 0, 1};
    assert_int_equal(series.count, PR_COUNT(counts));
    for (size_t i = 0; i < series.count; i++) {
        assert_true(series.points[i].y == counts[i]);
    }
    series_make_boxes(&series, &strand, &arena);
    const Box *box = series.boxes;
    assert_true(box->low == 1 && box->q1 == 3.25 && box->median == 5.5 && box->q3 == 7.75);
    assert_true(box->high == 9 && box->outlier_count == 1 && box->outliers[0] == 41);
    arena_release(&arena);
}

/* The figures are numpy's, for the same formulas. */
TEST(a_density_follows_silverman)
{
    const double values[] = {7, 1, 2, 3, 4, 5, 6, 8, 9, 41};
    double bandwidth = stats_bandwidth(values, PR_COUNT(values));
    assert_float_equal(bandwidth, 1.906997944, 1e-6);
    assert_float_equal(stats_density(values, PR_COUNT(values), bandwidth, 5), 0.098301629, 1e-6);
    assert_float_equal(stats_density(values, PR_COUNT(values), bandwidth, 41), 0.020919911, 1e-6);
}

/* The values 0 to 49,999, each twice, and one that lies far off. */
TEST(every_step_of_a_long_ecdf_is_exact)
{
    enum { COUNT = 100001 };
    Values values = {mem_allocate(COUNT, sizeof(double)), .count = COUNT};
    for (size_t i = 0; i < COUNT; i++) {
        values.items[i] = i == 0 ? 1e9 : (double)(i % 50000);
    }
    PrArena arena = {0};
    Series series = {0};
    series_make_shares(&series, &(Strand){.track = &(Track){.values = &values}}, &arena);
    assert_in_range(series.count, 900, 2000);
    const Point *last = &series.points[series.count - 1];
    for (const Point *point = series.points; point < last; point++) {
        assert_true(point->y == 2 * (point->x + 1) / COUNT);
    }
    assert_true(last[-1].x == 49999 && last->x == 1e9 && last->y == 1);
    free(values.items);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_series_stay_exact_and_are_sorted),
        cmocka_unit_test(a_spike_survives_in_any_order),
        cmocka_unit_test(bins_of_regular_rows_hold_equally_many),
        cmocka_unit_test(far_apart_values_fit),
        cmocka_unit_test(a_density_follows_silverman),
        cmocka_unit_test(every_step_of_a_long_ecdf_is_exact),
        cmocka_unit_test(thinning_keeps_a_lone_point),
        cmocka_unit_test(distributions_match_the_usual_definitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
