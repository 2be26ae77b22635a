#include "base/buffer.h"
#include "input/json.h"

#include "tests/support/unit.h"

static PrJson *parse(const char *text)
{
    PrError error;
    PrJson *root = json_parse(pr_text_of(text), "a.json", &error);
    if (root == NULL) {
        fail_msg("%s", error.message);
    }
    return root;
}

static void assert_refused(PrText text, const char *start)
{
    PrError error;
    assert_null(json_parse(text, "a.json", &error));
    if (!pr_text_starts(pr_text_of(error.message), start)) {
        fail_msg("'%s' does not start with '%s'", error.message, start);
    }
}

TEST(getters_check_the_kind_and_accept_null)
{
    PrJson *root =
        parse("\xEF\xBB\xBF{\"a\": {\"b\": [1, null, \"x\"]}, \"A\": true, \"s\": \"7\"}");
    const PrJson *item = json_first(json_member(root, "a"), "b");
    assert_int_equal(root->count, 3);
    assert_int_equal(item->integer, 1);
    assert_int_equal(item->next->kind, PR_JSON_NULL);
    assert_string_equal(item->next->next->text, "x");
    assert_null(item->next->next->next);
    assert_true(json_flag(root, "A", false));
    assert_false(json_flag(root, "a", false));
    assert_true(isnan(json_number(root, "s")));
    assert_null(json_text(root, "A"));
    assert_null(json_text(json_member(root, "absent"), "b"));
    assert_true(json_integer(item, "b") == PR_NULL_INT);
    json_release(root);
}

TEST(numbers_survive)
{
    PrJson *root = parse("{\"ns\": 1767225600123456789, \"nan\": NaN, \"low\": -Infinity,"
                         "\"s\": \"NaN\", \"e\": 2e3, \"half\": 0.5, \"big\": 18446744073709551616,"
                         "\"twice\": 1, \"twice\": 2}");
    assert_true(json_integer(root, "ns") == INT64_C(1767225600123456789));
    assert_int_equal(json_member(root, "nan")->kind, PR_JSON_NUMBER);
    assert_true(isnan(json_number(root, "nan")));
    assert_true(json_number(root, "low") == -INFINITY);
    assert_string_equal(json_text(root, "s"), "NaN");
    assert_int_equal(json_integer(root, "e"), 2000);
    assert_true(json_integer(root, "half") == PR_NULL_INT);
    assert_true(json_integer(root, "big") == PR_NULL_INT);
    assert_true(json_number(root, "big") == 0x1p64);
    assert_int_equal(json_integer(root, "twice"), 2);
    json_release(root);
}

TEST(what_printf_writes_and_comments_between_values_are_taken)
{
    PrJson *root = parse("# made up\n// too\n{\"a\": -nan, \"b\": inf, \"c\": -NaN} # end");
    assert_int_equal(json_member(root, "a")->kind, PR_JSON_NUMBER);
    assert_true(isnan(json_number(root, "a")) && isnan(json_number(root, "c")));
    assert_true(json_number(root, "b") == INFINITY);
    json_release(root);

    PrJsonFault fault;
    assert_null(json_next_or_why(&(PrJsonCursor){pr_text_of("#\n[1,\nx]"), "a.json", 1}, &fault));
    assert_int_equal(fault.line, 3);
    assert_string_equal(fault.cause.message, "expected a JSON value, found 'x'");
}

TEST(awkward_escapes_lose_nothing_else)
{
    PrJson *root = parse("\"a\\u0000b\\ud83dc\\udc00\\ud83d\\ude00\\\\u0000\\\"\"");
    assert_string_equal(root->text, "a\uFFFDb\uFFFDc\uFFFD\U0001F600\\u0000\"");
    json_release(root);
}

TEST(faults_name_the_line_and_cause)
{
    const char *const cases[][2] = {
        {"", "a.json:1: expected a JSON value"},
        {"{}\n{}", "a.json:2: more text follows"},
        {"[1,\n2,\n]", "a.json:3: a comma, colon or bracket is out of place"},
        {"[1,\n2 3]", "a.json:2: a comma, colon or closing bracket is missing"},
        {"{\"a\":\n[1,", "a.json:2: the JSON ends too early"},
        {"[\"ab\n\"]", "a.json:1: a string is not closed"},
        {"\"\\u12g4\"", "a.json:1: a string has a malformed escape"},
        {"\n[0x1]", "a.json:2: expected a JSON value, found '0x1'"},
        {"[1e]", "a.json:1: expected a JSON value"},
        {"{1: 2}", "a.json:1: a comma"},
        {"[1}", "a.json:1: a comma"},
        {"]", "a.json:1: expected a JSON value"},
    };
    for (size_t i = 0; i < PR_COUNT(cases); i++) {
        assert_refused(pr_text_of(cases[i][0]), cases[i][1]);
    }
    assert_refused((PrText){"\"a\0b\"", 5}, "a.json:1: a string is not closed");
}

TEST(depth_is_limited)
{
    char text[2 * PR_JSON_MAX_DEPTH + 3] = {0};
    memset(text, '[', PR_JSON_MAX_DEPTH + 1);
    memset(text + PR_JSON_MAX_DEPTH + 1, ']', PR_JSON_MAX_DEPTH);
    json_release(parse(text + 1));
    assert_refused(pr_text_of(text), "a.json:1: JSON is nested deeper than the limit of 200");
}

TEST(a_stream_goes_on_after_a_cut_line)
{
    PrError error;
    PrBuffer seen = {0};
    PrJsonCursor cursor = {
        pr_text_of("{\"n\":1}{\"n\":\n2}\r\n\n{\"n\":\n{\"n\":3}\n{\"n\":4}\n{\"n"), NULL, 1};
    while (json_has_next(&cursor)) {
        buffer_format(&seen, "%d=", (int)cursor.line);
        PrJson *value = json_next(&cursor, &error);
        buffer_format(&seen, "%s ", value != NULL ? value->child->text : "bad");
        json_release(value);
    }
    assert_string_equal(seen.data, "1=1 1=2 4=bad 5=3 6=4 7=bad ");
    buffer_release(&seen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(getters_check_the_kind_and_accept_null),
        cmocka_unit_test(numbers_survive),
        cmocka_unit_test(what_printf_writes_and_comments_between_values_are_taken),
        cmocka_unit_test(awkward_escapes_lose_nothing_else),
        cmocka_unit_test(faults_name_the_line_and_cause),
        cmocka_unit_test(depth_is_limited),
        cmocka_unit_test(a_stream_goes_on_after_a_cut_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
