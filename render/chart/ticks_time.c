#include "render/chart/ticks.h"

#include "base/buffer.h"
#include "time/calendar.h"

/* How much of a moment its label gives. */
typedef enum Detail { MILLISECONDS, SECONDS, MINUTES, DAYS, MONTHS } Detail;

typedef struct Interval {
    TimeStep step;
    Detail detail;
} Interval;

// clang-format off
#define CLOCK(count, unit, detail) {{STEP_NANOSECONDS, (count) * (unit)}, detail}
#define CALENDAR(count, unit, detail) {{unit, count}, detail}

static const Interval INTERVALS[] = {
    CLOCK(1, PR_MILLISECOND, MILLISECONDS),   CLOCK(2, PR_MILLISECOND, MILLISECONDS),
    CLOCK(5, PR_MILLISECOND, MILLISECONDS),   CLOCK(10, PR_MILLISECOND, MILLISECONDS),
    CLOCK(20, PR_MILLISECOND, MILLISECONDS),  CLOCK(50, PR_MILLISECOND, MILLISECONDS),
    CLOCK(100, PR_MILLISECOND, MILLISECONDS), CLOCK(200, PR_MILLISECOND, MILLISECONDS),
    CLOCK(500, PR_MILLISECOND, MILLISECONDS),
    CLOCK(1, PR_SECOND, SECONDS),  CLOCK(2, PR_SECOND, SECONDS),  CLOCK(5, PR_SECOND, SECONDS),
    CLOCK(10, PR_SECOND, SECONDS), CLOCK(15, PR_SECOND, SECONDS), CLOCK(30, PR_SECOND, SECONDS),
    CLOCK(1, PR_MINUTE, MINUTES),  CLOCK(2, PR_MINUTE, MINUTES),  CLOCK(5, PR_MINUTE, MINUTES),
    CLOCK(10, PR_MINUTE, MINUTES), CLOCK(15, PR_MINUTE, MINUTES), CLOCK(30, PR_MINUTE, MINUTES),
    CLOCK(1, PR_HOUR, MINUTES),    CLOCK(2, PR_HOUR, MINUTES),    CLOCK(3, PR_HOUR, MINUTES),
    CLOCK(6, PR_HOUR, MINUTES),    CLOCK(12, PR_HOUR, MINUTES),
    CALENDAR(1, STEP_DAYS, DAYS),       CALENDAR(2, STEP_DAYS, DAYS),
    CALENDAR(4, STEP_DAYS, DAYS),
    CALENDAR(1, STEP_WEEKS, DAYS),      CALENDAR(2, STEP_WEEKS, DAYS),
    CALENDAR(1, STEP_MONTHS, MONTHS),   CALENDAR(2, STEP_MONTHS, MONTHS),
    CALENDAR(3, STEP_MONTHS, MONTHS),   CALENDAR(6, STEP_MONTHS, MONTHS),
    CALENDAR(12, STEP_MONTHS, MONTHS),  CALENDAR(24, STEP_MONTHS, MONTHS),
    CALENDAR(60, STEP_MONTHS, MONTHS),  CALENDAR(120, STEP_MONTHS, MONTHS),
    CALENDAR(240, STEP_MONTHS, MONTHS), CALENDAR(600, STEP_MONTHS, MONTHS),
    CALENDAR(1200, STEP_MONTHS, MONTHS),
};
// clang-format on

PrTime time_of_seconds(double seconds)
{
    /* The years 1716 to 2223. A double holds such a moment to about a microsecond. */
    const double farthest = 8e9;
    const PrTime microsecond = 1000;
    return llround(clamp(seconds, -farthest, farthest) * 1e6) * microsecond;
}

static double usual_seconds(TimeStep step)
{
    static const double SECONDS_IN[] = {[STEP_NANOSECONDS] = 1e-9,
                                        [STEP_DAYS] = 86400,
                                        [STEP_WEEKS] = 7 * 86400,
                                        [STEP_MONTHS] = 30.44 * 86400};
    return SECONDS_IN[step.unit] * (double)step.count;
}

/* Among hours, midnight shows its date; among months, January shows its year. */
static Tick make_tick(PrTime time, Detail detail, const PrZone *zone)
{
    Civil civil = civil_from_time(time, zone);
    bool new_day = civil.hour == 0 && civil.minute == 0 && civil.second == 0;
    Tick tick = {.value = (double)time / PR_SECOND};
    PrBuffer text = {0};
    if (detail == MONTHS) {
        tick.major = civil.month == 1;
        time_append(&text, time, zone, tick.major ? "%Y" : "%b");
    } else if (detail == DAYS || (detail == MINUTES && new_day)) {
        tick.major = detail == MINUTES;
        buffer_format(&text, "%d ", civil.day);
        time_append(&text, time, zone, "%b");
    } else {
        time_append(&text, time, zone, detail == MINUTES ? "%H:%M" : "%H:%M:%S");
    }
    if (detail == MILLISECONDS) {
        buffer_format(&text, ".%03d", (int)(civil.nanosecond / PR_MILLISECOND));
    }
    tick.label = buffer_intern(&text);
    return tick;
}

/* The next tick. Flooring from half a step beyond it keeps hours round across a clock change. */
static PrTime next_tick(PrTime time, TimeStep step, const PrZone *zone)
{
    PrTime next = time_add(time, step, 1, zone);
    if (next == PR_NULL_INT || step.unit != STEP_NANOSECONDS) {
        return next;
    }
    PrTime round = time_floor(next + step.count / 2, step, zone);
    return round > time ? round : next;
}

static Ticks list_ticks(const TickRequest *request, const Interval *interval)
{
    Ticks ticks = {.range = request->range};
    PrTime first = time_of_seconds(request->range.low);
    PrTime last = time_of_seconds(request->range.high);
    PrTime time = time_floor(first, interval->step, request->zone);
    while (time != PR_NULL_INT && time <= last && ticks.count < PR_COUNT(ticks.items)) {
        if (time >= first) {
            ticks.items[ticks.count++] = make_tick(time, interval->detail, request->zone);
        }
        time = next_tick(time, interval->step, request->zone);
    }
    return ticks;
}

Ticks ticks_time(const TickRequest *request)
{
    double shortest = range_size(request->range) / (double)request->intervals;
    shortest = request->only_days ? fmax(shortest, (double)PR_DAY / PR_SECOND) : shortest;
    const Interval *interval = INTERVALS;
    while (interval + 1 < INTERVALS + PR_COUNT(INTERVALS) &&
           usual_seconds(interval->step) < shortest) {
        interval++;
    }
    Ticks ticks = list_ticks(request, interval);
    return ticks.count < 2 && interval > INTERVALS ? list_ticks(request, interval - 1) : ticks;
}
