#include "plotly/dates.h"

#include "base/buffer.h"
#include "time/calendar.h"

/* About the years -10000 and 14000. */
static const double FARTHEST = 3.8e14;

/* Takes from `least` to `most` digits. */
static bool take_digits(const char **text, int least, int most, int *number)
{
    int count = 0;
    for (*number = 0; count < most && pr_is_digit((*text)[count]); count++) {
        *number = *number * 10 + (*text)[count] - '0';
    }
    *text += count;
    return count >= least;
}

static bool take_field(const char **text, const char *marks, int least, int *number)
{
    if (**text == '\0' || strchr(marks, **text) == NULL || !pr_is_digit((*text)[1])) {
        return false;
    }
    const char *rest = *text + 1;
    bool ok = take_digits(&rest, least, 2, number);
    *text = ok ? rest : *text;
    return ok;
}

static bool take_year(const char **text, int *year)
{
    bool negative = **text == '-';
    const char *start = *text += negative;
    if (!take_digits(text, 2, 4, year) || *text - start == 3) {
        return false;
    }
    if (*text - start == 2) {
        *year += *year < 56 ? 2000 : 1900;
    }
    *year = negative ? -*year : *year;
    return true;
}

static double take_fraction(const char **text)
{
    double fraction = 0;
    double place = 1;
    if (**text == '.') {
        for ((*text)++; pr_is_digit(**text); (*text)++) {
            place /= 10;
            fraction += place * (**text - '0');
        }
    }
    return fraction;
}

static void skip_zone(const char **text)
{
    if (**text == 'Z' || **text == 'z') {
        (*text)++;
    } else if (**text == '+' || **text == '-') {
        *text += 1 + strspn(*text + 1, "0123456789:");
    }
}

double fig_date_parse(const char *text)
{
    struct tm parts = {.tm_mon = 1, .tm_mday = 1};
    double fraction = 0;
    text += strspn(text, " ");
    if (!take_year(&text, &parts.tm_year)) {
        return NAN;
    }
    if (take_field(&text, "-", 1, &parts.tm_mon) && take_field(&text, "-", 1, &parts.tm_mday) &&
        take_field(&text, " Tt", 1, &parts.tm_hour) && take_field(&text, ":", 2, &parts.tm_min)) {
        fraction = take_field(&text, ":", 2, &parts.tm_sec) ? take_fraction(&text) : 0;
        skip_zone(&text);
    }
    if (text[strspn(text, " ")] != '\0' || parts.tm_mon < 1 || parts.tm_mon > 12 ||
        parts.tm_mday < 1 || parts.tm_mday > civil_days_in_month(parts.tm_year, parts.tm_mon) ||
        parts.tm_hour > 23 || parts.tm_min > 59 || parts.tm_sec > 59) {
        return NAN;
    }
    parts.tm_year -= 1900;
    parts.tm_mon--;
    return (double)timegm(&parts) * FIG_SECOND + fraction * FIG_SECOND;
}

static double within_calendar(double date)
{
    return fmin(fmax(date, -FARTHEST), FARTHEST);
}

struct tm fig_date_split(double date)
{
    struct tm parts = {0};
    time_t seconds = (time_t)floor(within_calendar(date) / FIG_SECOND);
    gmtime_r(&seconds, &parts);
    return parts;
}

double fig_date_add_months(double date, double months)
{
    /* Three days on, so that the ends of months go to the ends of months. */
    const double lead = 3 * FIG_DAY;
    double shifted = within_calendar(date + lead);
    struct tm parts = fig_date_split(shifted);
    parts.tm_mon += (int)fmin(fmax(months, -1e6), 1e6);
    return (double)timegm(&parts) * FIG_SECOND + shifted -
           floor(shifted / FIG_SECOND) * FIG_SECOND - lead;
}

/* Without trailing zeros, but for a lone one. */
static void append_decimals(PrBuffer *out, double fraction, int digits)
{
    size_t start = out->size;
    double scale = pow(10, digits);
    buffer_format(out, "%0*.0f", digits, fmin(round(fraction * scale), scale - 1));
    while (out->size > start + 1 && out->data[out->size - 1] == '0') {
        out->data[--out->size] = '\0';
    }
}

/* `modifier` is a padding flag, a count of digits, or 0. */
static void append_conversion(PrBuffer *out, double date, char modifier, char letter)
{
    struct tm parts = fig_date_split(date);
    double fraction = date / FIG_SECOND - floor(date / FIG_SECOND);
    if (letter == 'f') {
        append_decimals(out, fraction, modifier > '0' && modifier < '6' ? modifier - '0' : 6);
    } else if (letter == 'L') {
        buffer_format(out, "%03.0f", floor(date - floor(date / FIG_SECOND) * FIG_SECOND));
    } else if (letter == 'q' || letter == 'h') {
        buffer_format(out, "%d", parts.tm_mon / (letter == 'q' ? 3 : 6) + 1);
    } else if (letter == 'Q' || letter == 's') {
        buffer_format(out, "%.0f", floor(letter == 'Q' ? date : date / FIG_SECOND));
    } else if (strchr("aAbBcdeGgHIjmMpSuUVwWxXyYZ", letter) != NULL) {
        char flag = modifier == '-' || modifier == '_' || modifier == '0' ? modifier : 0;
        const char plain[] = {'%', flag != 0 ? flag : letter, flag != 0 ? letter : '\0', '\0'};
        const char *format = letter == 'x' ? "%m/%d/%Y" : letter == 'Z' ? "+0000" : plain;
        char text[64];
        buffer_append(out, (PrText){text, strftime(text, sizeof text, format, &parts)});
    } else {
        buffer_add_char(out, letter);
    }
}

void fig_date_append(PrBuffer *out, double date, const char *format)
{
    /* So that a tick which rounding left a hair short of a second is not named for the one before.
     */
    date = floor(within_calendar(date) * 100 + 0.5) / 100;
    for (const char *at = format; *at != '\0'; at++) {
        if (*at != '%' || at[1] == '\0') {
            buffer_add_char(out, *at);
            continue;
        }
        at++;
        bool has_modifier = (*at == '-' || *at == '_' || pr_is_digit(*at)) && at[1] != '\0';
        at += has_modifier;
        append_conversion(out, date, (char)(has_modifier ? at[-1] : 0), *at);
    }
}
