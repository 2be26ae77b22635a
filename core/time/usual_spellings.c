/* Reading the spellings of a time that need no pattern. */
#include "time/written.h"

enum { YEAR_DIGITS = 4, COMPACT_DATE_DIGITS = 8 };

static bool take_year(PrText *rest, int *year)
{
    if (count_digits(*rest) == 2) {
        return take_short_year(rest, year);
    }
    return take_number(rest, YEAR_DIGITS, YEAR_DIGITS, year);
}

/* 8:15, 08:15:00.5, 08-15-00, 081500 or 0815, then perhaps PM and a zone. */
static bool take_clock(PrText *rest, WrittenTime *written)
{
    Civil *civil = &written->civil;
    size_t digits = count_digits(*rest);
    if (digits == 3 || digits == 5 || !take_number(rest, 1, 2, &civil->hour)) {
        return false;
    }
    char mark = take_one_of(rest, ":-._");
    if (!take_number(rest, 2, 2, &civil->minute)) {
        return false;
    }
    bool has_seconds = mark == '\0' ? digits > 4 : take_char(rest, mark);
    if (has_seconds && (count_digits(*rest) != 2 || !take_seconds(rest, written))) {
        return false;
    }
    if (rest->size > 0) {
        take_blanks(rest);
        take_half_day(rest, &written->half_day);
        take_blanks(rest);
        take_zone(rest, written);
    }
    return true;
}

static bool take_clock_after_date(PrText *rest, WrittenTime *written)
{
    bool parted = take_one_of(rest, ",Tt_-:") != '\0';
    parted |= take_blanks(rest);
    if (take_text(rest, "at ") || take_text(rest, "- ")) {
        take_blanks(rest);
    }
    return parted && take_clock(rest, written);
}

/* 2026-03-02, 2026/3/2, 2026-Mar-02. */
static bool take_year_first(PrText *rest, Civil *civil)
{
    take_number(rest, YEAR_DIGITS, YEAR_DIGITS, &civil->year);
    char mark = take_one_of(rest, "-/._");
    return mark != '\0' &&
           (take_number(rest, 1, 2, &civil->month) || take_month_name(rest, &civil->month)) &&
           take_char(rest, mark) && take_number(rest, 1, 2, &civil->day);
}

/* 20260302, which must go on to a time so as not to be a plain number. */
static bool take_compact_date(PrText *rest, Civil *civil)
{
    return take_number(rest, YEAR_DIGITS, YEAR_DIGITS, &civil->year) &&
           take_number(rest, 2, 2, &civil->month) && take_number(rest, 2, 2, &civil->day) &&
           rest->size > 0;
}

/* 02/03/2026, 2-3-26, 2.3.2026. Nobody who writes dots puts the month first. */
static bool take_year_last(PrText *rest, WrittenTime *written)
{
    Civil *civil = &written->civil;
    size_t size = rest->size;
    take_number(rest, 1, 2, &civil->day);
    char mark = take_one_of(rest, "-/.");
    if (!take_number(rest, 1, 2, &civil->month) || !take_char(rest, mark) ||
        !take_year(rest, &civil->year)) {
        return false;
    }
    written->order_unknown = mark != '.';
    bool is_version = mark == '.' && size - rest->size < strlen("02.03.26");
    return !is_version;
}

static void take_word_gap(PrText *rest)
{
    take_char(rest, '.');
    take_one_of(rest, ",-/");
    take_blanks(rest);
}

static bool take_day(PrText *rest, int *day)
{
    if (count_digits(*rest) > 2 || !take_number(rest, 1, 2, day)) {
        return false;
    }
    PrText ahead = *rest;
    if (is_listed(take_letters(&ahead), "st, nd, rd, th")) {
        *rest = ahead;
    }
    return true;
}

/* "Mar 2" or "2 Mar". */
static bool take_named_day(PrText *rest, Civil *civil)
{
    if (take_month_name(rest, &civil->month)) {
        take_word_gap(rest);
        return take_day(rest, &civil->day);
    }
    if (!take_day(rest, &civil->day)) {
        return false;
    }
    take_word_gap(rest);
    return take_month_name(rest, &civil->month);
}

/* What follows a named day: the year, or as `date` has it, the clock and then the year. */
static bool take_year_of_named_day(PrText *rest, WrittenTime *written)
{
    take_word_gap(rest);
    size_t digits = count_digits(*rest);
    if (digits == 0 || digits > 2 || peek(pr_text_after(*rest, digits)) != ':') {
        return take_year(rest, &written->civil.year);
    }
    if (!take_clock(rest, written)) {
        return false;
    }
    take_blanks(rest);
    return take_number(rest, YEAR_DIGITS, YEAR_DIGITS, &written->civil.year) && rest->size == 0;
}

static bool take_date(PrText *rest, WrittenTime *written)
{
    size_t digits = count_digits(*rest);
    if (digits == YEAR_DIGITS) {
        return take_year_first(rest, &written->civil);
    }
    if (digits == COMPACT_DATE_DIGITS) {
        return take_compact_date(rest, &written->civil);
    }
    PrText ahead = *rest;
    if (take_named_day(&ahead, &written->civil)) {
        *rest = ahead;
        return take_year_of_named_day(rest, written);
    }
    return digits > 0 && digits <= 2 && take_year_last(rest, written);
}

bool time_read_usual(PrText text, WrittenTime *written)
{
    if (take_weekday_name(&text)) {
        take_word_gap(&text);
    }
    if (!take_date(&text, written) || (text.size > 0 && !take_clock_after_date(&text, written))) {
        return false;
    }
    /* Mail and JavaScript follow the offset with the zone's name in brackets. */
    bool is_remark = written->has_offset && pr_text_starts(text, " (") && pr_text_ends(text, ")");
    return text.size == 0 || is_remark;
}
