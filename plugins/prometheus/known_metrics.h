/* What a metric's name says about it. */
#ifndef PROMETHEUS_KNOWN_METRICS_H
#define PROMETHEUS_KNOWN_METRICS_H

#include <perfreport/kit.h>

typedef enum Kind {
    KIND_UNKNOWN,
    KIND_GAUGE,
    KIND_COUNTER,
    KIND_CODE /* an error number or a bit mask, which has no sum or mean */
} Kind;

/* What a metric says has gone wrong with a GPU. */
typedef enum Fault {
    FAULT_NONE,
    FAULT_XID,       /* the code of the latest error */
    FAULT_XID_COUNT, /* how many there were */
    FAULT_ECC,
    FAULT_REMAPPED_ROWS,
    FAULT_REMAP_FAILURE
} Fault;

typedef struct Meaning {
    const char *title; /* NULL unless it is one of DCGM's, vLLM's or SGLang's */
    const char *unit;
    Kind kind;
    Fault fault;
} Meaning;

/* `declared` is from a TYPE line, if there was one. */
Meaning metric_meaning(const char *metric, Kind declared);
/* Whether `value` is a marker for "no reading". `metric` may be a query that names one. */
bool metric_is_no_reading(const char *metric, double value);
/* A value that the markers of this DCGM metric reach and its readings do not; NaN if it is not one
 * that perfreport knows. */
double metric_least_marker(const char *metric);
const char *kind_name(Kind kind);

#endif
