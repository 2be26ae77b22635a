/* From text and a format to a moment, one cell or a column at a time. */

#include "base/error.h"
#include "time/calendar.h"
#include "time/scan.h"
#include "time/written.h"

enum { MONTHS = 12, LONGEST_SECONDS = 12 /* "59.123456789" */, LONGEST_KNOWN = 64 };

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
    size_t size;               /* 0 if there is none */
    char model[LONGEST_KNOWN]; /* its text, with 0 for each digit that may differ */
    char bias[LONGEST_KNOWN];  /* carries a byte's XOR with the model to 128 if that is too much */
    bool has_free_minutes;
    size_t seconds_at;
    size_t seconds_size;
    PrTime last_digit; /* what the last decimal is worth */
    PrTime start;      /* of its hour if the minutes are free, or else of its minute */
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

static void free_digit(KnownTime *known, size_t at, int highest)
{
    known->model[at] = '0';
    known->bias[at] = (char)(INT8_MAX - highest);
}

/* Lets the minutes differ too, if "MM:" precedes the seconds and the clocks stay put in that hour.
 */
static void widen_to_hour(KnownTime *known, int minute, const PrZone *zone)
{
    if (known->seconds_at < strlen("0:00:")) {
        return;
    }
    size_t at = known->seconds_at - strlen("00:");
    const char *minutes = known->model + at;
    PrTime start = known->start - minute * PR_MINUTE;
    if (minutes[-1] == ':' && minutes[0] == '0' + minute / 10 && minutes[1] == '0' + minute % 10 &&
        minutes[2] == ':' && zone_offset(zone, start) == zone_offset(zone, start + PR_HOUR - 1)) {
        free_digit(known, at, 5);
        free_digit(known, at + 1, 9);
        known->has_free_minutes = true;
        known->start = start;
    }
}

static void remember_time(KnownTime *known, PrText text, const WrittenTime *written, PrTime time,
                          const TimeFormat *format, const PrZone *zone)
{
    PrText seconds = written->seconds;
    const Civil *civil = &written->civil;
    if (time == PR_NULL_INT || count_digits(seconds) != 2 || seconds.size > LONGEST_SECONDS ||
        civil->hour == 24 || civil->second == 60 || text.size < sizeof(uint64_t) ||
        text.size > LONGEST_KNOWN) {
        return;
    }
    *known = (KnownTime){.size = text.size,
                         .seconds_at = (size_t)(seconds.data - text.data),
                         .seconds_size = seconds.size,
                         .last_digit = PR_SECOND,
                         .start = time - civil->second * PR_SECOND - civil->nanosecond};
    memcpy(known->model, text.data, text.size);
    memset(known->bias, INT8_MAX, sizeof known->bias);
    free_digit(known, known->seconds_at, 5);
    free_digit(known, known->seconds_at + 1, 9);
    for (size_t i = strlen("59."); i < seconds.size; i++) {
        free_digit(known, known->seconds_at + i, 9);
        known->last_digit /= 10;
    }
    if (format->kind == FORMAT_USUAL) {
        widen_to_hour(known, civil->minute, zone);
    }
}

static inline uint64_t word_at(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Some byte has its top bit set unless the text's word at `at` fits the model. */
static inline uint64_t misfits(const KnownTime *known, const char *text, size_t at)
{
    uint64_t differences = word_at(text + at) ^ word_at(known->model + at);
    return differences | (differences + word_at(known->bias + at));
}

/* Three words cover the usual spellings, so the loop seldom runs. */
static inline bool is_like_known(const KnownTime *known, PrText text)
{
    const size_t word = sizeof(uint64_t);
    if (text.size != known->size) {
        return false;
    }
    size_t last = known->size - word;
    uint64_t found = misfits(known, text.data, 0) | misfits(known, text.data, last) |
                     misfits(known, text.data, last < word ? last : word);
    for (size_t at = 2 * word; at < last; at += word) {
        found |= misfits(known, text.data, at);
    }
    return (found & UINT64_C(0x8080808080808080)) == 0;
}

static inline int64_t two_digits(const char *text)
{
    return (text[0] - '0') * 10 + (text[1] - '0');
}

static inline PrTime read_like_known(const KnownTime *known, const char *text)
{
    const char *seconds = text + known->seconds_at;
    int64_t digits = two_digits(seconds);
    if (known->has_free_minutes) {
        digits += two_digits(seconds - strlen("00:")) * 60;
    }
    if (known->seconds_size == strlen("59.999")) {
        digits = digits * 1000 + two_digits(seconds + 3) * 10 + (seconds[5] - '0');
    } else {
        for (size_t i = strlen("59."); i < known->seconds_size; i++) {
            digits = digits * 10 + (seconds[i] - '0');
        }
    }
    return known->start + digits * known->last_digit;
}

/* Returns the first cell from `first` on that is not like the known one. */
static size_t read_run(const KnownTime *restrict known, PrCells cells, size_t first,
                       PrValue *restrict values)
{
    size_t i = first;
    for (; i < cells.count && is_like_known(known, cells.first[i * cells.stride]); i++) {
        values[i].integer = read_like_known(known, cells.first[i * cells.stride].data);
    }
    return i;
}

size_t scan_times(PrCells cells, const char *format, const PrZone *zone, PrValue *values)
{
    TimeFormat parsed = format_of(format);
    KnownTime known = {0};
    size_t nulls = 0;
    for (size_t i = 0; i < cells.count;) {
        PrText text = cells.first[i * cells.stride];
        WrittenTime written;
        values[i].integer = read_time(text, &parsed, zone, &written);
        remember_time(&known, text, &written, values[i].integer, &parsed, zone);
        nulls += values[i].integer == PR_NULL_INT ? 1 : 0;
        i = known.size > 0 ? read_run(&known, cells, i + 1, values) : i + 1;
    }
    return nulls;
}
