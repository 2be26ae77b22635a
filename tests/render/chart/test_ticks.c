#include "base/buffer.h"
#include "render/chart/ticks.h"
#include "time/calendar.h"

#include "tests/support/unit.h"

/* 2026-03-09 00:00 UTC, a Monday. */
static const double MONDAY = 1773014400;
static const double HOUR = 3600;
static const double DAY = 86400;

static const char *joined(Ticks ticks)
{
    PrBuffer text = {0};
    for (size_t i = 0; i < ticks.count; i++) {
        buffer_format(&text, "%s%s", i > 0 ? " | " : "", ticks.items[i].label);
    }
    return buffer_intern(&text);
}

static const char *linear(double low, double high, const char *unit)
{
    Axis axis = {.unit = unit, .min = NAN, .max = NAN};
    return joined(ticks_linear(&(TickRequest){&axis, NULL, {low, high}, 4, true, false}));
}

static const char *logarithmic(double low, double high, const char *unit)
{
    Axis axis = {.unit = unit, .log = true, .min = NAN, .max = NAN};
    return joined(ticks_log(&(TickRequest){&axis, NULL, {low, high}, 5, true, false}));
}

static const char *times(double first, double length, const char *zone_name)
{
    const PrZone *zone = NULL;
    PrError error;
    assert_true(zone_find(zone_name, &zone, &error));
    Axis axis = {.kind = AXIS_TIME, .min = NAN, .max = NAN};
    return joined(
        ticks_time(&(TickRequest){&axis, zone, {first, first + length}, 4, false, false}));
}

TEST(numbers_are_round_and_share_a_unit)
{
    assert_string_equal(linear(0, 97, "%"), "0% | 25% | 50% | 75% | 100%");
    assert_string_equal(linear(0, 0.58, "ratio"), "0% | 20% | 40% | 60%");
    assert_string_equal(linear(0, 79000, "MiB"), "0 | 20 GiB | 40 GiB | 60 GiB | 80 GiB");
    assert_string_equal(linear(0, 0.3, "s"), "0 | 100 ms | 200 ms | 300 ms");
    assert_string_equal(linear(0, 140, "s"), "0 | 50 s | 100 s | 150 s");
    assert_string_equal(linear(0, 1.4e6, "tokens/s"), "0 | 0.5M | 1.0M | 1.5M");
    assert_string_equal(linear(0, 9.5e5, NULL), "0 | 0.5M | 1.0M");
    assert_string_equal(linear(-1, 101, NULL), "0 | 25 | 50 | 75 | 100");
    assert_string_equal(linear(-0.3, 0.1, NULL), "−0.3 | −0.2 | −0.1 | 0 | 0.1");
    assert_string_equal(linear(1e6, 1e6 + 2, NULL),
                        "1,000,000.0 | 1,000,000.5 | 1,000,001.0 | 1,000,001.5 | 1,000,002.0");
    assert_string_equal(linear(0, 3e20, NULL), "0 | 1e20 | 2e20 | 3e20");
}

TEST(whole_numbers_and_fixed_ends_are_respected)
{
    Axis whole = {.whole = true, .min = NAN, .max = NAN};
    assert_string_equal(joined(ticks_linear(&(TickRequest){&whole, NULL, {0, 2}, 6, true, false})),
                        "0 | 1 | 2");
    Axis fixed = {.min = 3, .max = 47};
    Ticks ticks = ticks_linear(&(TickRequest){&fixed, NULL, {3, 47}, 4, true, false});
    assert_string_equal(joined(ticks), "10 | 20 | 30 | 40");
    assert_true(ticks.range.low == 3 && ticks.range.high == 47);
}

TEST(log_axes_mark_powers)
{
    assert_string_equal(logarithmic(0.002, 70, "s"), "1 ms | 10 ms | 100 ms | 1 s | 10 s | 100 s");
    assert_string_equal(logarithmic(12, 180, NULL), "10 | 20 | 50 | 100 | 200");
    assert_string_equal(logarithmic(1024, 1 << 20, "B"),
                        "1 KiB | 4 KiB | 16 KiB | 64 KiB | 256 KiB | 1 MiB");
}

TEST(times_follow_the_calendar)
{
    assert_string_equal(times(MONDAY + 5, 40, "UTC"), "00:00:10 | 00:00:20 | 00:00:30 | 00:00:40");
    assert_string_equal(times(MONDAY - HOUR, 3 * HOUR, "UTC"), "23:00 | 9 Mar | 01:00 | 02:00");
    assert_string_equal(times(MONDAY, 3 * HOUR, "+05:30"), "06:00 | 07:00 | 08:00");
    assert_string_equal(times(MONDAY - DAY, 25 * DAY, "UTC"), "9 Mar | 16 Mar | 23 Mar | 30 Mar");
    assert_string_equal(times(MONDAY, 360 * DAY, "UTC"), "Apr | Jul | Oct | 2027");
    assert_string_equal(times(MONDAY, 0.3, "UTC"),
                        "00:00:00.000 | 00:00:00.100 | 00:00:00.200 | 00:00:00.300");
}

TEST(hours_stay_round_across_a_clock_change)
{
    /* Berlin's clocks go forward at 02:00 on 29 March 2026. */
    double midnight = MONDAY + 20 * DAY - HOUR;
    assert_string_equal(times(midnight, 23 * HOUR, "Europe/Berlin"),
                        "29 Mar | 06:00 | 12:00 | 18:00 | 30 Mar");
}

TEST(ticks_are_distinct_and_within_the_range)
{
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        double size = pow(10, 40 * random_real(&seed) - 20);
        double low = size * (random_real(&seed) - 0.3) * pow(10, 9 * random_real(&seed));
        Axis axis = {.log = low > 0 && i % 3 == 0, .min = NAN, .max = NAN};
        Range range = {low, axis.log ? low * (1.1 + size) : low + size};
        TickRequest request = {&axis, NULL, range, 2 + random_below(&seed, 11), i % 2 == 0, false};
        Ticks ticks = axis.log ? ticks_log(&request) : ticks_linear(&request);
        assert_true(ticks.count >= 2);
        assert_true(ticks.range.low <= range.low && ticks.range.high >= range.high);
        double slack = 1e-5 * range_size(ticks.range);
        assert_true(ticks.items[0].value >= ticks.range.low - slack);
        assert_true(ticks.items[ticks.count - 1].value <= ticks.range.high + slack);
        for (size_t t = 1; t < ticks.count; t++) {
            assert_true(ticks.items[t].value > ticks.items[t - 1].value);
            assert_string_not_equal(ticks.items[t].label, ticks.items[t - 1].label);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_round_and_share_a_unit),
        cmocka_unit_test(whole_numbers_and_fixed_ends_are_respected),
        cmocka_unit_test(log_axes_mark_powers),
        cmocka_unit_test(times_follow_the_calendar),
        cmocka_unit_test(hours_stay_round_across_a_clock_change),
        cmocka_unit_test(ticks_are_distinct_and_within_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
