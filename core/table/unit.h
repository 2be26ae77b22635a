/* What units mean, and how figures in them are printed. A unit is text, or NULL for none. */
#ifndef TABLE_UNIT_H
#define TABLE_UNIT_H

#include <perfreport/types.h>

typedef enum UnitFamily {
    UNIT_PLAIN,     /* none, or one that is only a suffix */
    UNIT_SHARE,     /* "%", and "ratio", which prints as a percentage; the base is ratio */
    UNIT_DURATION,  /* "ns" to "d"; the base is the second */
    UNIT_BYTES,     /* "B", "kB", "MiB"... */
    UNIT_BYTE_RATE, /* "B/s", "MiB/s"... */
    UNIT_POWER,     /* the base is the watt */
    UNIT_ENERGY,    /* "J", "Wh", "kWh"; the base is the joule */
    UNIT_FREQUENCY  /* the base is the hertz */
} UnitFamily;

typedef struct UnitMeaning {
    UnitFamily family;
    double in_base; /* one of this unit, in the family's base unit */
} UnitMeaning;

UnitMeaning unit_meaning(const char *unit);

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
/* What follows a number: " ms", "%", or nothing for NULL. */
void unit_append_name(PrBuffer *buffer, const char *name);

/* About three digits, in the handiest unit: "1.4 GiB", "2 min 5 s", "87.5%", "12,500".
 * NaN is a dash. */
void unit_append_figure(PrBuffer *buffer, double value, const char *unit);
/* The same, interned. */
const char *unit_figure(double value, const char *unit);

#endif
