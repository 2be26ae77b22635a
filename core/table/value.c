#include "table/value.h"

#include "base/buffer.h"
#include "number/scan.h"
#include "table/unit.h"
#include "text/text.h"
#include "time/calendar.h"

#include <inttypes.h>

int value_compare(PrType type, PrValue a, PrValue b)
{
    bool a_is_null = pr_is_null(type, a);
    bool b_is_null = pr_is_null(type, b);
    if (a_is_null || b_is_null) {
        return a_is_null - b_is_null;
    }
    if (type == PR_TEXT) {
        return a.text == b.text ? 0 : text_compare_natural(a.text, b.text);
    }
    if (type == PR_REAL) {
        return (a.real > b.real) - (a.real < b.real);
    }
    return (a.integer > b.integer) - (a.integer < b.integer);
}

void value_append_exact(PrBuffer *buffer, PrType type, PrValue value, const PrZone *zone)
{
    if (pr_is_null(type, value)) {
        buffer_add(buffer, "");
    } else if (type == PR_TEXT) {
        buffer_add(buffer, value.text);
    } else if (type == PR_REAL) {
        number_append_exact(buffer, value.real);
    } else if (type == PR_TIME) {
        time_append_iso(buffer, value.integer, zone);
    } else {
        buffer_format(buffer, "%" PRId64, value.integer);
    }
}

/* Leaves out the seconds, and then the time of day, if they are zero. */
static void append_time(PrBuffer *buffer, PrTime time, const PrZone *zone)
{
    Civil civil = civil_from_time(time, zone);
    const char *format = "%Y-%m-%d";
    if (civil.second != 0 || civil.nanosecond != 0) {
        format = "%Y-%m-%d %H:%M:%S";
    } else if (civil.hour != 0 || civil.minute != 0) {
        format = "%Y-%m-%d %H:%M";
    }
    time_append(buffer, time, zone, format);
}

static void append_grouped(PrBuffer *buffer, int64_t integer)
{
    enum { GROUP = 1000 };
    if (integer > -GROUP && integer < GROUP) {
        buffer_format(buffer, "%s%" PRId64, integer < 0 ? "−" : "", imaxabs(integer));
        return;
    }
    append_grouped(buffer, integer / GROUP);
    buffer_format(buffer, ",%03" PRId64, imaxabs(integer % GROUP));
}

void value_append_figure(PrBuffer *buffer, const PrColumn *column, PrValue value,
                         const PrZone *zone)
{
    if (pr_is_null(column->type, value)) {
        buffer_add(buffer, "–");
    } else if (column->type == PR_BOOL) {
        buffer_add(buffer, value.integer != 0 ? "yes" : "no");
    } else if (column->type == PR_TIME) {
        append_time(buffer, value.integer, zone);
    } else if (column->type == PR_TEXT || column->role == PR_ROLE_KEY) {
        value_append_exact(buffer, column->type, value, zone);
    } else if (column->type == PR_INT && column->unit == NULL) {
        append_grouped(buffer, value.integer);
    } else {
        unit_append_figure(buffer, value_number(column->type, value), column->unit);
    }
}
