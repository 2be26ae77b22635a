#include "clock.h"

/* When the clocks go back an hour repeats, and its times are read as those of its first pass. */
static PrTime second_pass(const Options *options, PrTime time)
{
    PrTime offset = pr_zone_offset(options->zone, time);
    PrTime change = offset - pr_zone_offset(options->zone, time + PR_HOUR);
    bool repeats = change > 0 && pr_zone_offset(options->zone, time + change) != offset;
    return repeats ? time + change : time;
}

static void follow_zone(ClockState *state, Block *block)
{
    PrValue *times = block->columns[FIELD_TIME];
    for (size_t i = 0; i < block->row_count; i++) {
        if (time_between(state->latest, times[i].integer) < -PR_MINUTE) {
            times[i].integer = second_pass(block->options, times[i].integer);
        }
        state->latest = times[i].integer;
    }
}

static void follow_date_lines(ClockState *state, Block *block)
{
    size_t row = 0;
    for (size_t i = 0; i <= block->event_count; i++) {
        const Event *event = i < block->event_count ? &block->events[i] : NULL;
        for (; row < (event != NULL ? event->row : block->row_count); row++) {
            block->columns[FIELD_TIME][row].integer = state->latest;
        }
        if (event != NULL && event->kind == EVENT_DATE) {
            state->latest = event->time;
        }
    }
}

static PrTime first_shift(const Block *block, PrTime first_time)
{
    const Options *options = block->options;
    if (options->start == PR_NULL_INT) {
        return -first_time;
    }
    if (block->log->clock == CLOCK_ELAPSED) {
        return options->start - first_time;
    }
    PrTime wall = options->start + pr_zone_offset(options->zone, options->start);
    return options->start - wall % PR_DAY;
}

static void follow_undated(ClockState *state, Block *block)
{
    PrValue *times = block->columns[FIELD_TIME];
    for (size_t i = 0; i < block->row_count; i++) {
        PrTime time = times[i].integer;
        if (time == PR_NULL_INT) {
            continue;
        }
        if (state->latest == PR_NULL_INT) {
            state->shift = first_shift(block, time);
        } else if (block->log->clock == CLOCK_TIME_OF_DAY && state->latest - time > PR_DAY / 2) {
            state->shift = time_after(state->shift, PR_DAY);
        }
        state->latest = time;
        times[i].integer = time_after(state->shift, time);
    }
}

void clock_settle(ClockState *state, Block *block)
{
    switch (block->log->clock) {
    case CLOCK_STAMP:
        if (block->options->zone != NULL) {
            follow_zone(state, block);
        }
        break;
    case CLOCK_DATE_LINES:
        follow_date_lines(state, block);
        break;
    case CLOCK_TIME_OF_DAY:
    case CLOCK_ELAPSED:
        follow_undated(state, block);
        break;
    case CLOCK_NONE:
        break;
    }
}

/* Wherever clocks change today, they do so at a weekend in these months, on an hour of the night.
 */
static bool is_usual_moment_of_change(const PrZone *zone, PrTime hour)
{
    PrBuffer words = {0};
    pr_append_time(&words, hour, zone, "%a %b %H");
    PrText rest = pr_buffer_text(&words);
    bool is_usual = is_one_of(pr_text_cut(&rest, ' '), "Fri|Sun") &&
                    is_one_of(pr_text_cut(&rest, ' '), "Mar|Apr|Sep|Oct|Nov") &&
                    is_one_of(rest, "00|01|02|03|04");
    free(words.data);
    return is_usual;
}

PrTime clock_change(const PrZone *zone, PrTime earlier, PrTime later, PrTime interval)
{
    PrTime step = time_between(earlier, later);
    PrTime change = step > 0 ? PR_HOUR : -PR_HOUR;
    PrTime real_step = step - change;
    if (earlier <= 0 || interval > PR_HOUR || real_step <= 0 ||
        real_step > interval + interval / 2 + PR_SECOND || (step > 0 && interval > PR_HOUR / 2)) {
        return 0;
    }
    PrTime hour = time_after(earlier - earlier % PR_HOUR, PR_HOUR);
    bool crosses_hour = hour != PR_NULL_INT && hour - earlier <= real_step;
    return crosses_hour && is_usual_moment_of_change(zone, hour) ? change : 0;
}
