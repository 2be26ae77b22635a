/* Paths, folders and globs, inside a scratch folder. */
#include "base/buffer.h"
#include "base/memory.h"
#include "input/folder.h"
#include "input/input.h"
#include "input/paths.h"

#include "tests/support/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[] = "/tmp/perfreport-paths-XXXXXX";

static int make_tree(void **state)
{
    (void)state;
    const char *const folders[] = {"logs", "logs/old", "logs/.git", "run[1]", "odd"};
    const char *const files[] = {"logs/gpu10.csv", "logs/gpu2.csv", "logs/.hidden", "logs/.git/x",
                                 "logs/old/a.csv", "logs/note.txt", "run[1]/b.csv", "odd/\xE9.csv"};
    bool ok = mkdtemp(root) != NULL && chdir(root) == 0;
    for (size_t i = 0; ok && i < PR_COUNT(folders); i++) {
        ok = mkdir(folders[i], S_IRWXU) == 0;
    }
    for (size_t i = 0; ok && i < PR_COUNT(files); i++) {
        ok = mknod(files[i], S_IFREG | S_IRUSR, 0) == 0;
    }
    ok = ok && symlink("..", "logs/old/loop") == 0 && symlink("gone", "logs/dangling") == 0 &&
         symlink("gpu10.csv", "logs/a-latest") == 0 && symlink("../run[1]", "odd/linked") == 0 &&
         mkfifo("logs/pipe", S_IRUSR) == 0;
    return ok ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static int remove_tree(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void assert_expands(const char *pattern, const char *expected, size_t passed_over)
{
    PathList list = {0};
    PrError error;
    assert_true(paths_expand(pattern, &list, &error));
    PrBuffer joined = {0};
    for (size_t i = 0; i < list.count; i++) {
        buffer_format(&joined, "%s%s", i > 0 ? " " : "", list.files[i].path);
    }
    assert_string_equal(buffer_text(&joined).data, expected);
    assert_int_equal(list.passed_over_count, passed_over);
    buffer_release(&joined);
    paths_release(&list);
}

TEST(folders_give_each_file_once_in_natural_order)
{
    assert_expands("logs", "logs/.hidden logs/gpu2.csv logs/gpu10.csv logs/note.txt logs/old/a.csv",
                   5);
    assert_expands("odd/", "odd/linked/b.csv odd/\xE9.csv", 0);
}

TEST(numbers_that_start_alike_are_compared_whole)
{
    const char *const paths[] = {"7/gpu1",   "7/gpu1a",  "7/gpu019", "7/gpu19",
                                 "7/gpu100", "7/gpu109", "7/gpu1002"};
    for (size_t i = 1; i < PR_COUNT(paths); i++) {
        assert_true(path_compare(&paths[i - 1], &paths[i]) < 0);
        assert_true(path_compare(&paths[i], &paths[i - 1]) > 0);
    }
}

TEST(globs_match_as_in_a_shell)
{
    assert_expands("logs/gpu*.csv", "logs/gpu2.csv logs/gpu10.csv", 0);
    assert_expands("logs/{note.txt,old/a.csv}", "logs/note.txt logs/old/a.csv", 0);
    assert_expands("logs/**/*.csv", "logs/gpu2.csv logs/gpu10.csv logs/old/a.csv", 0);
    assert_expands("**/b.csv", "run[1]/b.csv", 0);
    assert_expands("run[1]/*.csv", "run[1]/b.csv", 0);
}

TEST(a_path_is_listed_once_and_a_missing_one_is_named)
{
    PathList list = {0};
    PrError error;
    assert_true(paths_expand("logs/*.csv", &list, &error));
    assert_true(paths_expand("./logs/gpu10.csv", &list, &error));
    assert_int_equal(list.count, 2);
    assert_true(!list.files[0].named && list.files[1].named);
    assert_false(paths_expand("logs/*.json", &list, &error));
    assert_string_equal(error.message, "no file matches logs/*.json");
    assert_false(paths_expand("nowhere", &list, &error));
    assert_non_null(strstr(error.message, "nowhere: No such file"));
    paths_release(&list);
}

TEST(standard_input_can_be_read_twice)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], "piped\n", 6), 6);
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    for (int pass = 0; pass < 2; pass++) {
        PathList list = {0};
        PrBuffer content = {0};
        PrError error;
        assert_true(paths_expand("-", &list, &error));
        assert_string_equal(list.files[0].name, "standard input");
        assert_true(input_read_file(list.files[0].path, PR_READ_TEXT, 6, &content, &error));
        assert_string_equal(content.data, "piped\n");
        assert_false(input_read_file(list.files[0].path, PR_READ_TEXT, 5, &content, &error));
        assert_non_null(strstr(error.message, "standard input"));
        buffer_release(&content);
        paths_release(&list);
    }
}

TEST(a_folder_is_listed_one_level_deep)
{
    PrEntry *entries = NULL;
    size_t count = 0;
    PrError error;
    assert_true(input_api.list_folder("logs", &entries, &count, &error));
    assert_int_equal(count, 5);
    assert_string_equal(entries[1].name, "gpu2.csv");
    assert_string_equal(entries[4].path, "logs/old");
    assert_true(entries[4].is_folder && !entries[1].is_folder);
    free(entries);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folders_give_each_file_once_in_natural_order),
        cmocka_unit_test(numbers_that_start_alike_are_compared_whole),
        cmocka_unit_test(globs_match_as_in_a_shell),
        cmocka_unit_test(a_path_is_listed_once_and_a_missing_one_is_named),
        cmocka_unit_test(standard_input_can_be_read_twice),
        cmocka_unit_test(a_folder_is_listed_one_level_deep),
    };
    return cmocka_run_group_tests(tests, make_tree, remove_tree);
}
