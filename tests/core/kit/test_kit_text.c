/* The parts of the kit that need no source. */
#include <perfreport/kit.h>

#include "tests/support/unit.h"

#include <cJSON.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>

TEST(nouns_follow_their_counts)
{
    assert_string_equal(pr_plural(0), "s");
    assert_string_equal(pr_plural(1), "");
    assert_string_equal(pr_counted(1, "query"), "1 query");
    assert_string_equal(pr_counted(0, "query"), "0 queries");
    assert_string_equal(pr_counted(2, "day"), "2 days");
    assert_string_equal(pr_counted(3, "batch"), "3 batches");
    assert_string_equal(pr_counted(2048, "process"), "2,048 processes");
}

TEST(lists_read_as_english)
{
    const char *const items[] = {"a", "b", "c", "d"};
    assert_string_equal(pr_listed(items, 0, 3), "");
    assert_string_equal(pr_listed(items, 1, 3), "a");
    assert_string_equal(pr_listed(items, 2, 3), "a and b");
    assert_string_equal(pr_listed(items, 3, 3), "a, b and c");
    assert_string_equal(pr_listed(items, 4, 2), "a, b and 2 more");
}

TEST(paths_come_apart_as_in_the_c_library)
{
    const char *const paths[] = {"a/b.csv", "/a", "/a/b/.c", "../x y/\xFF.log", "./a"};
    for (size_t i = 0; i < PR_COUNT(paths); i++) {
        char *for_name = strdup(paths[i]);
        char *for_folder = strdup(paths[i]);
        assert_string_equal(pr_path_name(paths[i]), basename(for_name));
        assert_string_equal(pr_path_folder(paths[i]), dirname(for_folder));
        assert_string_equal(pr_path_join(pr_path_folder(paths[i]), pr_path_name(paths[i])),
                            paths[i]);
        free(for_name);
        free(for_folder);
    }
    assert_null(pr_path_folder("a.csv"));
}

TEST(a_stem_lacks_the_compression_and_one_extension)
{
    const char *const cases[][2] = {{"d/a.b.csv", "a.b"}, {"a.csv.gz", "a"}, {"a.tar.xz", "a"},
                                    {"logs.d/", "logs"},  {".env", ".env"},  {"a.b/c", "c"}};
    for (size_t i = 0; i < PR_COUNT(cases); i++) {
        assert_string_equal(pr_path_stem(cases[i][0]), cases[i][1]);
    }
}

static char *write_sample(bool is_compact)
{
    PrJsonWriter writer = {.is_compact = is_compact};
    pr_json_open(&writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_integer(&writer, "n", INT64_MAX);
    pr_json_open(&writer, "none", '[', PR_JSON_LINE_EACH);
    pr_json_close(&writer, ']');
    pr_json_open(&writer, "row", '[', PR_JSON_ONE_LINE);
    pr_json_put_flag(&writer, NULL, true);
    pr_json_put_number(&writer, NULL, NAN);
    pr_json_put_number(&writer, NULL, -INFINITY);
    pr_json_open(&writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_time(&writer, "at", 1000000000 * PR_SECOND);
    pr_json_close(&writer, '}');
    pr_json_close(&writer, ']');
    pr_json_close(&writer, '}');
    return writer.text.data;
}

TEST(json_is_laid_out_as_asked)
{
    char *spaced = write_sample(false);
    char *compact = write_sample(true);
    assert_string_equal(spaced,
                        "{\n  \"n\": 9223372036854775807,\n  \"none\": [],\n  \"row\": [true, "
                        "null, \"-Infinity\", {\"at\": \"2001-09-09T01:46:40Z\"}]\n}");
    cJSON_Minify(spaced);
    assert_string_equal(compact, spaced);
    free(spaced);
    free(compact);
}

TEST(cjson_reads_back_every_number_and_text)
{
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        double number = ldexp(random_real(&seed) - 0.5, (int)random_below(&seed, 2000) - 1000);
        char text[9] = {0};
        for (size_t i = 0; i + 1 < sizeof text; i++) {
            text[i] = (char)(1 + random_below(&seed, 127));
        }
        PrJsonWriter writer = {0};
        pr_json_open(&writer, NULL, '{', PR_JSON_LINE_EACH);
        pr_json_put_number(&writer, text, number);
        pr_json_put_text(&writer, "text", text);
        pr_json_close(&writer, '}');
        cJSON *object = cJSON_Parse(writer.text.data);
        assert_true(cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, text)) == number);
        assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(object, "text")), text);
        cJSON_Delete(object);
        free(writer.text.data);
    }
}

TEST(a_sparkline_has_a_point_for_each_stretch)
{
    const double values[] = {1, 2, 9, NAN, NAN, NAN, 4, NAN, 8};
    double points[PR_COUNT(values)];
    assert_int_equal(pr_sparkline_points(values, 9, PR_SPARK_MEAN, points, 3), 3);
    assert_string_equal(pr_sparkline_cell(points, 3), "4 nan 6");
    assert_int_equal(pr_sparkline_points(values, 9, PR_SPARK_MEDIAN, points, 3), 3);
    assert_true(points[0] == 2 && isnan(points[1]) && points[2] == 6);
    assert_int_equal(pr_sparkline_points(values, 2, PR_SPARK_MEAN, points, 9), 2);
    assert_string_equal(pr_sparkline_cell(points, 2), "1 2");
    assert_null(pr_sparkline_cell(points, 0));
}

TEST(buffers_and_errors)
{
    PrBuffer buffer = {0};
    assert_string_equal(pr_buffer_text(&buffer).data, "");
    pr_append_string(&buffer, "node");
    pr_append_format(&buffer, "%03d", 7);
    assert_ptr_equal(pr_buffer_intern(&buffer), pr_intern_string("node007"));
    assert_null(buffer.data);

    PrError error = {.kind = PR_ERROR_FORBIDDEN};
    errno = ENOENT;
    assert_false(pr_fail_errno(&error, "open", "a.csv"));
    assert_string_equal(error.message, "cannot open a.csv: No such file or directory");
    assert_int_equal(error.kind, PR_ERROR_GENERAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nouns_follow_their_counts),
        cmocka_unit_test(lists_read_as_english),
        cmocka_unit_test(paths_come_apart_as_in_the_c_library),
        cmocka_unit_test(a_stem_lacks_the_compression_and_one_extension),
        cmocka_unit_test(json_is_laid_out_as_asked),
        cmocka_unit_test(cjson_reads_back_every_number_and_text),
        cmocka_unit_test(a_sparkline_has_a_point_for_each_stretch),
        cmocka_unit_test(buffers_and_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
