/* The parts of the kit that work on a source: lines in, and rows out. */
#include "host/source.h"
#include <perfreport/kit.h>

#include "tests/support/unit.h"

#include <sys/mman.h>
#include <unistd.h>

static const PrColumn COLUMNS[] = {{.name = "word", .type = PR_TEXT},
                                   {.name = "count", .type = PR_INT},
                                   {.name = "share", .type = PR_REAL},
                                   {.name = "time", .type = PR_TIME}};
static const PrTableSpec TABLES[] = {
    {.name = "words", .columns = COLUMNS, .column_count = PR_COUNT(COLUMNS)}, {0}};

/* "WORD NUMBER". The columns are put out of order, and the time only for the word "noon". */
static const char *take_line(PrSource *source, PrText line, void *row)
{
    PrText word = pr_text_cut(&line, ' ');
    double number = 0;
    if (!pr_parse_number(line, &number)) {
        return "no number";
    }
    pr_row_number(row, "share", number);
    pr_row_number(row, "count", number);
    pr_row_text(row, "word", pr_keep_format(source, "<%s>", pr_keep(source, word)));
    if (pr_text_is(word, "noon")) {
        pr_row_time(row, "time", 12 * PR_HOUR);
    }
    assert_true(pr_row_end(row));
    return NULL;
}

static bool read_words(const PrHost *host, PrSource *source, PrError *error)
{
    (void)host;
    return pr_each_line(source, take_line, pr_row_open(source, &TABLES[0]), error);
}

static bool hold_table(void *context, const char *name, const Schema *schema, Sink *sink,
                       PrError *error)
{
    (void)name;
    (void)error;
    Table **held = context;
    *held = table_create(schema);
    *sink = table_sink(*held);
    return true;
}

static Table *read_text(const char *text, SourceRecord *record)
{
    int file = memfd_create("words", 0);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    const char *path = pr_intern_format("/proc/self/fd/%d", file);
    PrPlugin descriptor = {PR_PLUGIN_HEAD, .name = "words", .tables = TABLES, .read = read_words};
    Table *table = NULL;
    SourceSetup setup = {.plugin =
                             &(Plugin){.name = "words", .descriptor = &descriptor, .is_here = true},
                         .options = &(Options){0},
                         .paths = &path,
                         .path_count = 1,
                         .settings = {.source_name = "words"},
                         .listener = {&table, .open = hold_table}};
    PrError error;
    record_init(record, "words", "words");
    assert_true(source_read(&setup, record, &error));
    close(file);
    return table;
}

TEST(rows_are_filled_by_name_and_start_null)
{
    SourceRecord record;
    Table *table = read_text("noon 2.5\nvast 1e30\nnone nan\n", &record);
    PrValue *const *cells = table->columns;
    assert_int_equal(table->rows, 3);
    assert_string_equal(cells[0][0].text, "<noon>");
    assert_true(cells[1][0].integer == 3 && cells[2][0].real == 2.5);
    assert_true(cells[3][0].integer == INT64_C(43200000000000));
    assert_true(cells[1][1].integer == PR_NULL_INT && cells[2][1].real == 1e30);
    assert_true(cells[3][1].integer == PR_NULL_INT);
    assert_true(cells[1][2].integer == PR_NULL_INT && isnan(cells[2][2].real));
    table_destroy(table);
    record_release(&record);
}

TEST(refused_and_unfinished_lines_are_counted_and_blank_ones_are_not)
{
    SourceRecord record;
    Table *table = read_text("a 1\r\n \nb many\nc 3\nd 4", &record);
    assert_int_equal(table->rows, 2);
    assert_int_equal(record.health.skipped_rows, 2);
    assert_int_equal(record.health.remarks[0].line, 3);
    assert_string_equal(record.health.remarks[0].message, "no number");
    assert_int_equal(record.health.remarks[1].line, 5);
    table_destroy(table);
    record_release(&record);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_filled_by_name_and_start_null),
        cmocka_unit_test(refused_and_unfinished_lines_are_counted_and_blank_ones_are_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
