/* The parts of a written time, shared by the readers of usual spellings and of patterns. */
#ifndef TIME_WRITTEN_H
#define TIME_WRITTEN_H

#include "text/take.h"
#include "time/calendar.h"

typedef enum HalfDay { HALF_DAY_UNSTATED, HALF_DAY_AM, HALF_DAY_PM } HalfDay;

/* A time as written, not yet checked. */
typedef struct WrittenTime {
    Civil civil;
    HalfDay half_day;
    bool order_unknown; /* day and month are as if the day came first, but may be swapped */
    bool has_offset;
    PrTime offset;
    PrText seconds; /* where the seconds and their decimals stand in the text; or empty */
} WrittenTime;

bool time_read_usual(PrText text, WrittenTime *written);
bool time_read_pattern(PrText text, const char *pattern, WrittenTime *written);
/* The first conversion in `pattern` that is not known, or NULL. */
const char *time_pattern_fault(const char *pattern);
/* A number of `unit` since 1970. With a `unit` of 0, the number's size decides. */
bool time_read_epoch(PrText text, PrTime unit, PrTime *time);

/* These follow the rules of base/take.h. Names are English, whole or shortened, in any case. */
bool take_month_name(PrText *rest, int *month);
bool take_weekday_name(PrText *rest);
/* Two digits, which stand for 1969 to 2068. */
bool take_short_year(PrText *rest, int *year);
/* The digits after a decimal mark; those past the ninth are dropped. */
bool take_decimals(PrText *rest, int *nanosecond);
/* With their decimals, if they have any. */
bool take_seconds(PrText *rest, WrittenTime *written);
bool take_half_day(PrText *rest, HalfDay *half_day);
/* "+05:30", "-0800", "+2". */
bool take_offset(PrText *rest, PrTime *offset);
/* An offset, "Z", an abbreviation, or both as in "GMT+1" and "+0000 UTC". */
bool take_zone(PrText *rest, WrittenTime *written);

#endif
