/* Writing times. */
#include "time/calendar.h"

#include "base/buffer.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <time.h>

enum { ISO_SIZE = 48, LONGEST_CONVERSION = 128 };

/* Writes `width` digits and then `after`. */
static char *put_field(char *out, int number, int width, char after)
{
    for (int i = width - 1; i >= 0; i--) {
        out[i] = (char)('0' + number % 10);
        number /= 10;
    }
    out[width] = after;
    return out + width + 1;
}

static char *put_decimals(char *out, int nanosecond)
{
    int width = 9;
    while (nanosecond % 1000 == 0) {
        nanosecond /= 1000;
        width -= 3;
    }
    *out = '.';
    return put_field(out + 1, nanosecond, width, '\0') - 1;
}

static char *put_offset(char *out, PrTime offset)
{
    int seconds = (int)(llabs(offset) / PR_SECOND);
    *out++ = offset < 0 ? '-' : '+';
    out = put_field(out, seconds / 3600, 2, ':');
    out = put_field(out, seconds / 60 % 60, 2, ':');
    return (seconds % 60 != 0 ? put_field(out, seconds % 60, 2, '\0') : out) - 1;
}

void time_append_iso(PrBuffer *buffer, PrTime time, const PrZone *zone)
{
    Civil civil = civil_from_time(time, zone);
    char text[ISO_SIZE];
    char *out = put_field(text, civil.year, 4, '-');
    out = put_field(out, civil.month, 2, '-');
    out = put_field(out, civil.day, 2, 'T');
    out = put_field(out, civil.hour, 2, ':');
    out = put_field(out, civil.minute, 2, ':');
    out = put_field(out, civil.second, 2, '\0') - 1;
    if (civil.nanosecond != 0) {
        out = put_decimals(out, civil.nanosecond);
    }
    if (zone == NULL) {
        *out++ = 'Z';
    } else {
        out = put_offset(out, zone_offset(zone, time));
    }
    buffer_append(buffer, (PrText){text, (size_t)(out - text)});
}

static struct tm broken_down(PrTime time, const PrZone *zone)
{
    PrTime offset = zone_offset(zone, time);
    time_t wall = (time_t)(time_divide(time, PR_SECOND) + offset / PR_SECOND);
    struct tm fields;
    gmtime_r(&wall, &fields);
    fields.tm_gmtoff = (long)(offset / PR_SECOND);
    fields.tm_zone = zone_abbreviation(zone, time);
    return fields;
}

void time_append(PrBuffer *buffer, PrTime time, const PrZone *zone, const char *format)
{
    /* strftime would work out %s in the process's own zone. */
    PrBuffer pattern = {0};
    for (const char *at = format; *at != '\0';) {
        PrText piece = {at, at[0] == '%' && at[1] != '\0' ? 2 : 1};
        if (pr_text_is(piece, "%s")) {
            buffer_format(&pattern, "%" PRId64, time_divide(time, PR_SECOND));
        } else {
            buffer_append(&pattern, piece);
        }
        at += piece.size;
    }
    struct tm fields = broken_down(time, zone);
    size_t room = (pattern.size + 1) * LONGEST_CONVERSION;
    locale_t english = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *out = buffer_room(buffer, room);
    buffer_advance(buffer, strftime_l(out, room, buffer_text(&pattern).data, &fields, english));
    freelocale(english);
    buffer_release(&pattern);
}
