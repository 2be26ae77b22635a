#include "table/unit.h"

#include "tests/support/unit.h"

TEST(figures_take_the_handiest_unit)
{
    static const struct {
        double value;
        const char *unit;
        const char *text;
    } CASES[] = {
        {12500, NULL, "12,500"},
        {-0.12345, NULL, "−0.123"},
        {-0.0, NULL, "0"},
        {1536, "MiB", "1.5 GiB"},
        {2500, "kB", "2.5 MB"},
        {1023, "B", "1,023 B"},
        {0.0042, "s", "4.2 ms"},
        {999.9, "ms", "1 s"},
        {125, "s", "2 min 5 s"},
        {3599.8, "s", "1 h"},
        {187200, "s", "2 d 4 h"},
        {1500, "us", "1.5 ms"},
        {0.875, "ratio", "87.5%"},
        {99.99, "%", "99.99%"},
        {1980, "MHz", "1,980 MHz"},
        {5400, "Wh", "5.4 kWh"},
        {3, "GPUs", "3 GPUs"},
        {1.5e-9, NULL, "1.5e−9"},
        {NAN, "s", "–"},
        {INFINITY, "W", "∞ W"},
        {18683.4, "USD", "$18,683"},
        {-12.5, "$", "−$12.50"},
        {2.5, "EUR/h", "€2.50/h"},
        {40, "GBP", "£40"},
        {0.0042, "USD", "$0.0042"},
        {1200, "CHF", "1,200 CHF"},
        {0, "ratio", "0%"},
        {0.5, "kB", "500 B"},
    };
    for (size_t i = 0; i < PR_COUNT(CASES); i++) {
        assert_string_equal(unit_figure(CASES[i].value, CASES[i].unit), CASES[i].text);
    }
}

TEST(units_know_their_family)
{
    assert_int_equal(unit_meaning("GiB/s").family, UNIT_BYTE_RATE);
    assert_true(unit_meaning("GiB/s").in_base == 1024.0 * 1024 * 1024);
    assert_true(unit_meaning("kWh").in_base == 3.6e6);
    assert_int_equal(unit_meaning("tokens/s").family, UNIT_PLAIN);
    assert_int_equal(unit_meaning(NULL).family, UNIT_PLAIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_take_the_handiest_unit),
        cmocka_unit_test(units_know_their_family),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
