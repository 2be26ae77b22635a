/* The units that are recognised in headings and cells. */
#ifndef LIB_ROWS_UNITS_H
#define LIB_ROWS_UNITS_H

#include <perfreport/types.h>

typedef enum Dimension {
    DIMENSION_OTHER, /* converts to nothing but itself */
    DIMENSION_DURATION,
    DIMENSION_BYTES,
    DIMENSION_BYTE_RATE,
    DIMENSION_POWER,
    DIMENSION_ENERGY,
    DIMENSION_FREQUENCY
} Dimension;

typedef struct Unit {
    const char *name; /* as perfreport spells it */
    Dimension dimension;
    double size;           /* in the smallest unit of its dimension, so a whole number */
    const char *spellings; /* other ways to write it, separated by blanks */
    const char *words;     /* the same for the last word of a name, in lower case */
} Unit;

/* NULL if the unit is unknown. */
const Unit *unit_spelled(PrText text);
const Unit *unit_ending_name(PrText word);

bool units_convert(const Unit *from, const Unit *to);
/* What a mix of `unit` and others of its dimension is converted to. */
const Unit *unit_base(const Unit *unit);
double unit_convert(double value, const Unit *from, const Unit *to);

/* Whether `word` is in `list`, whose words are separated by blanks. */
bool list_has(const char *list, PrText word);

#endif
