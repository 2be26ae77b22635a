/* The units that perfreport knows, and what a name such as "latency_ms" says about its unit. Any
 * thread may call. Part of <perfreport/kit.h>. */
#ifndef PERFREPORT_KIT_UNITS_H
#define PERFREPORT_KIT_UNITS_H

#include "../plugin.h"

typedef enum PrDimension {
    PR_DIMENSION_OTHER, /* converts to nothing but itself */
    PR_DIMENSION_MONEY, /* nor does a currency */
    PR_DIMENSION_SHARE, /* "ratio" and "%" */
    PR_DIMENSION_DURATION,
    PR_DIMENSION_BYTES,
    PR_DIMENSION_BYTE_RATE,
    PR_DIMENSION_POWER,
    PR_DIMENSION_ENERGY,
    PR_DIMENSION_FREQUENCY
} PrDimension;

/* A figure is printed in the handiest unit of its own series: KiB becomes GiB, never GB. */
typedef enum PrUnitSeries { PR_SERIES_USUAL, PR_SERIES_BINARY, PR_SERIES_WATT_HOURS } PrUnitSeries;

typedef struct PrUnit {
    const char *name; /* for a column's `unit` */
    PrDimension dimension;
    double size;           /* relative to the others of its dimension */
    const char *spellings; /* other ways to write it, between blanks */
    const char *words;     /* the same for the last word of a name, in lower case */
    const char *symbol;    /* how it is printed, where that is not its name */
    PrUnitSeries series;
} PrUnit;

/* By name or by another spelling, such as "msec". NULL if the unit is unknown. */
const PrUnit *pr_unit(PrText text);
/* By the last word of a name, in any case, such as "mib". NULL if that is no unit. */
const PrUnit *pr_unit_of_word(PrText word);

bool pr_units_convert(const PrUnit *from, const PrUnit *to);
/* For units that convert. */
double pr_unit_convert(double value, const PrUnit *from, const PrUnit *to);
/* The second, byte, watt and so on: what a mix of `unit` and its kin is converted to. */
const PrUnit *pr_unit_base(const PrUnit *unit);
/* The largest unit of the same series in which `magnitude` is at least 1. */
const PrUnit *pr_unit_handiest(const PrUnit *unit, double magnitude);

/* The unit that "power [W]", "size (MiB)", "latency_ms" or "tokens_per_s" states, interned; or
 * NULL. Unless NULL, *stem becomes the name without the unit, if that still says something. */
const char *pr_unit_of_name(const char *name, PrText *stem);

/* Removes the last word of *name and returns it. "MaxRSS" and "gpu.util" have two, "MiB" one. */
PrText pr_cut_last_word(PrText *name);
/* Whether `word`, in any case, is in `list`, whose words stand between blanks. */
bool pr_word_is_among(PrText word, const char *list);
/* Whether one of the words in `name`, which underscores and the like keep apart, is in `list`. */
bool pr_name_has_word(const char *name, const char *list);

/* How many seconds one of a unit such as "ms" is; NaN if it is no duration. */
double pr_unit_seconds(PrText text);
/* Lower for a duration and higher for a rate. Accepts NULL. */
PrBetter pr_better_of_unit(const char *unit);
/* By that, and by words such as "latency" and "throughput". */
PrBetter pr_better_of_name(const char *name);

#endif
