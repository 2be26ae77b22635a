#include "table/unit.h"

#include "base/buffer.h"
#include "text/text.h"

#include <stdio.h>
#include <stdlib.h>

#define MINUS "−"

enum { FIGURE_DIGITS = 3, MOST_DECIMALS = 17, MOST_PERCENT_DECIMALS = 4 };

/* Outside this range a figure is printed with an exponent. */
static const double SMALLEST_PLAIN = 1e-5;
static const double LARGEST_PLAIN = 1e15;
/* Clocks are quoted as "1,980 MHz", so they keep their unit for one digit more. */
static const double LARGEST_CLOCK = 1e4;

typedef struct Rung {
    const char *name;
    double in_base;
} Rung;

enum { LADDER_RUNGS = 8 };

/* Units that a figure may move between, ascending. */
typedef struct Ladder {
    UnitFamily family;
    bool binary;
    Rung rungs[LADDER_RUNGS];
} Ladder;

/* A unit belongs to the first ladder that has it. */
// clang-format off
static const Ladder LADDERS[] = {
    {UNIT_DURATION, false, {{"ns", 1e-9}, {"µs", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60},
                            {"h", 3600}, {"d", 86400}}},
    {UNIT_BYTES, true, {{"B", 1}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
                        {"TiB", 0x1p40}, {"PiB", 0x1p50}, {"EiB", 0x1p60}}},
    {UNIT_BYTES, false, {{"B", 1}, {"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}, {"TB", 1e12},
                         {"PB", 1e15}, {"EB", 1e18}}},
    {UNIT_BYTE_RATE, true, {{"B/s", 1}, {"KiB/s", 0x1p10}, {"MiB/s", 0x1p20}, {"GiB/s", 0x1p30},
                            {"TiB/s", 0x1p40}, {"PiB/s", 0x1p50}}},
    {UNIT_BYTE_RATE, false, {{"B/s", 1}, {"kB/s", 1e3}, {"MB/s", 1e6}, {"GB/s", 1e9},
                             {"TB/s", 1e12}, {"PB/s", 1e15}}},
    {UNIT_POWER, false, {{"µW", 1e-6}, {"mW", 1e-3}, {"W", 1}, {"kW", 1e3}, {"MW", 1e6},
                         {"GW", 1e9}}},
    {UNIT_ENERGY, false, {{"µJ", 1e-6}, {"mJ", 1e-3}, {"J", 1}, {"kJ", 1e3}, {"MJ", 1e6},
                          {"GJ", 1e9}}},
    {UNIT_ENERGY, false, {{"Wh", 3.6e3}, {"kWh", 3.6e6}, {"MWh", 3.6e9}, {"GWh", 3.6e12}}},
    {UNIT_FREQUENCY, false, {{"Hz", 1}, {"kHz", 1e3}, {"MHz", 1e6}, {"GHz", 1e9}}},
    {UNIT_SHARE, false, {{"%", 0.01}}},
};

static const char *const SPELLINGS[][2] = {
    {"us", "µs"}, {"μs", "µs"}, {"usec", "µs"}, {"msec", "ms"}, {"sec", "s"}, {"seconds", "s"},
    {"minutes", "min"}, {"hours", "h"}, {"days", "d"}, {"bytes", "B"}, {"KB", "kB"},
    {"bytes/s", "B/s"}, {"KB/s", "kB/s"}, {"uW", "µW"}, {"uJ", "µJ"}, {"percent", "%"},
};
// clang-format on

typedef struct KnownUnit {
    const Ladder *ladder; /* NULL if the unit is only a suffix */
    size_t rung;
    double in_base;
} KnownUnit;

static const char *usual_spelling(const char *unit)
{
    for (size_t i = 0; i < PR_COUNT(SPELLINGS); i++) {
        if (unit[0] == SPELLINGS[i][0][0] && strcmp(unit, SPELLINGS[i][0]) == 0) {
            return SPELLINGS[i][1];
        }
    }
    return unit;
}

static KnownUnit find_unit(const char *unit)
{
    bool ratio = text_equal(unit, "ratio");
    const char *name = ratio ? "%" : usual_spelling(unit != NULL ? unit : "");
    for (const Ladder *ladder = LADDERS; ladder < LADDERS + PR_COUNT(LADDERS); ladder++) {
        for (size_t i = 0; ladder->rungs[i].name != NULL; i++) {
            if (name[0] == ladder->rungs[i].name[0] && strcmp(name, ladder->rungs[i].name) == 0) {
                return (KnownUnit){ladder, i, ratio ? 1 : ladder->rungs[i].in_base};
            }
        }
    }
    return (KnownUnit){.in_base = 1};
}

UnitMeaning unit_meaning(const char *unit)
{
    KnownUnit known = find_unit(unit);
    return (UnitMeaning){known.ladder != NULL ? known.ladder->family : UNIT_PLAIN, known.in_base};
}

static size_t handiest_rung(KnownUnit known, double magnitude)
{
    bool clock = known.ladder->family == UNIT_FREQUENCY;
    if (magnitude == 0 || (clock && magnitude >= 1 && magnitude < LARGEST_CLOCK)) {
        return known.rung;
    }
    /* What would round up to the next rung belongs to it: "1 s", not "1,000 ms". */
    const double rounds_up = 0.9995;
    const Rung *rungs = known.ladder->rungs;
    size_t rung = 0;
    while (rungs[rung + 1].name != NULL &&
           magnitude * known.in_base >= rungs[rung + 1].in_base * rounds_up) {
        rung++;
    }
    return rung;
}

UnitScale unit_scale(double magnitude, const char *unit)
{
    KnownUnit known = find_unit(unit);
    if (known.ladder == NULL) {
        return (UnitScale){.name = unit != NULL && unit[0] != '\0' ? unit : NULL, .size = 1};
    }
    Rung rung = known.ladder->rungs[handiest_rung(known, fabs(magnitude))];
    return (UnitScale){rung.name, rung.in_base / known.in_base, known.ladder->binary};
}

void unit_append_number(PrBuffer *buffer, double value, int decimals)
{
    char digits[sizeof "." + 309 + MOST_DECIMALS];
    snprintf(digits, sizeof digits, "%.*f", decimals < MOST_DECIMALS ? decimals : MOST_DECIMALS,
             fabs(value));
    if (value < 0 && digits[strspn(digits, "0.")] != '\0') {
        buffer_add(buffer, MINUS);
    }
    size_t whole = strcspn(digits, ".");
    for (size_t i = 0; i < whole; i++) {
        if (i > 0 && (whole - i) % 3 == 0) {
            buffer_add_char(buffer, ',');
        }
        buffer_add_char(buffer, digits[i]);
    }
    buffer_add(buffer, digits + whole);
}

/* Like unit_append_number, without zeros at the end of the fraction. */
static void append_trimmed(PrBuffer *buffer, double value, int decimals)
{
    unit_append_number(buffer, value, decimals);
    if (decimals > 0) {
        while (buffer->data[buffer->size - 1] == '0') {
            buffer->size--;
        }
        buffer->size -= buffer->data[buffer->size - 1] == '.';
        buffer->data[buffer->size] = '\0';
    }
}

void unit_append_scientific(PrBuffer *buffer, double value, int digits)
{
    char text[sizeof "-1.e-308" + MOST_DECIMALS];
    int decimals = (digits < MOST_DECIMALS ? digits : MOST_DECIMALS) - 1;
    snprintf(text, sizeof text, "%.*e", decimals, value);
    size_t mantissa = strcspn(text, "e");
    long exponent = text[mantissa] != '\0' ? strtol(text + mantissa + 1, NULL, 10) : 0;
    while (decimals > 0 && text[mantissa - 1] == '0') {
        mantissa--;
    }
    mantissa -= text[mantissa - 1] == '.';
    size_t sign = text[0] == '-';
    buffer_format(buffer, "%s%.*se%s%ld", value < 0 ? MINUS : "", (int)(mantissa - sign),
                  text + sign, exponent < 0 ? MINUS : "", labs(exponent));
}

void unit_append_name(PrBuffer *buffer, const char *name)
{
    if (name != NULL) {
        bool attached = text_equal(name, "%") || text_equal(name, "×") || text_equal(name, "x") ||
                        text_equal(name, "°") || name[0] == '/';
        buffer_add(buffer, attached ? "" : " ");
        buffer_add(buffer, name);
    }
}

static int figure_decimals(double magnitude, bool percent)
{
    if (magnitude == 0) {
        return 0;
    }
    int decimals = FIGURE_DIGITS - 1 - (int)floor(log10(magnitude));
    /* "100%" would claim that nothing is missing. */
    while (percent && magnitude < 100 && decimals < MOST_PERCENT_DECIMALS &&
           100 - magnitude <= 0.5 * pow(10, -decimals)) {
        decimals++;
    }
    return decimals > 0 ? decimals : 0;
}

static void append_scaled(PrBuffer *buffer, double value, const char *name)
{
    double magnitude = fabs(value);
    if (isinf(value)) {
        buffer_add(buffer, value < 0 ? MINUS "∞" : "∞");
    } else if (magnitude >= LARGEST_PLAIN || (magnitude > 0 && magnitude < SMALLEST_PLAIN)) {
        unit_append_scientific(buffer, value, FIGURE_DIGITS);
    } else {
        append_trimmed(buffer, value, figure_decimals(magnitude, text_equal(name, "%")));
    }
    unit_append_name(buffer, name);
}

/* "2 min 5 s", "3 h", "2 d 4 h". False if the time is too short or too long for that. */
static bool append_long_duration(PrBuffer *buffer, double seconds)
{
    static const Rung PARTS[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    const double shortest = 59.95;
    const double longest = 100 * 86400.0;
    double magnitude = fabs(seconds);
    if (magnitude < shortest || magnitude >= longest) {
        return false;
    }
    size_t large = 1;
    while (large + 1 < PR_COUNT(PARTS) &&
           magnitude + PARTS[large - 1].in_base / 2 >= PARTS[large + 1].in_base) {
        large++;
    }
    long small_parts = lround(magnitude / PARTS[large - 1].in_base);
    long per_large = lround(PARTS[large].in_base / PARTS[large - 1].in_base);
    buffer_format(buffer, "%s%ld %s", seconds < 0 ? MINUS : "", small_parts / per_large,
                  PARTS[large].name);
    if (small_parts % per_large != 0) {
        buffer_format(buffer, " %ld %s", small_parts % per_large, PARTS[large - 1].name);
    }
    return true;
}

void unit_append_figure(PrBuffer *buffer, double value, const char *unit)
{
    if (isnan(value)) {
        buffer_add(buffer, "–");
        return;
    }
    UnitMeaning meaning = unit_meaning(unit);
    if (meaning.family == UNIT_DURATION && append_long_duration(buffer, value * meaning.in_base)) {
        return;
    }
    UnitScale scale = unit_scale(isinf(value) ? 0 : value, unit);
    append_scaled(buffer, value / scale.size, scale.name);
}

const char *unit_figure(double value, const char *unit)
{
    PrBuffer buffer = {0};
    unit_append_figure(&buffer, value, unit);
    return buffer_intern(&buffer);
}
