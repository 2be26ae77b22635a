/* Durations from text. */
#include "number/scan.h"

#include "text/take.h"
#include "time/calendar.h"
#include "time/scan.h"

static bool take_duration_unit(PrText *rest, PrTime *unit)
{
    static const struct {
        const char *names;
        PrTime unit;
    } UNITS[] = {
        {"s, sec, secs, second, seconds", PR_SECOND},
        {"ms, msec, millisecond, milliseconds", PR_MILLISECOND},
        {"m, min, mins, minute, minutes", PR_MINUTE},
        {"h, hr, hrs, hour, hours", PR_HOUR},
        {"d, day, days", PR_DAY},
        {"w, wk, week, weeks", 7 * PR_DAY},
        {"us, usec, microsecond, microseconds", 1000},
        {"ns, nsec, nanosecond, nanoseconds", 1},
    };
    if (take_text(rest, "\u00b5s") || take_text(rest, "\u03bcs")) {
        *unit = 1000;
        return true;
    }
    PrText word = take_letters(rest);
    /* A capital M is months to some and millions to others. */
    for (size_t i = 0; i < PR_COUNT(UNITS) && !pr_text_is(word, "M"); i++) {
        if (is_listed(word, UNITS[i].names)) {
            *unit = UNITS[i].unit;
            return true;
        }
    }
    return false;
}

static bool take_amount(PrText *rest, double *amount)
{
    size_t size = 0;
    while (size < rest->size && (pr_is_digit(rest->data[size]) || rest->data[size] == '.')) {
        size++;
    }
    return scan_number(take_bytes(rest, size), amount);
}

/* "1h30min", "2 days". */
static bool read_amounts(PrText text, double *seconds)
{
    double total = 0;
    do {
        double amount;
        PrTime unit;
        if (!take_amount(&text, &amount)) {
            return false;
        }
        take_blanks(&text);
        if (!take_duration_unit(&text, &unit)) {
            return false;
        }
        take_blanks(&text);
        total += unit >= PR_SECOND ? amount * ((double)unit / PR_SECOND)
                                   : amount / (PR_SECOND / (double)unit);
    } while (text.size > 0);
    *seconds = total;
    return isfinite(total);
}

/* "1:02:03.5", or with days as Slurm writes them, "2-01:00:00". */
static bool read_stopwatch(PrText text, double *seconds)
{
    int days = 0;
    int hours;
    int minutes;
    double rest;
    if (!take_number(&text, 1, 9, &hours)) {
        return false;
    }
    if (take_char(&text, '-')) {
        days = hours;
        if (!take_number(&text, 1, 2, &hours)) {
            return false;
        }
    }
    if (!take_char(&text, ':') || !take_number(&text, 2, 2, &minutes) || !take_char(&text, ':') ||
        count_digits(text) != 2 || !take_amount(&text, &rest) || text.size > 0) {
        return false;
    }
    *seconds = ((days * 24.0 + hours) * 60 + minutes) * 60 + rest;
    return minutes < 60 && rest < 60;
}

bool scan_duration(PrText text, double *seconds)
{
    PrText unsigned_text = text;
    bool negative = take_char(&unsigned_text, '-');
    double found;
    if (scan_number(text, &found) && isfinite(found)) {
        *seconds = found;
        return true;
    }
    if (!read_stopwatch(unsigned_text, &found) && !read_amounts(unsigned_text, &found)) {
        return false;
    }
    *seconds = negative ? -found : found;
    return true;
}
