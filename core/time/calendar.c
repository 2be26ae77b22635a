/* Dates of the Gregorian calendar, and steps through it. */
#include "time/calendar.h"

#include "number/scan.h"
#include "text/take.h"
#include "time/scan.h"

enum {
    FIRST_YEAR = 1678,
    LAST_YEAR = 2261,
    MONTHS = 12,
    WEEKDAYS = 7,
    EPOCH_WEEKDAY = 3, /* 1970 began on a Thursday */
    SECONDS_PER_DAY = 86400,
    DAYS_PER_400_YEARS = 146097,
    MAX_STEP_COUNT = 100000
};

/* Each month of a common year, and the next year. */
static const int DAYS_BEFORE[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};

static bool is_leap(int64_t year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int64_t leap_years_before(int64_t year)
{
    return time_divide(year - 1, 4) - time_divide(year - 1, 100) + time_divide(year - 1, 400);
}

/* Days from 1970 to the first of the month, which runs from 1 to 13. */
static int64_t month_start(int64_t year, int month)
{
    int64_t year_start = (year - 1970) * 365 + leap_years_before(year) - leap_years_before(1970);
    return year_start + DAYS_BEFORE[month - 1] + (month > 2 && is_leap(year) ? 1 : 0);
}

int civil_days_in_month(int year, int month)
{
    return DAYS_BEFORE[month] - DAYS_BEFORE[month - 1] + (month == 2 && is_leap(year) ? 1 : 0);
}

static int64_t remainder_of(int64_t number, int64_t divisor)
{
    int64_t remainder = number % divisor;
    return remainder < 0 ? remainder + divisor : remainder;
}

static Civil civil_from_day(int64_t day)
{
    int64_t year = 1970 + time_divide(day * 400, DAYS_PER_400_YEARS) + 1;
    while (month_start(year, 1) > day) {
        year--;
    }
    int month = (int)((day - month_start(year, 1)) / 31) + 1;
    if (month_start(year, month + 1) <= day) {
        month++;
    }
    return (Civil){.year = (int)year,
                   .month = month,
                   .day = (int)(day - month_start(year, month)) + 1,
                   .weekday = (int)remainder_of(day + EPOCH_WEEKDAY, WEEKDAYS)};
}

/* In seconds, where adding the offset cannot overflow. */
static int64_t wall_seconds(PrTime time, const PrZone *zone)
{
    return time_divide(time, PR_SECOND) + zone_offset(zone, time) / PR_SECOND;
}

Civil civil_from_time(PrTime time, const PrZone *zone)
{
    int64_t seconds = wall_seconds(time, zone);
    int second_of_day = (int)remainder_of(seconds, SECONDS_PER_DAY);
    Civil civil = civil_from_day(time_divide(seconds, SECONDS_PER_DAY));
    civil.hour = second_of_day / 3600;
    civil.minute = second_of_day / 60 % 60;
    civil.second = second_of_day % 60;
    civil.nanosecond = (int)remainder_of(time, PR_SECOND);
    return civil;
}

static PrTime from_wall(int64_t seconds, int nanosecond, const PrZone *zone)
{
    if (seconds < month_start(FIRST_YEAR, 1) * SECONDS_PER_DAY ||
        seconds >= month_start(LAST_YEAR + 1, 1) * SECONDS_PER_DAY) {
        return PR_NULL_INT;
    }
    return zone_from_wall(zone, seconds * PR_SECOND + nanosecond);
}

PrTime civil_to_time(const Civil *civil, const PrZone *zone)
{
    int64_t months = (int64_t)civil->year * MONTHS + civil->month - 1;
    int month = (int)remainder_of(months, MONTHS) + 1;
    int64_t day = month_start(time_divide(months, MONTHS), month) + civil->day - 1;
    int64_t seconds = ((day * 24 + civil->hour) * 60 + civil->minute) * 60 + civil->second;
    return from_wall(seconds, civil->nanosecond, zone);
}

static bool find_named_step(PrText word, TimeStep *step)
{
    static const struct {
        const char *names;
        TimeStep step;
    } STEPS[] = {
        {"second, seconds", {STEP_NANOSECONDS, PR_SECOND}},
        {"minute, minutes", {STEP_NANOSECONDS, PR_MINUTE}},
        {"hour, hours, hourly", {STEP_NANOSECONDS, PR_HOUR}},
        {"d, day, days, daily", {STEP_DAYS, 1}},
        {"w, wk, week, weeks, weekly", {STEP_WEEKS, 1}},
        {"mo, month, months, monthly", {STEP_MONTHS, 1}},
        {"q, quarter, quarters, quarterly", {STEP_MONTHS, 3}},
        {"y, yr, year, years, yearly", {STEP_MONTHS, MONTHS}},
    };
    for (size_t i = 0; i < PR_COUNT(STEPS); i++) {
        if (is_listed(word, STEPS[i].names)) {
            *step = STEPS[i].step;
            return true;
        }
    }
    return false;
}

bool time_step_parse(PrText text, TimeStep *step)
{
    text = pr_text_trim(text);
    PrText digits = {text.data, count_digits(text)};
    int64_t count = 1;
    TimeStep named;
    if ((digits.size == 0 || scan_integer(digits, &count)) && count <= MAX_STEP_COUNT &&
        count > 0 && find_named_step(pr_text_trim(pr_text_after(text, digits.size)), &named)) {
        *step = (TimeStep){named.unit, named.count * count};
        return true;
    }
    double seconds;
    if (!scan_duration(text, &seconds) || seconds * PR_SECOND < 0.5 ||
        seconds > (double)MAX_STEP_COUNT * SECONDS_PER_DAY) {
        return false;
    }
    *step = (TimeStep){STEP_NANOSECONDS, llround(seconds * PR_SECOND)};
    return true;
}

static PrTime floor_on_wall_clock(PrTime time, PrTime width, const PrZone *zone)
{
    PrTime offset = zone_offset(zone, time);
    PrTime wall;
    PrTime start;
    if (__builtin_add_overflow(time, offset, &wall) ||
        __builtin_sub_overflow(time, remainder_of(wall, width), &start)) {
        return PR_NULL_INT;
    }
    if (zone_offset(zone, start) == offset) {
        return start;
    }
    /* The clocks changed within the step. */
    PrTime before_change = zone_from_wall(zone, start + offset);
    return before_change <= time ? before_change : start;
}

PrTime time_floor(PrTime time, TimeStep step, const PrZone *zone)
{
    if (step.unit == STEP_NANOSECONDS) {
        return floor_on_wall_clock(time, step.count, zone);
    }
    int64_t day = time_divide(wall_seconds(time, zone), SECONDS_PER_DAY);
    if (step.unit == STEP_DAYS) {
        day -= remainder_of(day, step.count);
    } else if (step.unit == STEP_WEEKS) {
        day -= remainder_of(day + EPOCH_WEEKDAY, step.count * WEEKDAYS);
    } else {
        Civil civil = civil_from_day(day);
        int64_t months = (int64_t)civil.year * MONTHS + civil.month - 1;
        months -= remainder_of(months, step.count);
        day = month_start(months / MONTHS, (int)(months % MONTHS) + 1);
    }
    return from_wall(day * SECONDS_PER_DAY, 0, zone);
}

/* The 31st, moved to a shorter month, becomes its last day. */
static void add_months(Civil *civil, int64_t count)
{
    int64_t months = (int64_t)civil->year * MONTHS + civil->month - 1 + count;
    civil->year = (int)time_divide(months, MONTHS);
    civil->month = (int)remainder_of(months, MONTHS) + 1;
    int last_day = civil_days_in_month(civil->year, civil->month);
    civil->day = civil->day < last_day ? civil->day : last_day;
}

PrTime time_add(PrTime time, TimeStep step, int64_t steps, const PrZone *zone)
{
    int64_t count;
    if (time == PR_NULL_INT || __builtin_mul_overflow(step.count, steps, &count)) {
        return PR_NULL_INT;
    }
    if (step.unit == STEP_NANOSECONDS || count == 0) {
        return __builtin_add_overflow(time, count, &time) ? PR_NULL_INT : time;
    }
    const int64_t longest = (int64_t)(LAST_YEAR - FIRST_YEAR + 1) * 366;
    if (count < -longest || count > longest) {
        return PR_NULL_INT;
    }
    Civil civil = civil_from_time(time, zone);
    if (step.unit == STEP_MONTHS) {
        add_months(&civil, count);
    } else {
        civil.day += (int)(step.unit == STEP_WEEKS ? count * WEEKDAYS : count);
    }
    return civil_to_time(&civil, zone);
}
