#include "parquet/written_times.h"

#include "lib/duckdb/duck.h"

/* As in the table plugin, numbers are times if they lie from 2001 to 2049. */
static const double EARLIEST_EPOCH_S = 1e9;
static const double LATEST_EPOCH_S = 2.5e9;
enum { UNIT_STEP = 1000 };

/* What a number counts, from seconds to nanoseconds; 0 if it is no time. */
static PrTime epoch_unit(double number)
{
    for (PrTime unit = PR_SECOND; unit > 0; unit /= UNIT_STEP) {
        double seconds = number * (double)unit / (double)PR_SECOND;
        if (seconds >= EARLIEST_EPOCH_S && seconds <= LATEST_EPOCH_S) {
            return unit;
        }
    }
    return 0;
}

void written_times_select_range(PrBuffer *sql, const char *column, bool is_text)
{
    for (size_t i = 0; i < 2; i++) {
        pr_append_string(sql, i == 0 ? "SELECT (min(" : ", (max(");
        sql_add_name(sql, column);
        pr_append_string(sql, ") FILTER (");
        sql_add_name(sql, column);
        pr_append_string(sql, is_text ? " ~ '\\d{4}[-/].*'))" : " <> 0))::VARCHAR");
    }
}

static bool is_time(const char *text)
{
    PrTime time = 0;
    double number = NAN;
    return pr_parse_number(pr_text_of(text), &number)
               ? epoch_unit(number) > 0
               : pr_parse_time(pr_text_of(text), NULL, NULL, &time);
}

bool written_times_fit(const char *least, const char *greatest)
{
    return is_time(least) && is_time(greatest);
}

static PrTime read_time(PrType type, PrValue value, const PrZone *zone)
{
    PrTime time = PR_NULL_INT;
    if (type == PR_TEXT) {
        return pr_parse_time(pr_text_of(value.text), NULL, zone, &time) ? time : PR_NULL_INT;
    }
    PrTime unit = epoch_unit(type == PR_REAL ? value.real : (double)value.integer);
    if (unit == 0 || type != PR_REAL) {
        return unit > 0 ? value.integer * unit : PR_NULL_INT;
    }
    /* A double holds such a time to about a microsecond. */
    return llround(value.real * (double)unit / UNIT_STEP) * UNIT_STEP;
}

int64_t written_times_read(PrType type, const PrValue *values, size_t count, const PrZone *zone,
                           PrValue *times)
{
    int64_t misfits = 0;
    for (size_t i = 0; i < count; i++) {
        times[i].integer = read_time(type, values[i], zone);
        misfits += times[i].integer == PR_NULL_INT && !pr_is_null(type, values[i]);
    }
    return misfits;
}
