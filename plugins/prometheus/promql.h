/* The little that is understood of PromQL: where its selectors are. Results are interned. */
#ifndef PROMETHEUS_PROMQL_H
#define PROMETHEUS_PROMQL_H

#include <perfreport/kit.h>

/* Whether it is no more than up{job="node"} or {job="node"}. */
bool promql_is_selector(const char *query);
/* A selector for the series of `metric` among those of `selector`. */
const char *promql_narrowed(const char *selector, const char *metric);

/* For DCGM's markers for "no reading" among what an expression reads. */
typedef struct MarkerQueries {
    const char *search;   /* has a value if there may be one; NULL if it reads nothing of DCGM's */
    const char *filtered; /* the expression, with each selector leaving them out */
} MarkerQueries;

MarkerQueries promql_marker_queries(const char *expression);

#endif
