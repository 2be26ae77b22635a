#include "input/uniqueness.h"

#include "base/dict.h"
#include <perfreport/kit.h>

/* A steady log changes in one way for each device, and in a few more where its clock carries. */
enum { MOST_STEADY_CHANGES = 32, NUMBERS_PER_LINE = 32 };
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

static bool has_unscheduled_times(PrText text)
{
    int previous = -1;
    int first_step = 0;
    while (text.size > 0) {
        bool has_fraction = false;
        int time = find_clock(pr_text_cut(&text, '\n'), &has_fraction);
        int step = time >= 0 && previous >= 0 ? (time - previous + DAY) % DAY : 0;
        first_step = first_step == 0 ? step : first_step;
        if (has_fraction || (step != 0 && step != first_step)) {
            return true;
        }
        previous = time >= 0 ? time : previous;
    }
    return false;
}

static bool has_noise(PrText text)
{
    PrDict *ways = dict_create();
    uint64_t above[NUMBERS_PER_LINE] = {0};
    while (text.size > 0 && dict_count(ways) <= MOST_STEADY_CHANGES) {
        uint64_t changes[NUMBERS_PER_LINE] = {0};
        size_t count = 0;
        for (PrText line = pr_text_cut(&text, '\n'); line.size > 0 && count < NUMBERS_PER_LINE;) {
            if (pr_is_digit(line.data[0])) {
                uint64_t number = take_number(&line);
                changes[count] = number - above[count];
                above[count++] = number;
            } else {
                line = pr_text_after(line, 1);
            }
        }
        dict_add(ways, (PrText){(const char *)changes, count * sizeof *changes});
    }
    bool is_noisy = dict_count(ways) > MOST_STEADY_CHANGES;
    dict_destroy(ways);
    return is_noisy;
}

bool text_is_unique(PrText text)
{
    return has_unscheduled_times(text) || has_noise(text);
}
