/* Reading a time by a pattern, or as a number since 1970. The C library's strptime will not do:
 * it has no decimals, follows the locale and needs a terminated string. */
#include "number/scan.h"
#include "time/written.h"

static const char CONVERSIONS[] = "YymdejbBhaAHkIlpMSfzZsFTDR%";

/* Shorthands are spelled out, so that %T takes decimals just as %S does. */
static const char *expansion_of(char conversion)
{
    switch (conversion) {
    case 'F':
        return "%Y-%m-%d";
    case 'T':
        return "%H:%M:%S";
    case 'D':
        return "%m/%d/%y";
    case 'R':
        return "%H:%M";
    default:
        return NULL;
    }
}

/* Passes over the flag in %-d, which only matters for writing. */
static const char *conversion_at(const char *percent)
{
    return percent[1] == '-' ? percent + 2 : percent + 1;
}

static bool take_padded(PrText *rest, int *number)
{
    take_blanks(rest);
    return take_number(rest, 1, 2, number);
}

static bool take_day_of_year(PrText *rest, Civil *civil)
{
    if (!take_number(rest, 1, 3, &civil->day)) {
        return false;
    }
    civil->month = 1;
    while (civil->month < 12 && civil->day > civil_days_in_month(civil->year, civil->month)) {
        civil->day -= civil_days_in_month(civil->year, civil->month++);
    }
    return true;
}

static bool take_epoch(PrText *rest, WrittenTime *written)
{
    PrTime time;
    if (!time_read_epoch(take_bytes(rest, count_digits(*rest)), PR_SECOND, &time)) {
        return false;
    }
    *written = (WrittenTime){.civil = civil_from_time(time, NULL), .has_offset = true};
    return true;
}

static bool take_date_field(PrText *rest, char conversion, Civil *civil)
{
    switch (conversion) {
    case 'Y':
        return take_number(rest, 4, 4, &civil->year);
    case 'y':
        return take_short_year(rest, &civil->year);
    case 'm':
        return take_padded(rest, &civil->month);
    case 'd':
    case 'e':
        return take_padded(rest, &civil->day);
    case 'j':
        return take_day_of_year(rest, civil);
    case 'b':
    case 'B':
    case 'h':
        return take_month_name(rest, &civil->month);
    case 'a':
    case 'A':
        return take_weekday_name(rest);
    default:
        return false;
    }
}

static bool take_field(PrText *rest, char conversion, bool has_decimals, WrittenTime *written)
{
    Civil *civil = &written->civil;
    switch (conversion) {
    case 'H':
    case 'k':
    case 'I':
    case 'l':
        return take_padded(rest, &civil->hour);
    case 'p':
        return take_half_day(rest, &written->half_day);
    case 'M':
        return take_number(rest, 1, 2, &civil->minute);
    case 'S':
        return has_decimals ? take_number(rest, 1, 2, &civil->second) : take_seconds(rest, written);
    case 'f':
        return take_decimals(rest, &civil->nanosecond);
    case 'z':
    case 'Z':
        return take_zone(rest, written);
    case 's':
        return take_epoch(rest, written);
    case '%':
        return take_char(rest, '%');
    default:
        return take_date_field(rest, conversion, civil);
    }
}

static bool take_pattern(PrText *rest, const char *pattern, bool has_decimals, WrittenTime *written)
{
    for (const char *at = pattern; *at != '\0'; at++) {
        bool matched = true;
        if (*at == '%') {
            at = conversion_at(at);
            const char *expansion = expansion_of(*at);
            matched = expansion != NULL ? take_pattern(rest, expansion, has_decimals, written)
                                        : take_field(rest, *at, has_decimals, written);
        } else if (*at == ' ') {
            take_blanks(rest);
        } else {
            matched = take_char(rest, *at);
        }
        if (!matched) {
            return false;
        }
    }
    return true;
}

bool time_read_pattern(PrText text, const char *pattern, WrittenTime *written)
{
    written->civil = (Civil){.year = 1970, .month = 1, .day = 1};
    return take_pattern(&text, pattern, strstr(pattern, "%f") != NULL, written) && text.size == 0;
}

const char *time_pattern_fault(const char *pattern)
{
    for (const char *at = strchr(pattern, '%'); at != NULL;) {
        const char *conversion = conversion_at(at);
        if (*conversion == '\0' || strchr(CONVERSIONS, *conversion) == NULL) {
            return at;
        }
        at = strchr(conversion + 1, '%');
    }
    return NULL;
}

/* 1e11 seconds lie past the year 5000, and 1e11 milliseconds in 1973. */
static PrTime epoch_unit_for(double number)
{
    PrTime unit = PR_SECOND;
    for (double size = fabs(number); size >= 1e11 && unit > 1; size /= 1000) {
        unit /= 1000;
    }
    return unit;
}

/* For a number with an exponent, which has lost its last digits anyway. */
static bool read_rounded_epoch(PrText text, PrTime unit, PrTime *time)
{
    double number;
    if (!scan_number(text, &number)) {
        return false;
    }
    long double scaled = (long double)number * (unit != 0 ? unit : epoch_unit_for(number));
    if (!(fabsl(scaled) < (long double)INT64_MAX)) {
        return false;
    }
    *time = llroundl(scaled);
    return true;
}

bool time_read_epoch(PrText text, PrTime unit, PrTime *time)
{
    PrText rest = text;
    bool negative = take_char(&rest, '-');
    int64_t whole = 0;
    int billionths = 0;
    bool is_plain = scan_integer(take_bytes(&rest, count_digits(rest)), &whole) &&
                    (!take_one_of(&rest, ".,") || take_decimals(&rest, &billionths));
    if (!is_plain || rest.size > 0) {
        return read_rounded_epoch(text, unit, time);
    }
    unit = unit != 0 ? unit : epoch_unit_for((double)whole);
    if (__builtin_mul_overflow(whole, unit, &whole) ||
        __builtin_add_overflow(whole, billionths * unit / PR_SECOND, &whole)) {
        return false;
    }
    *time = negative ? -whole : whole;
    return true;
}
