/* From text and a format to a moment, one cell or a column at a time. */

#include "base/error.h"
#include "time/calendar.h"
#include "time/scan.h"
#include "time/written.h"

enum { MONTHS = 12, LONGEST_SECONDS = 12 /* "59.123456789" */ };

typedef enum FormatKind { FORMAT_UNKNOWN, FORMAT_USUAL, FORMAT_EPOCH, FORMAT_PATTERN } FormatKind;

typedef struct TimeFormat {
    const char *text;
    FormatKind kind;
    PrDateOrder order;
    PrTime epoch_unit;
} TimeFormat;

/* The last cell that was read in full. Most cells of a log differ from it only in their minutes
 * and seconds. */
typedef struct KnownTime {
    PrText text;
    size_t
        fixed_size; /* what precedes the minutes; or the seconds, if the minutes must not differ */
    size_t seconds_at;
    size_t seconds_size;
    PrTime last_digit; /* what the last decimal is worth */
    PrTime start;      /* of its hour, or of its minute */
} KnownTime;

static TimeFormat format_of(const char *text)
{
    static const TimeFormat NAMED[] = {
        {.text = "day-first", .kind = FORMAT_USUAL, .order = PR_ORDER_DAY_FIRST},
        {.text = "month-first", .kind = FORMAT_USUAL, .order = PR_ORDER_MONTH_FIRST},
        {.text = "epoch", .kind = FORMAT_EPOCH},
        {.text = "epoch_s", .kind = FORMAT_EPOCH, .epoch_unit = PR_SECOND},
        {.text = "epoch_ms", .kind = FORMAT_EPOCH, .epoch_unit = PR_MILLISECOND},
        {.text = "epoch_us", .kind = FORMAT_EPOCH, .epoch_unit = 1000},
        {.text = "epoch_ns", .kind = FORMAT_EPOCH, .epoch_unit = 1},
    };
    if (text == NULL) {
        return (TimeFormat){.kind = FORMAT_USUAL};
    }
    if (strchr(text, '%') != NULL) {
        return (TimeFormat){.text = text, .kind = FORMAT_PATTERN};
    }
    for (size_t i = 0; i < PR_COUNT(NAMED); i++) {
        if (strcmp(text, NAMED[i].text) == 0) {
            return NAMED[i];
        }
    }
    return (TimeFormat){.kind = FORMAT_UNKNOWN};
}

bool scan_check_time_format(const char *format, PrError *error)
{
    FormatKind kind = format_of(format).kind;
    if (kind == FORMAT_UNKNOWN) {
        return error_set(error,
                         "unknown time format \"%s\"; use day-first, month-first, epoch, epoch_s, "
                         "epoch_ms, epoch_us, epoch_ns, or a pattern such as %%d/%%m/%%Y %%H:%%M",
                         format);
    }
    const char *fault = kind == FORMAT_PATTERN ? time_pattern_fault(format) : NULL;
    if (fault != NULL) {
        return error_set(error,
                         "the time format \"%s\" has the unknown field %.2s; use %%Y %%y %%m %%d "
                         "%%j %%b %%a %%H %%I %%p %%M %%S %%f %%z or %%s",
                         format, fault);
    }
    return true;
}

static PrDateOrder order_of(const WrittenTime *written)
{
    int first = written->civil.day;
    int second = written->civil.month;
    if (!written->order_unknown || first == second || first == 0 || second == 0 ||
        (first > MONTHS && second > MONTHS)) {
        return PR_ORDER_NONE;
    }
    if (first > MONTHS) {
        return PR_ORDER_DAY_FIRST;
    }
    return second > MONTHS ? PR_ORDER_MONTH_FIRST : PR_ORDER_EITHER;
}

PrDateOrder scan_date_order(PrText text)
{
    WrittenTime written = {0};
    return time_read_usual(text, &written) ? order_of(&written) : PR_ORDER_NONE;
}

static bool settle_order(WrittenTime *written, PrDateOrder wanted)
{
    PrDateOrder order = wanted != PR_ORDER_NONE ? wanted : order_of(written);
    if (written->order_unknown && order == PR_ORDER_MONTH_FIRST) {
        int month = written->civil.day;
        written->civil.day = written->civil.month;
        written->civil.month = month;
    }
    return order != PR_ORDER_EITHER;
}

/* A leap second and 24:00 are allowed, and carry over. */
static bool is_on_calendar(const Civil *civil)
{
    bool ends_day = civil->hour == 24 && civil->minute + civil->second + civil->nanosecond == 0;
    return civil->month >= 1 && civil->month <= MONTHS && civil->day >= 1 &&
           civil->day <= civil_days_in_month(civil->year, civil->month) &&
           (civil->hour < 24 || ends_day) && civil->minute < 60 && civil->second <= 60;
}

static PrTime moment_of(const WrittenTime *written, const PrZone *zone)
{
    Civil civil = written->civil;
    if (written->half_day != HALF_DAY_UNSTATED) {
        if (civil.hour > 12) {
            return PR_NULL_INT;
        }
        civil.hour = civil.hour % 12 + (written->half_day == HALF_DAY_PM ? 12 : 0);
    }
    if (!is_on_calendar(&civil)) {
        return PR_NULL_INT;
    }
    PrTime time = civil_to_time(&civil, written->has_offset ? NULL : zone);
    return written->has_offset && time != PR_NULL_INT ? time - written->offset : time;
}

