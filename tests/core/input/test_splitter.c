#include "base/buffer.h"
#include "base/memory.h"
#include "input/splitter.h"

#include "tests/support/splitting.h"
#include "tests/support/unit.h"

enum { ROUNDS = 300, LONGEST_TEXT = 40000 /* several windows */ };

/* Allocated to its exact size, so that the sanitizer sees any read past it. */
static PrText random_text(const char *alphabet, int round, uint64_t *seed)
{
    size_t size = 1 + random_below(seed, round % 30 == 0 ? LONGEST_TEXT : 400);
    char *text = mem_allocate(size, 1);
    for (size_t i = 0; i < size; i++) {
        text[i] = alphabet[random_below(seed, strlen(alphabet))];
    }
    return (PrText){text, size};
}

static const char *const ALPHABETS[] = {"ab1,,;  \t\r\n", "0123456789abcdefghijklmn\xC3\x01,, \n",
                                        ",,,,,,,,,,,,,,,,,,,,,,,,,,,,,,x\n", "\n\n\n \r,"};

TEST(text_without_quotes_splits_as_libcsv_does)
{
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        PrText text =
            random_text(ALPHABETS[random_below(&seed, PR_COUNT(ALPHABETS))], round, &seed);
        char separator = ",,;\t"[random_below(&seed, 4)];
        assert_same_and_release(split(text, separator, PR_CSV_QUOTES_SPAN_LINES, false),
                                split_by_libcsv(text, separator));
        free((void *)text.data);
    }
}

TEST(the_vector_path_equals_its_portable_twin)
{
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        PrText text =
            random_text(ALPHABETS[random_below(&seed, PR_COUNT(ALPHABETS))], round, &seed);
        setenv("PERFREPORT_PORTABLE", "1", 1);
        PrBuffer portable = split(text, ',', PR_CSV_NO_QUOTES, true);
        unsetenv("PERFREPORT_PORTABLE");
        assert_same_and_release(split(text, ',', PR_CSV_NO_QUOTES, true), portable);
        free((void *)text.data);
    }
}

/* Rows as programs write them, which take the tidy path. */
static PrText tidy_text(char separator, uint64_t *seed)
{
    static const char *const CELLS[] = {"7", "12.5", "Not Active", "\xC3\xA9", "x", ""};
    bool is_padded = random_below(seed, 2) == 0;
    size_t width = 1 + random_below(seed, 9);
    PrBuffer rows = {0};
    for (size_t i = 0, cells = width * (1 + random_below(seed, 9)); i < cells; i++) {
        buffer_add(&rows, is_padded && i % width > 0 ? " " : "");
        buffer_add(&rows, CELLS[random_below(seed, PR_COUNT(CELLS) - is_padded)]);
        buffer_add_char(&rows, (char)((i + 1) % width == 0 ? '\n' : separator));
    }
    PrText text = {memcpy(mem_allocate(rows.size, 1), rows.data, rows.size), rows.size};
    buffer_release(&rows);
    return text;
}

TEST(one_stray_byte_anywhere_in_tidy_text_is_seen)
{
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS; round++) {
        char separator = ",;\t"[round % 3];
        PrText text = tidy_text(separator, &seed);
        char *bytes = (char *)text.data;
        for (size_t at = 0; at < text.size; at++) {
            char kept = bytes[at];
            bytes[at] = "  \t\r\n,x"[random_below(&seed, 7)];
            assert_same_and_release(split(text, separator, PR_CSV_QUOTES_SPAN_LINES, false),
                                    split_by_libcsv(text, separator));
            bytes[at] = kept;
        }
        free(bytes);
    }
}

TEST(quoted_cells_may_cross_windows)
{
    static const char *const CELLS[] = {
        "plain", " \"a, b\" ", "\"two\nlines\"", "\"say \"\"x\"\"\"", "", "5\" disk"};
    uint64_t seed = 3;
    PrBuffer text = {0};
    while (text.size < 4 * LONGEST_TEXT) {
        bool has_quotes = text.size / LONGEST_TEXT % 2 == 1;
        buffer_add(&text, CELLS[has_quotes ? random_below(&seed, PR_COUNT(CELLS)) : 0]);
        buffer_add(&text, random_below(&seed, 4) == 0 ? "\r\n" : ",");
    }
    assert_same_and_release(split(buffer_text(&text), ',', PR_CSV_QUOTES_SPAN_LINES, false),
                            split_by_libcsv(buffer_text(&text), ','));
    buffer_release(&text);
}

static void assert_rows(const char *text, char separator, PrCsvQuotes quotes, const char *expected)
{
    PrBuffer shown = split(pr_text_of(text), separator, quotes, true);
    assert_string_equal(buffer_text(&shown).data, expected);
    buffer_release(&shown);
}

TEST(rows_know_their_place)
{
    const char *text = "a, \"b\nc\"\n\r\nd";
    assert_rows(text, ',', PR_CSV_QUOTES_SPAN_LINES, "[a][b\nc]1+8\n[d]4+1 cut\n");
    assert_rows(text, ',', PR_CSV_QUOTES_IN_LINE, "[a][b]1+5 open\n[c\"]2+2\n[d]4+1 cut\n");
    assert_rows(text, ',', PR_CSV_NO_QUOTES, "[a][\"b]1+5\n[c\"]2+2\n[d]4+1 cut\n");
    assert_rows("  a \t b\r\n\n\"c d\"", PR_CSV_BLANKS, PR_CSV_NO_QUOTES,
                "[a][b]1+8\n[\"c][d\"]3+5 cut\n");
}

TEST(separators_are_guessed)
{
    assert_int_equal(splitter_guess_separator(pr_text_of("a,b\n1,2\n")), ',');
    assert_int_equal(splitter_guess_separator(pr_text_of("Runs, all\na;b\n1,5;2\n3;4,25\n")), ';');
    assert_int_equal(splitter_guess_separator(pr_text_of("a\tb\n\"x,y\"\t2\n")), '\t');
    assert_int_equal(splitter_guess_separator(pr_text_of("one column\n1\n")), '\0');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_without_quotes_splits_as_libcsv_does),
        cmocka_unit_test(the_vector_path_equals_its_portable_twin),
        cmocka_unit_test(one_stray_byte_anywhere_in_tidy_text_is_seen),
        cmocka_unit_test(quoted_cells_may_cross_windows),
        cmocka_unit_test(rows_know_their_place),
        cmocka_unit_test(separators_are_guessed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
