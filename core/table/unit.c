#include "table/unit.h"

#include "base/buffer.h"
#include "base/intern.h"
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

typedef struct TimePart {
    const char *name;
    double in_base;
} TimePart;

static const PrUnit *known_unit(const char *unit)
{
    return pr_unit(pr_text_of(unit));
}

static bool has_kin(const PrUnit *unit)
{
    return unit != NULL && unit->dimension != PR_DIMENSION_OTHER &&
           unit->dimension != PR_DIMENSION_MONEY;
}

static const char *symbol_of(const PrUnit *unit)
{
    return unit->symbol != NULL ? unit->symbol : unit->name;
}

UnitMeaning unit_meaning(const char *unit)
{
    const PrUnit *known = known_unit(unit);
    if (!has_kin(known)) {
        return (UnitMeaning){UNIT_PLAIN, 1};
    }
    return (UnitMeaning){(UnitFamily)known->dimension, known->size / pr_unit_base(known)->size};
}

UnitRate unit_rate(const char *unit)
{
    const PrUnit *known = known_unit(unit);
    if (known != NULL && known->dimension == PR_DIMENSION_FREQUENCY) {
        return (UnitRate){NULL, text_equal(known->name, "Hz") ? intern_string("s") : NULL};
    }
    unit = known != NULL ? known->name : unit;
    const char *slash = unit != NULL ? strrchr(unit, '/') : NULL;
    if (slash == NULL) {
        return (UnitRate){0};
    }
    PrText amount = pr_text_trim((PrText){unit, (size_t)(slash - unit)});
    PrText per = pr_text_trim(pr_text_of(slash + 1));
    const char *dash = memrchr(per.data, '-', per.size);
    if (dash != NULL && unit_meaning(dash + 1).family == UNIT_DURATION) {
        amount.size = (size_t)(dash - amount.data); /* USD/GPU-hour is USD/GPU, per hour */
        per = pr_text_of(dash + 1);
    }
    return (UnitRate){amount.size > 0 && !pr_text_is(amount, "1") ? intern(amount) : NULL,
                      intern(per)};
}

static double simple_factor(const char *from, const char *to)
{
    const PrUnit *one = known_unit(from);
    const PrUnit *other = known_unit(to);
    if (one != NULL && other != NULL && pr_units_convert(one, other)) {
        return one->size / other->size;
    }
    return from == to || text_equal(from, to) ? 1 : (double)NAN;
}

double unit_factor(const char *from, const char *to)
{
    UnitRate one = unit_rate(from);
    UnitRate other = unit_rate(to);
    if (!isnan(simple_factor(from, to)) || one.per == NULL || other.per == NULL) {
        return simple_factor(from, to);
    }
    return simple_factor(one.amount, other.amount) * simple_factor(other.per, one.per);
}

UnitScale unit_scale(double magnitude, const char *unit)
{
    const PrUnit *known = known_unit(unit);
    const char *sign = unit != NULL && !has_kin(known) ? unit_currency_sign(unit) : NULL;
    if (sign != NULL) {
        return (UnitScale){intern_format("%s%s", sign, unit + strcspn(unit, "/")), .size = 1};
    }
    if (!has_kin(known)) {
        return (UnitScale){.name = unit != NULL && unit[0] != '\0' ? unit : NULL, .size = 1};
    }
    magnitude = fabs(magnitude);
    bool is_clock =
        known->dimension == PR_DIMENSION_FREQUENCY && magnitude >= 1 && magnitude < LARGEST_CLOCK;
    bool stays = is_clock || (magnitude == 0 && known->dimension != PR_DIMENSION_SHARE);
    const PrUnit *handiest = stays ? known : pr_unit_handiest(known, magnitude);
    return (UnitScale){symbol_of(handiest), handiest->size / known->size,
                       known->series == PR_SERIES_BINARY};
}

const char *unit_currency_sign(const char *unit)
{
    PrText rest = pr_text_of(unit);
    const PrUnit *known = pr_unit(pr_text_cut(&rest, '/'));
    return known != NULL && known->dimension == PR_DIMENSION_MONEY ? symbol_of(known) : NULL;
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

/* The sign goes before the digits that end the buffer, and what follows a slash after them. */
static void add_currency(PrBuffer *buffer, const char *sign, const char *unit)
{
    size_t start = buffer->size;
    while (start > 0 && strchr("0123456789,.kMGTB", buffer->data[start - 1]) != NULL) {
        start--;
    }
    size_t digits = buffer->size - start;
    buffer_add(buffer, sign);
    memmove(buffer->data + start + strlen(sign), buffer->data + start, digits);
    memcpy(buffer->data + start, sign, buffer->size - start - digits);
    buffer_add(buffer, unit + strcspn(unit, "/"));
}

void unit_append_name(PrBuffer *buffer, const char *name)
{
    const char *sign = name != NULL ? unit_currency_sign(name) : NULL;
    if (sign != NULL) {
        add_currency(buffer, sign, name);
    } else if (name != NULL) {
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
    } else if (magnitude >= 0.1 && unit_currency_sign(name) != NULL) {
        bool is_whole = magnitude >= 99.995 || fabs(magnitude - round(magnitude)) < 0.005;
        unit_append_number(buffer, value, is_whole ? 0 : 2);
    } else {
        append_trimmed(buffer, value, figure_decimals(magnitude, text_equal(name, "%")));
    }
    unit_append_name(buffer, name);
}

/* "2 min 5 s", "3 h", "2 d 4 h". False if the time is too short or too long for that. */
static bool append_long_duration(PrBuffer *buffer, double seconds)
{
    static const TimePart PARTS[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}};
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
