#include "base/buffer.h"
#include "base/memory.h"
#include "number/scan.h"

#include "tests/support/unit.h"
#include "time/scan.h"

#include <stdio.h>

enum { ROUNDS = 20000, TEXT_SIZE = 64, COLUMN_ROWS = 300 };

static void assert_same_bits(double a, double b)
{
    assert_int_equal(pr_real(a).integer, pr_real(b).integer);
}

static size_t add_digits(char *text, size_t size, size_t count, uint64_t *seed)
{
    while (count-- > 0) {
        text[size++] = (char)('0' + random_below(seed, 10));
    }
    return size;
}

static void random_number(char *text, size_t most_digits, uint64_t *seed)
{
    size_t size = 0;
    if (random_below(seed, 8) == 0) {
        text[size++] = "+-"[random_below(seed, 2)];
    }
    size = add_digits(text, size, 1 + random_below(seed, most_digits), seed);
    if (random_below(seed, 2) == 0) {
        text[size++] = '.';
        size = add_digits(text, size, random_below(seed, most_digits), seed);
    }
    text[size] = '\0';
    if (random_below(seed, 8) == 0) {
        snprintf(text + size, TEXT_SIZE - size, "e%d", (int)random_below(seed, 80) - 40);
    }
}

TEST(numbers_equal_strtod)
{
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        char text[TEXT_SIZE];
        double number;
        random_number(text, round % 2 == 0 ? 6 : 22, &seed);
        assert_true(scan_number(pr_text_of(text), &number));
        assert_same_bits(number, strtod(text, NULL));
    }
}

TEST(other_text_is_no_number)
{
    static const char *const TEXTS[] = {"",   ".",    "-",   "1e",    "1e+", "e5",    "1.2.3", " 1",
                                        "1 ", "0x10", "1,5", "1e999", "--1", "1e5.0", "nano"};
    for (size_t i = 0; i < PR_COUNT(TEXTS); i++) {
        double number = 7;
        assert_false(scan_number(pr_text_of(TEXTS[i]), &number));
        assert_same_bits(number, 7);
    }
}

/* Each cell is allocated to its exact size, so that the sanitizer sees any read past it. */
static PrText random_cell(const char *suffix, double *expected, uint64_t *seed)
{
    char text[TEXT_SIZE];
    random_number(text, 5, seed);
    if (random_below(seed, 4) == 0) {
        text[random_below(seed, strlen(text))] = "/:.-\xB9N\x1E"[random_below(seed, 7)];
    }
    char *end;
    *expected = strtod(text, &end);
    *expected = *end == '\0' && end != text ? *expected : NAN;
    size_t size = strlen(text);
    size +=
        (size_t)snprintf(text + size, TEXT_SIZE - size, "%s", random_below(seed, 4) ? suffix : "");
    return (PrText){memcpy(mem_allocate(size, 1), text, size), size};
}

TEST(a_column_equals_strtod)
{
    static const char *const SUFFIXES[] = {"", " %", " MiB", " degrees Celsius"};
    uint64_t seed = 2;
    for (size_t round = 0; round < ROUNDS / COLUMN_ROWS; round++) {
        const char *suffix = SUFFIXES[round % PR_COUNT(SUFFIXES)];
        size_t count = 1 + random_below(&seed, COLUMN_ROWS);
        PrText cells[COLUMN_ROWS];
        double expected[COLUMN_ROWS];
        PrValue values[COLUMN_ROWS];
        for (size_t i = 0; i < count; i++) {
            cells[i] = random_cell(suffix, &expected[i], &seed);
        }
        size_t nulls = scan_numbers((PrCells){cells, 1, count}, suffix, values);
        for (size_t i = 0; i < count; i++) {
            assert_same_bits(values[i].real, expected[i]);
            nulls -= isnan(expected[i]) ? 1 : 0;
            free((void *)cells[i].data);
        }
        assert_int_equal(nulls, 0);
    }
}

/* Mostly short and unsigned, so that many groups of four take the vector path. */
static void append_usual_cell(PrBuffer *text, bool is_whole, const char *suffix, uint64_t *seed)
{
    size_t size = random_below(seed, 20) == 0 ? random_below(seed, 11) : 1 + random_below(seed, 8);
    size_t point = is_whole ? size : random_below(seed, 10);
    for (size_t i = 0; i < size; i++) {
        buffer_add_char(text, (char)(i == point ? '.' : '0' + random_below(seed, 10)));
    }
    buffer_add(text, random_below(seed, 30) == 0 ? "" : suffix);
}

