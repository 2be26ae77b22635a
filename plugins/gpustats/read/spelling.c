#include "spelling.h"

#include "ascii.h"
#include "cells.h"

#include <inttypes.h>
#include <stdio.h>

/* A number in a time column is since 1970 from here on, and seconds since the start below. */
static const double SMALLEST_EPOCH = 1e8;
/* Except that a spreadsheet's days since 1900 cannot be told from seconds. */
static const double FIRST_SERIAL_DAY = 36526;
static const double LAST_SERIAL_DAY = 73050;

/* The tools give sizes and clocks as whole numbers, so 25.073 MiB has its digits grouped. */
static bool is_whole(const Layout *layout, Field field)
{
    const char *unit = SAMPLE_COLUMNS[field].unit;
    return unit == NULL ||
           (layout->scale[field] <= 1 && is_one_of(pr_text_of(unit), "MiB|MHz|us|B/s"));
}

void spelling_add_numbers(Spelling *spelling, const Layout *layout, const PrCsvRow *row)
{
    for (Field field = FIRST_READING; field < READINGS_END; field++) {
        if (!layout_has(layout, field)) {
            continue;
        }
        PrText cell = layout_cell(layout, row, field);
        size_t end = cell.size - cell_suffix(cell).size;
        size_t start = end;
        while (start > 0 && pr_is_digit(cell.data[start - 1])) {
            start--;
        }
        char mark = start > 0 ? cell.data[start - 1] : '\0';
        if (mark != '\0' && end - start == 3 && is_whole(layout, field)) {
            spelling->has_thousands_point |= mark == '.';
        } else {
            spelling->has_decimal_point |= mark == '.';
            spelling->has_decimal_comma |= mark == ',';
        }
    }
}

static void note_time(NotedTime *noted, PrText text, int64_t line)
{
    int size = quoted_size(text, LONGEST_TIME - 1);
    snprintf(noted->text, sizeof noted->text, "%.*s", size, text.data);
    noted->line = line;
}

static bool is_next_hour(PrText earlier, PrText later, const char *format)
{
    PrTime from;
    PrTime to;
    return pr_parse_time(earlier, format, NULL, &from) && pr_parse_time(later, format, NULL, &to) &&
           to >= from && to <= from + PR_HOUR;
}

/* A log that runs through midnight moves on by a day, not by a month. */
static PrDateOrder order_across_midnight(PrText earlier, PrText later)
{
    bool day_first = is_next_hour(earlier, later, "day-first");
    if (day_first == is_next_hour(earlier, later, "month-first")) {
        return PR_ORDER_EITHER;
    }
    return day_first ? PR_ORDER_DAY_FIRST : PR_ORDER_MONTH_FIRST;
}

static void add_date_order(Spelling *spelling, const Options *options, PrText text, int64_t line)
{
    if (options->time_format != NULL || spelling->order > PR_ORDER_EITHER) {
        return;
    }
    PrDateOrder order = pr_date_order(text);
    if (order == PR_ORDER_EITHER) {
        if (spelling->first_ambiguous.line == 0) {
            note_time(&spelling->first_ambiguous, text, line);
        }
        order = order_across_midnight(pr_text_of(spelling->last_ambiguous.text), text);
        note_time(&spelling->last_ambiguous, text, line);
    }
    spelling->order = order != PR_ORDER_NONE ? order : spelling->order;
}

static Clock clock_of(Spelling *spelling, const Options *options, PrText text)
{
    PrTime time;
    double number;
    if (pr_parse_time(text, options->time_format, NULL, &time) ||
        (options->time_format == NULL && pr_date_order(text) == PR_ORDER_EITHER)) {
        return CLOCK_STAMP;
    }
    if (options->time_format != NULL && strchr(options->time_format, '%') != NULL) {
        return CLOCK_NONE;
    }
    if (pr_parse_number(text, &number) || pr_parse_local_number(text, ',', &number)) {
        spelling->is_epoch = number >= SMALLEST_EPOCH;
        if (spelling->is_epoch) {
            return CLOCK_STAMP;
        }
        bool is_serial_day = number >= FIRST_SERIAL_DAY && number <= LAST_SERIAL_DAY;
        return is_serial_day || isnan(number) ? CLOCK_NONE : CLOCK_ELAPSED;
    }
    return pr_text_holds(text, ":") && pr_parse_duration(text, &number) ? CLOCK_TIME_OF_DAY
                                                                        : CLOCK_NONE;
}

void spelling_add_time(Spelling *spelling, const Options *options, PrText text, int64_t line)
{
    if (spelling->clock == CLOCK_NONE || spelling->clock == CLOCK_DATE_LINES) {
        spelling->clock = clock_of(spelling, options, text);
    }
    if (spelling->clock == CLOCK_NONE && spelling->first_unreadable.line == 0) {
        note_time(&spelling->first_unreadable, text, line);
    }
    if (spelling->clock == CLOCK_STAMP && !spelling->is_epoch) {
        add_date_order(spelling, options, text, line);
    }
}

void spelling_add_date_line(Spelling *spelling, const Options *options, PrText text, int64_t line)
{
    /* A single one is a title, and says nothing of when the later rows were taken. */
    if (spelling->date_lines++ > 0 && spelling->clock == CLOCK_NONE) {
        spelling->clock = CLOCK_DATE_LINES;
    }
    if (spelling->clock == CLOCK_DATE_LINES) {
        add_date_order(spelling, options, text, line);
    }
}

bool spelling_is_settled(const Spelling *spelling)
{
    return spelling->order != PR_ORDER_EITHER;
}

static const char *time_format_of(const Spelling *spelling, const Options *options)
{
    if (spelling->is_epoch) {
        return "epoch";
    }
    if (options->time_format != NULL || spelling->order == PR_ORDER_NONE) {
        return options->time_format;
    }
    return spelling->order == PR_ORDER_MONTH_FIRST ? "month-first" : "day-first";
}

Verdict spelling_conclude(const Spelling *spelling, const Options *options, Log *log,
                          PrError *error)
{
    bool suggests_comma =
        spelling->has_decimal_comma || (spelling->has_thousands_point && log->separator != ',');
    log->decimal_mark = suggests_comma && !spelling->has_decimal_point ? ',' : '.';
    log->clock = spelling->clock;
    log->time_format = time_format_of(spelling, options);
    if (spelling->clock == CLOCK_NONE && spelling->first_unreadable.line > 0) {
        pr_fail(error,
                "%s:%" PRId64 ": cannot read \"%s\" as a date and time; give its pattern in "
                "`time_format`, as in --time-format \"%%d.%%m.%%Y %%H:%%M:%%S\"",
                log->file.name, spelling->first_unreadable.line, spelling->first_unreadable.text);
        return VERDICT_UNREADABLE;
    }
    if (!spelling_is_settled(spelling)) {
        pr_fail(error,
                "%s:%" PRId64 ": \"%s\" may have the day or the month first; say which in "
                "`time_format`: --time-format day-first or --time-format month-first",
                log->file.name, spelling->first_ambiguous.line, spelling->first_ambiguous.text);
        return VERDICT_AMBIGUOUS_DATES;
    }
    return VERDICT_READABLE;
}
