/* What units mean, and how figures in them are printed. A unit is text, or NULL for none. */
#ifndef TABLE_UNIT_H
#define TABLE_UNIT_H

#include <perfreport/kit.h>

/* The kit's dimensions whose units convert into one another. */
typedef enum UnitFamily {
    UNIT_PLAIN = PR_DIMENSION_OTHER, /* no unit, a currency, or one that is only a suffix */
    UNIT_SHARE = PR_DIMENSION_SHARE,
    UNIT_DURATION = PR_DIMENSION_DURATION,
    UNIT_BYTES = PR_DIMENSION_BYTES,
    UNIT_BYTE_RATE = PR_DIMENSION_BYTE_RATE,
    UNIT_POWER = PR_DIMENSION_POWER,
    UNIT_ENERGY = PR_DIMENSION_ENERGY,
    UNIT_FREQUENCY = PR_DIMENSION_FREQUENCY
} UnitFamily;

typedef struct UnitMeaning {
    UnitFamily family;
    double in_base; /* one of this unit, in the family's base unit */
} UnitMeaning;

UnitMeaning unit_meaning(const char *unit);

/* A unit such as "USD/h", taken apart. Both are interned. */
typedef struct UnitRate {
    const char *amount; /* NULL for a bare count, as in "/s" */
    const char *per;    /* NULL if the unit is no rate */
} UnitRate;

UnitRate unit_rate(const char *unit);
/* How many of `to` one of `from` is, which for rates takes both parts into account. NaN if they do
 * not convert. */
double unit_factor(const char *from, const char *to);

/* Another unit for the same quantity. */
typedef struct UnitScale {
    const char *name; /* NULL for none */
    double size;      /* one of it, in the unit it was chosen for */
    bool binary;      /* it counts in powers of 1,024 */
} UnitScale;

/* The handiest unit for a value as large as `magnitude`, in which that is at least 1. */
UnitScale unit_scale(double magnitude, const char *unit);

/* With separators and a true minus sign, and never as a negative zero: "−12,500.0". */
void unit_append_number(PrBuffer *buffer, double value, int decimals);
/* "1.5e−9", with at most `digits` significant digits. */
void unit_append_scientific(PrBuffer *buffer, double value, int digits);
/* "$" for "USD" and "USD/h"; NULL unless the unit is money. */
const char *unit_currency_sign(const char *unit);
/* Gives the number that ends the buffer its unit: " ms", "%", a "$" before it, or for NULL none. */
void unit_append_name(PrBuffer *buffer, const char *name);

/* About three digits, in the handiest unit: "1.4 GiB", "2 min 5 s", "87.5%", "12,500".
 * NaN is a dash. */
void unit_append_figure(PrBuffer *buffer, double value, const char *unit);
/* The same, interned. */
const char *unit_figure(double value, const char *unit);

#endif
