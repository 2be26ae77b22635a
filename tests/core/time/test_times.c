/* The C library's own calendar and zones give the expected values. */
#include "base/buffer.h"
#include "time/calendar.h"

#include "tests/support/unit.h"
#include "time/scan.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 3000, TEXT_SIZE = 48, COLUMN_ROWS = 400 };

/* date -u -d '2026-03-02 20:15' +%s */
#define EVENING (1772482500 * PR_SECOND)

static const PrZone *zone_called(const char *name)
{
    const PrZone *zone;
    PrError error;
    assert_true(zone_find(name, &zone, &error));
    return zone;
}

static PrTime time_of(const char *text, const char *format, const PrZone *zone)
{
    PrTime time = PR_NULL_INT;
    scan_time_as(pr_text_of(text), format, zone, &time);
    return time;
}

static void assert_time(PrTime time, const PrZone *zone, const char *expected)
{
    PrBuffer text = {0};
    time_append_iso(&text, time, zone);
    assert_string_equal(text.data, expected);
    buffer_release(&text);
}

TEST(spellings_of_one_moment)
{
    static const char *const CASES[][2] = {
        {"2026-03-02T20:15:00Z"},
        {"2026/03/02 20:15:00.000"},
        {"2026-3-2 20:15"},
        {"2026-03-03T04:15:00+08:00"},
        {"2026-03-02 12:15:00 -0800"},
        {"20260302-201500"},
        {"20260302 20:15:00"},
        {"2.3.2026 20:15"},
        {"2 Mar 2026 8:15 PM"},
        {"March 2nd, 2026 at 8:15 p.m."},
        {"Mon Mar  2 21:15:00 CET 2026"},
        {"Mon, 02 Mar 2026 20:15:00 GMT"},
        {"02/Mar/2026:21:15:00 +0100"},
        {"02/03/2026 20:15", "day-first"},
        {"3/2/26 8:15:00 PM", "month-first"},
        {"1772482500", "epoch"},
        {"1772482500000", "epoch"},
        {"1.7724825e9", "epoch"},
        {"1772482500000000", "epoch_us"},
        {"2026 061 20h15", "%Y %j %Hh%M"},
        {"2026-03-02_20:15:00,000", "%F_%H:%M:%S,%f"},
    };
    for (size_t i = 0; i < PR_COUNT(CASES); i++) {
        if (time_of(CASES[i][0], CASES[i][1], NULL) != EVENING) {
            fail_msg("misread %s", CASES[i][0]);
        }
    }
    assert_int_equal(time_of("2026-03-02 20:15:00.123456789", NULL, NULL), EVENING + 123456789);
}

TEST(impossible_and_ambiguous_times_are_refused)
{
    static const char *const TEXTS[] = {"",
                                        "20260302",
                                        "1772482500",
                                        "02/03/2026",
                                        "2026-02-29",
                                        "2026-13-01",
                                        "2026-03-02 24:01",
                                        "2026-03-02 20:60",
                                        "2026-03-02 13:00 PM",
                                        "1.2.3",
                                        "2300-01-01",
                                        "2026-03-02 20:15 soon"};
    for (size_t i = 0; i < PR_COUNT(TEXTS); i++) {
        if (time_of(TEXTS[i], NULL, NULL) != PR_NULL_INT) {
            fail_msg("accepted %s", TEXTS[i]);
        }
    }
    PrError error;
    assert_false(scan_check_time_format("%Y-%Q", &error));
    assert_non_null(strstr(error.message, "%Q"));
    assert_false(scan_check_time_format("american", &error));
}

TEST(dates_tell_their_order)
{
    assert_int_equal(scan_date_order(pr_text_of("25/03/2026")), PR_ORDER_DAY_FIRST);
    assert_int_equal(scan_date_order(pr_text_of("03-25-2026 10:00")), PR_ORDER_MONTH_FIRST);
    assert_int_equal(scan_date_order(pr_text_of("03/11/2026")), PR_ORDER_EITHER);
    assert_int_equal(scan_date_order(pr_text_of("03/03/2026")), PR_ORDER_NONE);
    assert_int_equal(scan_date_order(pr_text_of("2026-03-11")), PR_ORDER_NONE);
}

static void assert_like_localtime(const char *name, int64_t first_second, int64_t seconds)
{
    const PrZone *zone = zone_called(name);
    setenv("TZ", name, 1);
    tzset();
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        time_t second = first_second + (time_t)random_below(&seed, (size_t)seconds);
        struct tm fields;
        localtime_r(&second, &fields);
        Civil civil = civil_from_time(second * PR_SECOND, zone);
        const int ours[] = {civil.year,   civil.month,  civil.day,    civil.hour,
                            civil.minute, civil.second, civil.weekday};
        const int theirs[] = {fields.tm_year + 1900,   fields.tm_mon + 1, fields.tm_mday,
                              fields.tm_hour,          fields.tm_min,     fields.tm_sec,
                              (fields.tm_wday + 6) % 7};
        assert_memory_equal(ours, theirs, sizeof ours);
        /* A repeated hour reads back as its first pass. */
        assert_in_range(second * PR_SECOND - civil_to_time(&civil, zone), 0, PR_HOUR);
    }
}

TEST(calendars_equal_the_c_library)
{
    const int64_t year = 365 * 86400;
    assert_like_localtime("UTC", -290 * year, 580 * year);
    assert_like_localtime("Europe/Berlin", 10 * year, 80 * year);
    assert_like_localtime("America/New_York", 10 * year, 80 * year);
    assert_like_localtime("Australia/Lord_Howe", 20 * year, 40 * year);
}

