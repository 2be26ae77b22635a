/* The little that is understood of PromQL: where its selectors are. */
#ifndef PROMETHEUS_PROMQL_H
#define PROMETHEUS_PROMQL_H

#include <perfreport/kit.h>

typedef enum QueryShape {
    SHAPE_EXPRESSION,
    SHAPE_METRIC,  /* up{job="node"} */
    SHAPE_MATCHERS /* {job="node"}, which may select several metrics */
} QueryShape;

QueryShape promql_shape(const char *query);
/* The expression with DCGM's markers for "no reading" filtered out of each selector, so that no
 * sum or mean takes them in. Interned. */
const char *promql_without_markers(const char *expression);

#endif
