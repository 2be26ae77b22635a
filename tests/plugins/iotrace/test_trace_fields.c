/* The trace scanner may decline a line, but what it takes it must read as cJSON does. */
#include "base/buffer.h"

#include "tests/support/trace_lines.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum { ROUNDS = 60000, MOST_MEMBERS = 8 };

static const char *const KEYS[] = {
    "name",  "cat",   "ph",      "pid",     "tid",      "ts",        "dur",    "id", "fname",
    "fhash", "hhash", "ret",     "size",    "offset",   "value",     "",       "n",  "names",
    "ts ",   "args",  "dur_sum", "dft_cnt", "hostname", "hostnames", "ret_sum"};

static const char *const VALUES[] = {"0",
                                     "-1",
                                     "1772438400000000",
                                     "18446744073709551615",
                                     "0.25",
                                     "\"X\"",
                                     "\"\"",
                                     "\"7\"",
                                     "\"a b\"",
                                     "\"/p/é/{x},:y\"",
                                     "\"12345678\"",
                                     "\"/a/path/of/more/than/thirty-two/bytes\"",
                                     "1234567890123456789012345678901234",
                                     "\"\xFF!#\""};

/* What the scanner leaves to the parser, valid or not. */
static const char *const ODD_VALUES[] = {"1e3",        "007",         "1.",     "-",
                                         "true",       "null",        "[1]",    "{}",
                                         "\"a\\\"b\"", "\"\\u00e9\"", "\"\t\"", ""};

static const char DAMAGE[] = "{}[]\",:\\ \t\r-.0e";

static void append(PrBuffer *line, const char *text)
{
    pr_append(line, pr_text_of(text));
}

static void append_object(PrBuffer *line, uint64_t *seed, bool is_outer)
{
    append(line, "{");
    size_t count = 1 + random_below(seed, MOST_MEMBERS);
    for (size_t i = 0; i < count; i++) {
        const char *space = random_below(seed, 10) == 0 ? " " : "";
        bool is_arguments = is_outer && random_below(seed, 5) == 0;
        pr_append_format(line, "%s%s\"%s\"%s:%s", i > 0 ? "," : "", space,
                         is_arguments ? "args" : KEYS[random_below(seed, PR_COUNT(KEYS))], space,
                         space);
        if (is_arguments) {
            append_object(line, seed, false);
        } else if (random_below(seed, 40) == 0) {
            append(line, ODD_VALUES[random_below(seed, PR_COUNT(ODD_VALUES))]);
        } else {
            append(line, VALUES[random_below(seed, PR_COUNT(VALUES))]);
        }
    }
    append(line, !is_outer && random_below(seed, 10) == 0 ? ",}" : "}");
}

static size_t count_scanned(bool damages)
{
    uint64_t seed = 7;
    size_t count = 0;
    PrBuffer line = {0};
    Shapes *shapes = shapes_create();
    for (size_t round = 0; round < ROUNDS; round++) {
        line.size = 0;
        append_object(&line, &seed, true);
        append(&line, random_below(&seed, 4) == 0 ? ",\r" : "");
        if (damages) {
            size_t whole_size = line.size;
            scans_like_parser(shapes, &line); /* so that the damaged line meets its former shape */
            line.size = whole_size;
            line.data[random_below(&seed, line.size)] =
                DAMAGE[random_below(&seed, sizeof DAMAGE - 1)];
            line.size -= random_below(&seed, 8) == 0 ? random_below(&seed, line.size) : 0;
        }
        count += scans_like_parser(shapes, &line);
    }
    buffer_release(&line);
    free(shapes);
    return count;
}

TEST(most_whole_lines_are_scanned_and_agree)
{
    assert_true(count_scanned(false) > ROUNDS / 2);
}

TEST(damaged_lines_are_declined_or_agree)
{
    assert_in_range(count_scanned(true), ROUNDS / 10, ROUNDS / 2);
}

/* Each byte of a known line takes each value, so no range of its shape can be too wide. */
TEST(a_known_shape_lets_no_wrong_byte_through)
{
    PrText known = pr_text_of("{\"name\":\"read\",\"ts\":1772,\"dur\":0.05, \"pid\":7,\"args\":"
                              "{\"ret\":-12,\"fname\":\"/a b\",\"n\":10.5,\"size\":\"\"}},\r");
    Shapes *shapes = shapes_create();
    PrBuffer line = {0};
    for (size_t at = 0; at < known.size; at++) {
        for (int byte = 0; byte <= UINT8_MAX; byte++) {
            line.size = 0;
            buffer_append(&line, known);
            assert_true(scans_like_parser(shapes, &line));
            line.size = known.size;
            line.data[at] = (char)(byte == '\n' ? ' ' : byte);
            bool is_taken = scans_like_parser(shapes, &line);
            line.size = known.size;
            assert_int_equal(is_taken, scans_like_parser(NULL, &line));
        }
    }
    buffer_release(&line);
    free(shapes);
}

TEST(lines_of_every_length_agree)
{
    enum { LONGEST_NAME = 600 };
    Shapes *shapes = shapes_create();
    PrBuffer line = {0};
    for (int width = 1; width <= LONGEST_NAME; width++) {
        line.size = 0;
        pr_append_format(&line, "{\"name\":\"%*s\",\"ts\":12}", width, "x");
        assert_true(scans_like_parser(shapes, &line));
    }
    buffer_release(&line);
    free(shapes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_whole_lines_are_scanned_and_agree),
        cmocka_unit_test(damaged_lines_are_declined_or_agree),
        cmocka_unit_test(a_known_shape_lets_no_wrong_byte_through),
        cmocka_unit_test(lines_of_every_length_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
