/* The packed columns of the HTML page. The browser tests cover the script that reads them. */
#include "base/buffer.h"
#include "render/html/numbers.h"

#include "tests/support/unit.h"

#define assert_column(precision, expected, ...)                                           \
    assert_json((const double[]){__VA_ARGS__}, PR_COUNT(((const double[]){__VA_ARGS__})), \
                precision, expected)

static void assert_json(const double *values, size_t count, Precision precision,
                        const char *expected)
{
    PrJsonWriter json = {.is_compact = true};
    numbers_put(&json, NULL, values, count, precision);
    assert_string_equal(json.text.data, expected);
    buffer_release(&json.text);
}

TEST(steps_gaps_and_runs_are_tokens)
{
    /* Steps +1, -2 and +16 are tokens 4, 5 and 34, which is 2 + 1 * 32. */
    assert_column(PRECISION_EXACT, "{\"decimals\":1,\"packed\":\"EFAiB\"}", 0.1, -0.1, NAN, 1.5);
    assert_column(PRECISION_EXACT, "{\"decimals\":0,\"packed\":\"EBEA\"}", 1, 2, 3, 4, 5, INFINITY);
}

TEST(what_cannot_be_packed_exactly_is_written_out)
{
    assert_column(PRECISION_EXACT, "[0.30000000000000004,null]", 0.1 + 0.2, NAN);
    assert_column(PRECISION_EXACT, "[4503599627370497]", 4503599627370497.0);
}

TEST(means_keep_what_tells_them_apart)
{
    const struct {
        double values[4];
        const char *start;
    } cases[] = {
        {{300.123456, 310.123456, 420.123456, 350.123456}, "{\"decimals\":1,"},
        {{1e9 + 0.123456, 1e9 + 2.5, 1e9 + 1, 1e9}, "{\"decimals\":3,"},
        {{2000, 71768, 71768.25, 71000}, "{\"decimals\":0,\"rounded\":true,"},
        {{0.0012345678, 0.0013, 0.0011, 50}, "{\"decimals\":5,"},
    };
    for (size_t i = 0; i < PR_COUNT(cases); i++) {
        PrJsonWriter json = {.is_compact = true};
        numbers_put(&json, NULL, cases[i].values, PR_COUNT(cases[i].values), PRECISION_MEAN);
        assert_memory_equal(json.text.data, cases[i].start, strlen(cases[i].start));
        buffer_release(&json.text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_gaps_and_runs_are_tokens),
        cmocka_unit_test(what_cannot_be_packed_exactly_is_written_out),
        cmocka_unit_test(means_keep_what_tells_them_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
