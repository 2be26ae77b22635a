#include "time/written.h"

enum { SHORTEST_NAME = 3, LONGEST_ABBREVIATION = 5, NANOSECOND_DIGITS = 9, CENTURY_PIVOT = 69 };

/* The position of the name that the next word begins, or -1. */
static int take_name(PrText *rest, const char *const *names, int count)
{
    PrText ahead = *rest;
    PrText word = take_letters(&ahead);
    for (int i = 0; word.size >= SHORTEST_NAME && i < count; i++) {
        if (strncasecmp(names[i], word.data, word.size) == 0) {
            *rest = ahead;
            return i;
        }
    }
    return -1;
}

bool take_month_name(PrText *rest, int *month)
{
    static const char *const NAMES[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    int position = take_name(rest, NAMES, PR_COUNT(NAMES));
    if (position >= 0) {
        *month = position + 1;
    }
    return position >= 0;
}

bool take_weekday_name(PrText *rest)
{
    static const char *const NAMES[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                        "Friday", "Saturday", "Sunday"};
    return take_name(rest, NAMES, PR_COUNT(NAMES)) >= 0;
}

bool take_short_year(PrText *rest, int *year)
{
    if (!take_number(rest, 2, 2, year)) {
        return false;
    }
    *year += *year < CENTURY_PIVOT ? 2000 : 1900;
    return true;
}

bool take_decimals(PrText *rest, int *nanosecond)
{
    PrText digits = take_bytes(rest, count_digits(*rest));
    *nanosecond = 0;
    for (size_t i = 0; i < NANOSECOND_DIGITS; i++) {
        *nanosecond = *nanosecond * 10 + (i < digits.size ? digits.data[i] - '0' : 0);
    }
    return digits.size > 0;
}

bool take_seconds(PrText *rest, WrittenTime *written)
{
    const char *start = rest->data;
    if (!take_number(rest, 1, 2, &written->civil.second)) {
        return false;
    }
    PrText ahead = *rest;
    if (take_one_of(&ahead, ".,") && take_decimals(&ahead, &written->civil.nanosecond)) {
        *rest = ahead;
    }
    written->seconds = (PrText){start, (size_t)(rest->data - start)};
    return true;
}

bool take_half_day(PrText *rest, HalfDay *half_day)
{
    PrText ahead = *rest;
    char first = take_one_of(&ahead, "aApP");
    bool dotted = take_char(&ahead, '.');
    if (first == '\0' || !take_one_of(&ahead, "mM") || is_letter(peek(ahead)) ||
        (dotted && !take_char(&ahead, '.'))) {
        return false;
    }
    *half_day = first == 'a' || first == 'A' ? HALF_DAY_AM : HALF_DAY_PM;
    *rest = ahead;
    return true;
}

bool take_offset(PrText *rest, PrTime *offset)
{
    PrText ahead = *rest;
    char sign = take_one_of(&ahead, "+-");
    int hours;
    int minutes = 0;
    int seconds = 0;
    if (sign == '\0' || !take_number(&ahead, 1, 2, &hours)) {
        return false;
    }
    if ((take_char(&ahead, ':') || pr_is_digit(peek(ahead))) &&
        !take_number(&ahead, 2, 2, &minutes)) {
        return false;
    }
    if ((take_char(&ahead, ':') && !take_number(&ahead, 2, 2, &seconds)) || hours > 18 ||
        minutes > 59 || seconds > 59) {
        return false;
    }
    PrTime size = hours * PR_HOUR + minutes * PR_MINUTE + seconds * PR_SECOND;
    *offset = sign == '-' ? -size : size;
    *rest = ahead;
    return true;
}

static bool is_abbreviation(PrText word)
{
    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] >= 'a') {
            return is_listed(word, "z, utc, gmt");
        }
    }
    return is_listed(word, "Z, UT, UTC, MSK, WIB") ||
           (word.size >= SHORTEST_NAME && word.size <= LONGEST_ABBREVIATION &&
            word.data[word.size - 1] == 'T');
}

/* CST, CDT, IST and BST are left out: each names several zones. */
static bool find_abbreviation(PrText word, PrTime *offset)
{
    static const struct {
        const char *names;
        int hours;
    } ZONES[] = {
        {"Z, UT, UTC, GMT, WET", 0},
        {"CET, WEST", 1},
        {"CEST, EET, SAST", 2},
        {"EEST, MSK", 3},
        {"WIB", 7},
        {"HKT, SGT, AWST", 8},
        {"JST, KST", 9},
        {"AEST", 10},
        {"AEDT", 11},
        {"NZST", 12},
        {"NZDT", 13},
        {"EDT", -4},
        {"EST", -5},
        {"MDT", -6},
        {"MST, PDT", -7},
        {"PST", -8},
    };
    for (size_t i = 0; i < PR_COUNT(ZONES); i++) {
        if (is_listed(word, ZONES[i].names)) {
            *offset = ZONES[i].hours * PR_HOUR;
            return true;
        }
    }
    return false;
}

bool take_zone(PrText *rest, WrittenTime *written)
{
    if (take_offset(rest, &written->offset)) {
        written->has_offset = true;
        PrText ahead = *rest;
        if (take_blanks(&ahead) && is_abbreviation(take_letters(&ahead))) {
            *rest = ahead;
        }
        return true;
    }
    PrText ahead = *rest;
    PrText word = take_letters(&ahead);
    if (word.size == 0 || !is_abbreviation(word)) {
        return false;
    }
    written->has_offset = find_abbreviation(word, &written->offset);
    if (is_listed(word, "UTC, GMT")) {
        take_offset(&ahead, &written->offset);
    }
    *rest = ahead;
    return true;
}
