/* A run with the groupings and figures that its tables and checks share. */
#ifndef IOTRACE_ANALYSIS_ANALYSIS_H
#define IOTRACE_ANALYSIS_ANALYSIS_H

#include "iotrace/analysis/costs.h"
#include "iotrace/analysis/summary.h"
#include "iotrace/analysis/targets.h"
#include "iotrace/analysis/view.h"

typedef struct Analysis {
    const Context *context;
    Run *run;
    Keys keys[DIMENSION_COUNT];
    Groups in_order; /* holds `all` */
    Selection all;
    View views[DIMENSION_COUNT];
    Keys pattern_keys;
    Groups patterns; /* files whose names differ only in their digits */
    Leaders costliest_files;
    Leaders costliest_patterns;
    Targets targets;
    Census census;
    Measures sum;
    Summary summary;
} Analysis;

/* Takes over the run. Any thread may call. */
Analysis *analysis_create(Run *run);
/* Accepts NULL. */
void analysis_destroy(Analysis *analysis);

/* The files of a pattern as people would write them: "/run7/out_*.dat". Interned. */
const char *analysis_pattern_label(Analysis *analysis, uint32_t pattern);

#endif
