/* All that is known once the runs are read, grouped, judged and searched for changes. */
#ifndef HFBENCH_ANALYSIS_H
#define HFBENCH_ANALYSIS_H

#include "hfbench/series.h"

/* A run that lacks the metric of a series, or if that is NULL has no metric at all. */
typedef struct Gap {
    const Run *run;
    const Series *series;
} Gap;

typedef struct Analysis {
    PrSource *source;
    Options options;
    History history;
    Groups groups;
    SeriesList series;
    Gap *gaps;
    size_t gap_count;
    bool is_ci_job;
    bool misses_request; /* this CI job is for a pull request, whose runs were not found */
} Analysis;

#endif
