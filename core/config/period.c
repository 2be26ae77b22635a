#include "config/period.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "text/text.h"
#include "time/calendar.h"
#include "time/scan.h"

#include <ctype.h>

static const TimeStep ONE_DAY = {STEP_DAYS, 1};
static const TimeStep ONE_MONTH = {STEP_MONTHS, 1};

/* Removes a leading word, in any case. */
static bool take_word(PrText *text, const char *word)
{
    PrText rest = *text;
    if (!text_is_word(pr_text_cut(&rest, ' '), word)) {
        return false;
    }
    *text = pr_text_trim(rest);
    return true;
}

/* The calendar step that holds now, or the one `back` steps earlier. */
static bool set_calendar(PrPeriod *period, TimeStep step, int64_t back, const PrZone *zone)
{
    period->start = time_add(time_floor(period->now, step, zone), step, -back, zone);
    period->end = time_add(period->start, step, 1, zone);
    period->previous_start = time_add(period->start, step, -1, zone);
    return true;
}

/* A row stamped exactly now belongs to "7d". */
static bool set_trailing(PrPeriod *period, TimeStep step, const PrZone *zone)
{
    period->start = time_add(period->now, step, -1, zone);
    period->end = period->now + 1;
    period->previous_start = time_add(period->now, step, -2, zone);
    return true;
}

static bool parse_relative(PrText text, const PrZone *zone, PrPeriod *period)
{
    if (text_is_word(text, "today") || text_is_word(text, "yesterday")) {
        return set_calendar(period, ONE_DAY, text_is_word(text, "yesterday"), zone);
    }
    bool is_this = take_word(&text, "this");
    bool is_last = !is_this && take_word(&text, "last");
    TimeStep step;
    if (text.size == 0 || !isalpha((unsigned char)text.data[text.size - 1]) ||
        !time_step_parse(text, &step)) {
        return false;
    }
    if ((is_this || is_last) && !isdigit((unsigned char)text.data[0])) {
        return set_calendar(period, step, is_last, zone);
    }
    return set_trailing(period, step, zone);
}

static int64_t months_between(PrTime start, PrTime end, const PrZone *zone)
{
    enum { MONTHS_IN_YEAR = 12 };
    Civil from = civil_from_time(start, zone);
    Civil to = civil_from_time(end, zone);
    return (to.year - from.year) * MONTHS_IN_YEAR + to.month - from.month;
}

static bool is_whole(const PrPeriod *period, TimeStep step, const PrZone *zone)
{
    return time_floor(period->start, step, zone) == period->start &&
           time_floor(period->end, step, zone) == period->end;
}

/* As many months or days earlier if the period is whole ones, so clock changes do not shift it. */
static PrTime previous_start(const PrPeriod *period, const PrZone *zone)
{
    PrTime length = 0;
    PrTime start = 0;
    if (__builtin_sub_overflow(period->end, period->start, &length) ||
        __builtin_sub_overflow(period->start, length, &start)) {
        return PR_NULL_INT;
    }
    if (is_whole(period, ONE_MONTH, zone)) {
        return time_add(period->start, ONE_MONTH, -months_between(period->start, period->end, zone),
                        zone);
    }
    if (is_whole(period, ONE_DAY, zone)) {
        return time_add(period->start, ONE_DAY, -llround((double)length / (double)PR_DAY), zone);
    }
    return start;
}

static bool parse_dates(const char *text, const PrZone *zone, PrPeriod *period)
{
    const char *dots = strstr(text, "..");
    const char *joint = dots != NULL ? dots : strstr(text, " to ");
    PrText first = pr_text_of(text);
    PrText last = first;
    if (joint != NULL) {
        first = pr_text_trim((PrText){text, (size_t)(joint - text)});
        last = pr_text_trim(pr_text_of(joint + strlen(dots != NULL ? ".." : " to ")));
    }
    if (!scan_time(first, zone, &period->start)) {
        return false;
    }
    if (last.size == 0 || text_is_word(last, "now")) {
        period->end = period->now + 1;
    } else if (!scan_time(last, zone, &period->end)) {
        return false;
    } else if (memchr(last.data, ':', last.size) == NULL) {
        period->end = time_add(period->end, ONE_DAY, 1, zone);
    }
    period->previous_start = previous_start(period, zone);
    return true;
}

bool period_parse(const char *text, PrTime now, const PrZone *zone, PrPeriod *period,
                  PrError *error)
{
    *period = (PrPeriod){
        .start = INT64_MIN + 1, .end = INT64_MAX, .previous_start = INT64_MIN + 1, .now = now};
    if (text == NULL || text_is_word(pr_text_of(text), "all")) {
        return true;
    }
    period->is_set = true;
    if (!parse_relative(pr_text_of(text), zone, period) && !parse_dates(text, zone, period)) {
        return error_set(error,
                         "cannot read the period '%s'; write 7d, 24h, yesterday, last week or "
                         "2026-03-02 .. 2026-03-08",
                         text);
    }
    if (period->start == PR_NULL_INT || period->end == PR_NULL_INT ||
        period->previous_start == PR_NULL_INT) {
        return error_set(error, "the period '%s' reaches outside the years 1678 to 2261", text);
    }
    return period->start < period->end ||
           error_set(error, "the period '%s' does not end after it starts", text);
}

bool period_is_relative(const char *text)
{
    const PrTime now = INT64_MAX / 2;
    PrPeriod period = {.now = now};
    return text != NULL && (parse_relative(pr_text_of(text), NULL, &period) ||
                            (parse_dates(text, NULL, &period) && period.end == now + 1));
}

const char *period_describe(const PrPeriod *period, const PrZone *zone)
{
    PrBuffer text = {0};
    if (!is_whole(period, ONE_DAY, zone)) {
        time_append(&text, period->start, zone, "%Y-%m-%d %H:%M to ");
        time_append(&text, period->end, zone, "%Y-%m-%d %H:%M");
        return buffer_intern(&text);
    }
    time_append(&text, period->start, zone, "%Y-%m-%d");
    if (time_add(period->start, ONE_DAY, 1, zone) != period->end) {
        time_append(&text, period->end - 1, zone, " to %Y-%m-%d");
    }
    return buffer_intern(&text);
}