/* PR_NULL_INT if the text does not match. */
static PrTime read_time(PrText text, const TimeFormat *format, const PrZone *zone,
                        WrittenTime *written)
{
    *written = (WrittenTime){0};
    if (format->kind == FORMAT_EPOCH) {
        PrTime time;
        return time_read_epoch(text, format->epoch_unit, &time) ? time : PR_NULL_INT;
    }
    bool matches = format->kind == FORMAT_PATTERN
                       ? time_read_pattern(text, format->text, written)
                       : format->kind == FORMAT_USUAL && time_read_usual(text, written) &&
                             settle_order(written, format->order);
    return matches ? moment_of(written, zone) : PR_NULL_INT;
}

bool scan_time_as(PrText text, const char *format, const PrZone *zone, PrTime *time)
{
    TimeFormat parsed = format_of(format);
    WrittenTime written;
    PrTime found = read_time(text, &parsed, zone, &written);
    if (found != PR_NULL_INT) {
        *time = found;
    }
    return found != PR_NULL_INT;
}

bool scan_time(PrText text, const PrZone *zone, PrTime *time)
{
    return scan_time_as(text, NULL, zone, time);
}

/* Lets the minutes differ too, if "MM:" precedes the seconds and the clocks stay put in that hour.
 */
static void widen_to_hour(KnownTime *known, int minute, const PrZone *zone)
{
    if (known->seconds_at < strlen("0:00:")) {
        return;
    }
    const char *minutes = known->text.data + known->seconds_at - strlen("00:");
    PrTime start = known->start - minute * PR_MINUTE;
    if (minutes[-1] == ':' && minutes[0] == '0' + minute / 10 && minutes[1] == '0' + minute % 10 &&
        minutes[2] == ':' && zone_offset(zone, start) == zone_offset(zone, start + PR_HOUR - 1)) {
        known->fixed_size = known->seconds_at - strlen("00:");
        known->start = start;
    }
}

static void remember_time(KnownTime *known, PrText text, const WrittenTime *written, PrTime time,
                          const TimeFormat *format, const PrZone *zone)
{
    PrText seconds = written->seconds;
    const Civil *civil = &written->civil;
    if (time == PR_NULL_INT || count_digits(seconds) != 2 || seconds.size > LONGEST_SECONDS ||
        civil->hour == 24 || civil->second == 60) {
        return;
    }
    *known = (KnownTime){.text = text,
                         .seconds_at = (size_t)(seconds.data - text.data),
                         .seconds_size = seconds.size,
                         .last_digit = PR_SECOND,
                         .start = time - civil->second * PR_SECOND - civil->nanosecond};
    for (size_t i = strlen("59."); i < seconds.size; i++) {
        known->last_digit /= 10;
    }
    known->fixed_size = known->seconds_at;
    if (format->kind == FORMAT_USUAL) {
        widen_to_hour(known, civil->minute, zone);
    }
}

/* A date and an hour take two words, which compare without a call. */
static inline bool starts_alike(const char *a, const char *b, size_t size)
{
    const size_t word = sizeof(uint64_t);
    if (size < word || size > 2 * word) {
        return memcmp(a, b, size) == 0;
    }
    return memcmp(a, b, word) == 0 && memcmp(a + size - word, b + size - word, word) == 0;
}

static inline bool read_like_known(const KnownTime *known, PrText text, PrTime *time)
{
    const char *model = known->text.data;
    size_t end = known->seconds_at + known->seconds_size;
    if (model == NULL || text.size != known->text.size ||
        !starts_alike(text.data, model, known->fixed_size) ||
        (end < text.size && memcmp(text.data + end, model + end, text.size - end) != 0)) {
        return false;
    }
    const char *seconds = text.data + known->seconds_at;
    bool matches = seconds[0] >= '0' && seconds[0] <= '5' && pr_is_digit(seconds[1]) &&
                   (known->seconds_size == 2 || seconds[2] == model[known->seconds_at + 2]);
    int64_t digits = (seconds[0] - '0') * 10 + (seconds[1] - '0');
    for (size_t i = strlen("59."); i < known->seconds_size; i++) {
        matches &= pr_is_digit(seconds[i]);
        digits = digits * 10 + (seconds[i] - '0');
    }
    PrTime start = known->start;
    if (known->fixed_size < known->seconds_at) {
        const char *minutes = text.data + known->fixed_size;
        matches &=
            minutes[0] >= '0' && minutes[0] <= '5' && pr_is_digit(minutes[1]) && minutes[2] == ':';
        start += matches ? ((minutes[0] - '0') * 10 + (minutes[1] - '0')) * PR_MINUTE : 0;
    }
    *time = matches ? start + digits * known->last_digit : PR_NULL_INT;
    return matches;
}

size_t scan_times(PrCells cells, const char *format, const PrZone *zone, PrValue *values)
{
    TimeFormat parsed = format_of(format);
    KnownTime known = {0};
    size_t nulls = 0;
    for (size_t i = 0; i < cells.count; i++) {
        PrText text = cells.first[i * cells.stride];
        if (!read_like_known(&known, text, &values[i].integer)) {
            WrittenTime written;
            values[i].integer = read_time(text, &parsed, zone, &written);
            remember_time(&known, text, &written, values[i].integer, &parsed, zone);
            nulls += values[i].integer == PR_NULL_INT ? 1 : 0;
        }
    }
    return nulls;
}