TEST(a_column_within_its_text_equals_the_portable_twin)
{
    static const char *const SUFFIXES[] = {"", "", "%", " MiB", " samples", " degrees Celsius"};
    uint64_t seed = 5;
    for (size_t round = 0; round < ROUNDS / 10; round++) {
        const char *suffix = SUFFIXES[round % PR_COUNT(SUFFIXES)];
        size_t count = 1 + random_below(&seed, COLUMN_ROWS);
        size_t starts[COLUMN_ROWS + 1] = {0};
        PrBuffer built = {0};
        for (size_t i = 0; i < count; i++) {
            append_usual_cell(&built, round % 5 == 0, suffix, &seed);
            starts[i + 1] = built.size;
        }
        buffer_add_char(&built, '7');
        /* Of its exact size, so that the sanitizer sees any read past it. */
        char *text = memcpy(mem_allocate(built.size, 1), built.data, built.size);
        text[random_below(&seed, built.size)] = "/:.-\xB9N\x1E "[random_below(&seed, 8)];
        PrText cells[COLUMN_ROWS];
        for (size_t i = 0; i < count; i++) {
            cells[i] = (PrText){text + starts[i], starts[i + 1] - starts[i]};
        }
        cells[random_below(&seed, count)] = pr_text_of("42"); /* lies elsewhere */
        size_t stride = 1 + random_below(&seed, 2);
        PrCells column = {cells, stride, count / stride};
        PrValue values[COLUMN_ROWS];
        PrValue expected[COLUMN_ROWS];
        assert_int_equal(scan_numbers_within((PrText){text, built.size}, column, suffix, values),
                         scan_numbers(column, suffix, expected));
        assert_memory_equal(values, expected, column.count * sizeof(PrValue));
        free(text);
        buffer_release(&built);
    }
}

TEST(a_column_holds_only_finite_numbers)
{
    const PrText cells[] = {pr_text_of("inf"), pr_text_of("nan"), pr_text_of(""),
                            pr_text_of("."),   pr_text_of(" W"),  pr_text_of("[N/A]")};
    PrValue values[PR_COUNT(cells)];
    assert_int_equal(scan_numbers((PrCells){cells, 1, PR_COUNT(cells)}, " W", values),
                     PR_COUNT(cells));
}

TEST(integers_stop_at_their_range)
{
    int64_t integer;
    assert_true(scan_integer(pr_text_of("9223372036854775807"), &integer));
    assert_int_equal(integer, INT64_MAX);
    assert_true(scan_integer(pr_text_of("-0000000000000000000000042"), &integer));
    assert_int_equal(integer, -42);
    static const char *const REFUSED[] = {
        "9223372036854775808", "-9223372036854775808", "18446744073709551617", "1.0", "", "+"};
    for (size_t i = 0; i < PR_COUNT(REFUSED); i++) {
        assert_false(scan_integer(pr_text_of(REFUSED[i]), &integer));
    }
}

TEST(numbers_as_spreadsheets_save_them)
{
    static const struct {
        const char *text;
        char mark;
        double number; /* NaN if it is refused */
    } CASES[] = {
        {"1,234.5", '.', 1234.5},    {"1.234,5", ',', 1234.5},    {"1\u00a0234,5", ',', 1234.5},
        {"1'234'567", '.', 1234567}, {"12,34,567", '.', 1234567}, {"\u22122,5", ',', -2.5},
        {"1,5E+3", ',', 1500},       {"1,5", '.', NAN},           {"1.5", ',', NAN},
        {"0,123", '.', NAN},         {"1234,567", '.', NAN},      {"1,234,", '.', NAN},
    };
    for (size_t i = 0; i < PR_COUNT(CASES); i++) {
        double number = NAN;
        scan_local_number(pr_text_of(CASES[i].text), CASES[i].mark, &number);
        assert_same_bits(number, CASES[i].number);
    }
}

TEST(durations)
{
    static const struct {
        const char *text;
        double seconds; /* NaN if it is refused */
    } CASES[] = {
        {"90", 90},      {"250ms", 0.25},       {"1h30min", 5400},      {"2 days", 172800},
        {"-1.5s", -1.5}, {"1:02:03.5", 3723.5}, {"2-01:00:00", 176400}, {"02:03", NAN},
        {"3M", NAN},     {"1:60:00", NAN},      {"5 parsecs", NAN},     {"inf", NAN},
        {"", NAN},
    };
    for (size_t i = 0; i < PR_COUNT(CASES); i++) {
        double seconds = NAN;
        scan_duration(pr_text_of(CASES[i].text), &seconds);
        assert_same_bits(seconds, CASES[i].seconds);
    }
}

TEST(written_numbers_read_back)
{
    uint64_t seed = 3;
    PrBuffer text = {0};
    for (int round = 0; round < ROUNDS / 4; round++) {
        double number = pr_int((int64_t)random_next(&seed)).real;
        number =
            round % 2 == 0 || isnan(number) ? (double)random_below(&seed, 1000000) / 100 : number;
        buffer_clear(&text);
        number_append_exact(&text, number);
        assert_same_bits(strtod(text.data, NULL), number);
    }
    buffer_clear(&text);
    number_append_exact(&text, -0.05);
    assert_string_equal(text.data, "-0.05");
    buffer_release(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_equal_strtod),
        cmocka_unit_test(other_text_is_no_number),
        cmocka_unit_test(a_column_equals_strtod),
        cmocka_unit_test(a_column_within_its_text_equals_the_portable_twin),
        cmocka_unit_test(a_column_holds_only_finite_numbers),
        cmocka_unit_test(integers_stop_at_their_range),
        cmocka_unit_test(numbers_as_spreadsheets_save_them),
        cmocka_unit_test(durations),
        cmocka_unit_test(written_numbers_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
