/* All that is known once the runs are read, grouped, judged and searched for changes. */
#ifndef HFBENCH_ANALYSIS_H
#define HFBENCH_ANALYSIS_H

#include "hfbench/series.h"

typedef struct Analysis {
    PrSource *source;
    Options options;
    History history;
    Groups groups;
    SeriesList series;
} Analysis;

#endif
