/* A view groups cells, and flags the groups that take more than their share of the time. */
#ifndef IOTRACE_ANALYSIS_VIEW_H
#define IOTRACE_ANALYSIS_VIEW_H

#include "iotrace/analysis/groups.h"

typedef struct Bottleneck {
    uint32_t key;
    double slope;     /* its share of the view's calls over its share of the view's time */
    double time_lost; /* its time beyond what its calls would take at the view's average */
} Bottleneck;

typedef struct View {
    Groups groups;
    Bottleneck *bottlenecks; /* in any order */
    size_t bottleneck_count;
    bool *is_flagged; /* for each key */
} View;

/* `keys` must outlive the view. */
View view_make(Selection selection, const Keys *keys);
void view_release(View *view);

/* By the slowest process; or, if the process view is off, as plain sums. */
Measures view_measure(Selection selection);

/* From "critical" to "none". */
const char *slope_severity(double slope);

#endif
