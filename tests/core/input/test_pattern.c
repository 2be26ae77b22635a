#include "base/buffer.h"
#include "input/pattern.h"

#include "tests/support/unit.h"

/* Every match of `expression`, each followed by a bar; or the error. */
static void assert_matches(const char *expression, unsigned flags, PrText subject,
                           const char *expected)
{
    PrError error;
    PrBuffer seen = {0};
    PrPattern *pattern = pattern_compile(expression, flags, &error);
    assert_non_null(pattern);
    PrMatcher *matcher = matcher_create(pattern);
    size_t offset = 0;
    PrMatch match;
    while ((match = matcher_find(matcher, subject, &offset, &error)) == PR_MATCH_FOUND) {
        buffer_append(&seen, matcher_group(matcher, pattern_group_count(pattern)));
        buffer_add(&seen, "|");
    }
    buffer_add(&seen, match == PR_MATCH_FAILED ? "failed" : "");
    assert_string_equal(buffer_text(&seen).data, expected);
    buffer_release(&seen);
    matcher_destroy(matcher);
    pattern_destroy(pattern);
}

TEST(flags_and_odd_bytes)
{
    assert_matches("^a(\\d)$", PR_PATTERN_LINES, pr_text_of("a1\r\na2\nba3\na4"), "1|2|4|");
    assert_matches("a", PR_PATTERN_IGNORE_CASE, pr_text_of("aA"), "a|A|");
    assert_matches("a|ab", PR_PATTERN_WHOLE, pr_text_of("ab"), "ab|");
    assert_matches("a", PR_PATTERN_WHOLE, pr_text_of("ab"), "");
    assert_matches("x..(y)", 0, (PrText){"x\xff\0y", 4}, "y|");
    assert_matches("a*", 0, pr_text_of("ba"), "|a||");
    assert_matches("^$", 0, (PrText){0}, "|");
}

TEST(groups_by_name)
{
    PrError error;
    PrPattern *pattern = pattern_compile("(?<word>[a-z]+)(=)(?<digit>\\d)?", 0, &error);
    PrMatcher *matcher = matcher_create(pattern);
    assert_string_equal(pattern_group_name(pattern, 1), "word");
    assert_null(pattern_group_name(pattern, 2));
    assert_int_equal(pattern_group_number(pattern, "digit"), 3);
    assert_true(pattern_group_number(pattern, "other") == PR_NOT_FOUND);
    assert_int_equal(matcher_find(matcher, pr_text_of("a=1"), NULL, &error), PR_MATCH_FOUND);
    assert_int_equal(matcher_find(matcher, pr_text_of(" ab="), NULL, &error), PR_MATCH_FOUND);
    assert_true(pr_text_is(matcher_group(matcher, 1), "ab"));
    assert_null(matcher_group(matcher, 3).data);
    assert_null(matcher_group(matcher, PR_NOT_FOUND).data);
    matcher_destroy(matcher);
    pattern_destroy(pattern);
}

TEST(a_bad_pattern_is_explained)
{
    PrError error;
    assert_null(pattern_compile("ab(c", 0, &error));
    assert_string_equal(error.message,
                        "missing closing parenthesis at character 4 of the pattern 'ab(c'");
}

TEST(a_long_line_matches_and_a_runaway_fails)
{
    static char line[200000];
    memset(line, 'a', sizeof line);
    assert_matches("^(a|b)+$", 0, (PrText){line, sizeof line}, "a|");
    line[60] = '!';
    assert_matches("^(a|aa)+$", 0, (PrText){line, 61}, "failed");
}

static const char *all_matches(const char *expression, PrText subject, PrBuffer *places)
{
    PrError error;
    PrPattern *pattern = pattern_compile(expression, PR_PATTERN_LINES, &error);
    assert_non_null(pattern);
    PrMatcher *matcher = matcher_create(pattern);
    buffer_clear(places);
    for (size_t offset = 0; matcher_find(matcher, subject, &offset, &error) == PR_MATCH_FOUND;) {
        buffer_format(places, "%td-%zu ", matcher_group(matcher, 0).data - subject.data, offset);
    }
    matcher_destroy(matcher);
    pattern_destroy(pattern);
    return buffer_text(places).data;
}

/* In a group, a pattern has no literal opening, so PCRE2 alone searches for it. */
TEST(leaping_to_a_literal_opening_loses_no_match)
{
    static const char *const EXPRESSIONS[] = {
        "abc",     "abc?",  "ab*c",        "abc{0}",     "ab\\[c",  "a\\[b*", "abc|cb", "ab[(]|c",
        "ab\\E*c", "ab\\w", "ab(?#c)*\\[", "ab(?<=aab)", "ab(?i)C", "abc$",   "ba\\Kc"};
    static char text[20000];
    PrBuffer grouped = {0};
    PrBuffer leaping = {0};
    PrBuffer plain = {0};
    uint64_t seed = 7;
    for (int round = 0; round < 100; round++) {
        memset(text, "ab. "[round % 4], sizeof text);
        for (int burst = 0; burst < 12; burst++) {
            size_t at = burst < 2 ? (size_t)burst * (sizeof text - 8)
                                  : random_below(&seed, sizeof text - 8);
            for (size_t i = 0; i < 8; i++) {
                text[at + i] = "aabbc[\n"[random_below(&seed, 7)];
            }
        }
        for (size_t i = 0; i < PR_COUNT(EXPRESSIONS); i++) {
            buffer_clear(&grouped);
            buffer_format(&grouped, "(?:%s)", EXPRESSIONS[i]);
            PrText subject = {text, sizeof text};
            assert_string_equal(all_matches(EXPRESSIONS[i], subject, &leaping),
                                all_matches(grouped.data, subject, &plain));
        }
    }
    buffer_release(&grouped);
    buffer_release(&leaping);
    buffer_release(&plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_and_odd_bytes),
        cmocka_unit_test(groups_by_name),
        cmocka_unit_test(leaping_to_a_literal_opening_loses_no_match),
        cmocka_unit_test(a_bad_pattern_is_explained),
        cmocka_unit_test(a_long_line_matches_and_a_runaway_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
