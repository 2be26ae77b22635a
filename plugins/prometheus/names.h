/* What a metric's name says about it. */
#ifndef PROMETHEUS_NAMES_H
#define PROMETHEUS_NAMES_H

#include <perfreport/kit.h>

typedef enum Kind {
    KIND_UNKNOWN,
    KIND_GAUGE,
    KIND_COUNTER,
    KIND_CODE /* an error number or a bit mask, which has no sum or mean */
} Kind;

typedef struct Meaning {
    const char *title; /* NULL unless it is one of DCGM's or vLLM's */
    const char *unit;
    Kind kind;
    const char *fault; /* if set, any value but 0 is a fault, and this is the advice */
} Meaning;

/* `declared` is from a TYPE line, if there was one. */
Meaning names_meaning(const char *metric, Kind declared);
/* Whether `value` is a marker for "no reading". `metric` may be a query that names one. */
bool names_is_no_reading(const char *metric, double value);
const char *kind_name(Kind kind);

#endif
