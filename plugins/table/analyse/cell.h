/* What one cell's text can be read as. */
#ifndef TABLE_ANALYSE_CELL_H
#define TABLE_ANALYSE_CELL_H

#include "lib/rows/heading.h"
#include "table/settings.h"

/* Every cell has exactly one shape, and the shapes in a column decide its type. */
typedef enum Shape {
    SHAPE_EMPTY,
    SHAPE_NO_VALUE, /* "N/A", "NaN": missing, except in a column of text */
    SHAPE_INTEGER,
    SHAPE_NUMBER, /* the same with either decimal mark */
    SHAPE_POINT,  /* a number only if the decimal mark is a point */
    SHAPE_COMMA,
    SHAPE_POINT_OR_GROUP, /* 1.234 */
    SHAPE_COMMA_OR_GROUP, /* 1,234 */
    SHAPE_TIME,
    SHAPE_DAY_FIRST, /* 25/03/2026 */
    SHAPE_MONTH_FIRST,
    SHAPE_EITHER_FIRST, /* 02/03/2026 */
    SHAPE_FLAG,
    SHAPE_CODE,    /* digits that no number would keep: leading zeros, or too many */
    SHAPE_FAILURE, /* "ERR", "#DIV/0!": a measurement that could not be taken */
    SHAPE_TEXT,
    SHAPE_COUNT
} Shape;

typedef struct Quantity {
    double with_point; /* NaN if it is no number with that decimal mark */
    double with_comma;
    int64_t integer;    /* for SHAPE_INTEGER; otherwise PR_NULL_INT */
    const PrUnit *unit; /* NULL if the cell names none */
} Quantity;

/* How to read the cells of one column. For one thread at a time. */
typedef struct CellRules {
    const Settings *settings;
    Heading heading;
    Override override;
    const PrZone *zone;      /* of times that name none */
    const char *time_format; /* tried before the usual spellings; may be NULL */
    bool numbers_may_be_times;
    const PrUnit *last_unit; /* a column's cells tend to share one */
} CellRules;

CellRules cell_rules(const Settings *settings, const char *column);

/* Sets *quantity for the shapes from SHAPE_INTEGER to SHAPE_COMMA_OR_GROUP. */
Shape cell_shape(CellRules *rules, PrText cell, Quantity *quantity);
/* One of those shapes, SHAPE_CODE or SHAPE_TEXT. */
Shape cell_quantity(CellRules *rules, PrText cell, Quantity *quantity);
/* Empty, or a word of the option `missing`. */
bool cell_is_empty(const Settings *settings, PrText cell);
bool cell_says_no_value(PrText cell);
bool cell_says_failure(PrText cell);

static inline bool shape_is_number(Shape shape)
{
    return shape >= SHAPE_INTEGER && shape <= SHAPE_COMMA_OR_GROUP;
}

static inline bool shape_is_time(Shape shape)
{
    return shape >= SHAPE_TIME && shape <= SHAPE_EITHER_FIRST;
}

#endif
