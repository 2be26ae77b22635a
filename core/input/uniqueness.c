#include "input/uniqueness.h"

#include <perfreport/kit.h>

/* The steps of a schedule, gaps included, are equal or multiples of this many seconds. */
enum { ROUND_STEP = 5 };
enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

#define CLOCK "00:00:00"

static bool starts_with_clock(PrText text)
{
    for (size_t i = 0; i < strlen(CLOCK); i++) {
        if (i == text.size ||
            !(CLOCK[i] == '0' ? pr_is_digit(text.data[i]) : text.data[i] == ':')) {
            return false;
        }
    }
    return true;
}

/* Removes the digits that *text starts with. A number of too many wraps around. */
static uint64_t take_number(PrText *text)
{
    uint64_t number = 0;
    for (; text->size > 0 && pr_is_digit(text->data[0]); *text = pr_text_after(*text, 1)) {
        number = number * 10 + (uint64_t)(text->data[0] - '0');
    }
    return number;
}

/* The first time of day in the line, in seconds; or -1. */
static int find_clock(PrText line, bool *has_fraction)
{
    while (line.size > 0 && !starts_with_clock(line)) {
        line = pr_text_after(line, 1);
    }
    if (line.size == 0) {
        return -1;
    }
    int seconds = 0;
    for (size_t i = 0; i < strlen(CLOCK); i += strlen("00:")) {
        seconds = seconds * MINUTE + (int)take_number(&(PrText){line.data + i, strlen("00")});
    }
    line = pr_text_after(line, strlen(CLOCK));
    if (pr_text_starts(line, ".")) {
        line = pr_text_after(line, 1);
        *has_fraction = take_number(&line) > 0;
    }
    return seconds % DAY;
}

bool text_is_unique(PrText text)
{
    int previous = -1;
    int first_step = 0;
    while (text.size > 0) {
        bool has_fraction = false;
        int time = find_clock(pr_text_cut(&text, '\n'), &has_fraction);
        int step = time >= 0 && previous >= 0 ? (time - previous + DAY) % DAY : 0;
        first_step = first_step == 0 ? step : first_step;
        if (has_fraction || (step != first_step && step % ROUND_STEP != 0)) {
            return true;
        }
        previous = time >= 0 ? time : previous;
    }
    return false;
}