TEST(zones_by_name_and_offset)
{
    assert_int_equal(zone_offset(zone_called("+05:30"), 0), 330 * PR_MINUTE);
    assert_int_equal(zone_offset(zone_called("UTC+2"), 0), 2 * PR_HOUR);
    const PrZone *zone;
    PrError error;
    assert_false(zone_find("Europe/Atlantis", &zone, &error));
    assert_false(zone_find("../zoneinfo/UTC", &zone, &error));
}

TEST(steps_follow_the_clocks_when_they_change)
{
    const PrZone *berlin = zone_called("Europe/Berlin");
    const TimeStep hour = {STEP_NANOSECONDS, PR_HOUR};
    const TimeStep day = {STEP_DAYS, 1};
    assert_time(time_of("2026-03-29 02:30", NULL, berlin), berlin, "2026-03-29T03:30:00+02:00");
    PrTime repeated = time_of("2026-10-25 02:30", NULL, berlin);
    assert_time(time_floor(repeated, hour, berlin), berlin, "2026-10-25T02:00:00+02:00");
    assert_time(time_floor(repeated + PR_HOUR, hour, berlin), berlin, "2026-10-25T02:00:00+01:00");
    PrTime midnight = time_floor(repeated + PR_HOUR, day, berlin);
    assert_int_equal(time_add(midnight, day, 1, berlin) - midnight, 25 * PR_HOUR);
}

TEST(weeks_and_months)
{
    TimeStep step;
    PrTime last_of_january = time_of("2024-01-31 12:00", NULL, NULL);
    assert_true(time_step_parse(pr_text_of("1mo"), &step));
    assert_time(time_add(last_of_january, step, 1, NULL), NULL, "2024-02-29T12:00:00Z");
    assert_int_equal(time_add(last_of_january, step, 5000, NULL), PR_NULL_INT);
    assert_true(time_step_parse(pr_text_of("week"), &step));
    assert_time(time_floor(last_of_january, step, NULL), NULL, "2024-01-29T00:00:00Z");
    assert_true(time_step_parse(pr_text_of("quarter"), &step));
    assert_time(time_floor(EVENING, step, NULL), NULL, "2026-01-01T00:00:00Z");
    assert_false(time_step_parse(pr_text_of("0s"), &step));
}

/* The column's shortcut is checked against cells read singly, with a byte spoiled now and then. */
static void assert_column_like_cells(const char *pattern, const char *ending, uint64_t *seed)
{
    const PrZone *zone = zone_called("Europe/Berlin");
    char texts[COLUMN_ROWS][TEXT_SIZE];
    PrText cells[COLUMN_ROWS];
    PrValue values[COLUMN_ROWS];
    time_t second = (time_t)(time_of("2026-03-29 01:55", NULL, NULL) / PR_SECOND);
    for (size_t i = 0; i < COLUMN_ROWS;
         i++, second += (time_t)random_below(seed, i % 16 == 0 ? 600 : 4)) {
        struct tm fields;
        size_t size = strftime(texts[i], TEXT_SIZE, pattern, gmtime_r(&second, &fields));
        if (texts[i][size - 1] == '.') {
            size += (size_t)sprintf(texts[i] + size, "%03zu", random_below(seed, 1000));
        }
        size += (size_t)sprintf(texts[i] + size, "%s", ending);
        if (random_below(seed, 8) == 0) {
            texts[i][random_below(seed, size)] = "0679:./x"[random_below(seed, 8)];
        }
        cells[i] = (PrText){texts[i], size};
    }
    size_t nulls = scan_times((PrCells){cells, 1, COLUMN_ROWS}, NULL, zone, values);
    for (size_t i = 0; i < COLUMN_ROWS; i++) {
        assert_int_equal(values[i].integer, time_of(texts[i], NULL, zone));
        nulls -= values[i].integer == PR_NULL_INT ? 1 : 0;
    }
    assert_int_equal(nulls, 0);
}

TEST(a_column_equals_its_cells)
{
    uint64_t seed = 2;
    for (int round = 0; round < 10; round++) {
        assert_column_like_cells("%Y/%m/%d %H:%M:%S.", "", &seed);
        assert_column_like_cells("%Y-%m-%dT%H:%M:%S", "+08:00", &seed);
        assert_column_like_cells("%Y-%m-%dT%H:%M:%S.", "456789Z", &seed);
        assert_column_like_cells("%d.%m.%Y %I:%M:%S %p", "", &seed);
    }
}

TEST(times_are_written_on_the_zones_clock)
{
    PrBuffer text = {0};
    time_append(&text, EVENING, zone_called("Asia/Tokyo"), "%a %-d %b %H:%M %Z %s");
    assert_string_equal(text.data, "Tue 3 Mar 05:15 JST 1772482500");
    buffer_release(&text);
    assert_time(EVENING + 1500, NULL, "2026-03-02T20:15:00.000001500Z");
    assert_time(-PR_MILLISECOND, NULL, "1969-12-31T23:59:59.999Z");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_one_moment),
        cmocka_unit_test(impossible_and_ambiguous_times_are_refused),
        cmocka_unit_test(dates_tell_their_order),
        cmocka_unit_test(calendars_equal_the_c_library),
        cmocka_unit_test(zones_by_name_and_offset),
        cmocka_unit_test(steps_follow_the_clocks_when_they_change),
        cmocka_unit_test(weeks_and_months),
        cmocka_unit_test(a_column_equals_its_cells),
        cmocka_unit_test(times_are_written_on_the_zones_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
