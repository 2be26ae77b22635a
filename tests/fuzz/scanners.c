/* The fast scanners, against libcsv, cJSON, the C library and their own plain paths. */
#include "base/buffer.h"
#include "base/memory.h"
#include "host/services.h"
#include "number/scan.h"
#include "targets.h"
#include "time/calendar.h"

#include "tests/support/splitting.h"
#include "tests/support/trace_lines.h"
#include "tests/support/unit.h"
#include "time/scan.h"

enum { MOST_CELLS = 8 };

/* Such a row is marked as broken, and what its last cell holds is not defined. */
static bool ends_in_open_quote(PrText input, char separator)
{
    PrBuffer shown = split(input, separator, PR_CSV_QUOTES_SPAN_LINES, true);
    bool is_open = pr_text_ends(buffer_text(&shown), " open\n") ||
                   pr_text_ends(buffer_text(&shown), " open cut\n");
    buffer_release(&shown);
    return is_open;
}

/* Whether a row of several lines is there to be taken apart, as we do and libcsv does not. */
static bool may_have_stray_quotes(PrText input, char separator)
{
    PrBuffer shown = split(input, separator, PR_CSV_QUOTES_IN_LINE, true);
    bool spans_lines = memmem(buffer_text(&shown).data, shown.size, " open\n", 6) != NULL;
    buffer_release(&shown);
    size_t separated_lines = 0;
    while (input.size > 0) {
        PrText line = pr_text_cut(&input, '\n');
        separated_lines += memchr(line.data, separator, line.size) != NULL;
    }
    return spans_lines && separated_lines > 2;
}

void fuzz_csv(PrText input)
{
    for (const char *separator = ",;\t"; input.size > 0 && *separator != '\0'; separator++) {
        if (!ends_in_open_quote(input, *separator) && !may_have_stray_quotes(input, *separator)) {
            assert_same_and_release(split(input, *separator, PR_CSV_QUOTES_SPAN_LINES, false),
                                    split_by_libcsv(input, *separator));
        }
        free(split(input, *separator, PR_CSV_QUOTES_IN_LINE, true).data);
    }
    free(split(input, PR_CSV_BLANKS, PR_CSV_NO_QUOTES, true).data);
}

void fuzz_trace_lines(PrText input)
{
    Shapes *shapes = shapes_create();
    while (input.size > 0) {
        PrBuffer line = {0};
        buffer_append(&line, pr_text_cut(&input, '\n'));
        scans_like_parser(shapes, &line);
        buffer_release(&line);
    }
    free(shapes);
}

static void check_number(PrText text, PrValue from_column)
{
    double number = NAN;
    int64_t integer = 0;
    char *copy = mem_copy(text);
    if (scan_number(text, &number) && !isnan(number)) {
        assert_true(number == strtod(copy, NULL));
    }
    assert_true(isfinite(number) ? from_column.real == number : isnan(from_column.real));
    if (scan_integer(text, &integer)) {
        assert_true(integer == strtoll(copy, NULL, 10));
    }
    scan_local_number(text, ',', &number);
    scan_duration(text, &number);
    free(copy);
}

static void check_time(PrText text, const char *format, const PrZone *zone, PrValue from_column)
{
    PrTime time = PR_NULL_INT;
    scan_date_order(text);
    if (scan_time_as(text, format, zone, &time)) {
        PrBuffer written = {0};
        PrTime again = 0;
        time_append_iso(&written, time, NULL);
        /* In UTC, a time at either end of the range may lie in a year outside it. */
        assert_true(!scan_time(buffer_text(&written), NULL, &again) || again == time);
        buffer_release(&written);
    }
    assert_true(from_column.integer == time);
}

/* The first line is a time format, and the others are cells. */
void fuzz_scalars(PrText input)
{
    PrError error;
    const PrZone *zone = NULL;
    assert_true(zone_find("Europe/Berlin", &zone, &error));
    char *written = mem_copy(pr_text_cut(&input, '\n'));
    const char *format = scan_check_time_format(written, &error) ? written : NULL;
    PrText text = input;
    PrText cells[MOST_CELLS];
    size_t count = 0;
    while (input.size > 0 && count < MOST_CELLS) {
        cells[count++] = pr_text_cut(&input, '\n');
    }
    PrValue numbers[MOST_CELLS];
    PrValue times[MOST_CELLS];
    scan_numbers_within(text, (PrCells){cells, 1, count}, NULL, numbers);
    scan_times((PrCells){cells, 1, count}, format, zone, times);
    for (size_t i = 0; i < count; i++) {
        check_number(cells[i], numbers[i]);
        check_time(cells[i], format, zone, times[i]);
    }
    free(written);
}
