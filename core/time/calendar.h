/* Time zones and calendar arithmetic. Only the zone "local" depends on TZ. Any thread may call. */
#ifndef TIME_CALENDAR_H
#define TIME_CALENDAR_H

#include <perfreport/types.h>

/* Rounds down, also before 1970. `divisor` is positive. */
static inline int64_t time_divide(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0 ? 1 : 0);
}

/* "UTC", "Europe/Berlin", "+05:30", or "local" for the machine's own. */
bool zone_find(const char *name, const PrZone **zone, PrError *error);
const char *zone_name(const PrZone *zone);
/* "CEST", or the zone's name where it has no such thing. */
const char *zone_abbreviation(const PrZone *zone, PrTime time);
/* What to add to UTC to get the wall clock at that moment. */
PrTime zone_offset(const PrZone *zone, PrTime time);
/* The moment a wall clock shows `wall`: the first of two, or moved forward out of a gap. */
PrTime zone_from_wall(const PrZone *zone, PrTime wall);

typedef struct Civil {
    int year;
    int month; /* 1 to 12 */
    int day;   /* from 1 */
    int hour;
    int minute;
    int second;
    int nanosecond;
    int weekday; /* Monday is 0; not read by civil_to_time */
} Civil;

Civil civil_from_time(PrTime time, const PrZone *zone);
/* Fields past their range carry over. Years outside 1678 to 2261 give PR_NULL_INT. */
PrTime civil_to_time(const Civil *civil, const PrZone *zone);
int civil_days_in_month(int year, int month);

typedef enum StepUnit { STEP_NANOSECONDS, STEP_DAYS, STEP_WEEKS, STEP_MONTHS } StepUnit;

/* Days, weeks (from Monday) and months follow the zone's calendar; a year is 12 months. */
typedef struct TimeStep {
    StepUnit unit;
    int64_t count;
} TimeStep;

/* "500ms", "5min", "1h", "7d", "2w", "1mo", "1y", "day", "2 weeks", "quarter". */
bool time_step_parse(PrText text, TimeStep *step);
/* The start of the step that holds `time`. Short steps align with the wall clock, and the two
 * passes through a repeated hour stay apart. */
PrTime time_floor(PrTime time, TimeStep step, const PrZone *zone);
/* `time` moved by `steps` steps, either way; PR_NULL_INT if that is out of range. */
PrTime time_add(PrTime time, TimeStep step, int64_t steps, const PrZone *zone);

/* ISO 8601 on the zone's clock, with its offset ("Z" for UTC), and 0, 3, 6 or 9 decimals. */
void time_append_iso(PrBuffer *buffer, PrTime time, const PrZone *zone);
/* strftime's conversions, in English. */
void time_append(PrBuffer *buffer, PrTime time, const PrZone *zone, const char *format);

#endif
