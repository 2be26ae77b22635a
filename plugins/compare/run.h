/* One of the two runs, read through the plugin that knows its files. */
#ifndef COMPARE_RUN_H
#define COMPARE_RUN_H

#include "compare/line.h"
#include "compare/recipes.h"

/* Text is interned. */
typedef struct Measure {
    const char *benchmark; /* or the layer of a trace's line; else NULL */
    const char *name;
    const char *unit;
    PrBetter better;
    Summary summary;
    bool is_repeated; /* its values are trials, whose spread tells noise from change */
    int64_t count;
    int64_t missing; /* rows without a value */
    double weight;
    double mean;
    double squares; /* about the mean */
    double sum;
    double max;
    Line *line; /* NULL for a figure */
} Measure;

typedef struct Measures {
    Measure *items;
    size_t count;
    PrDict *keys;
} Measures;

/* The first warning or worse of one rule, as the run's own plugin found it. */
typedef struct Trouble {
    const char *rule;
    const char *subject; /* may be NULL, as may the advice */
    const char *message;
    const char *advice;
    bool is_critical;
} Trouble;

typedef struct Run {
    const char *path;
    const char *name; /* for people */
    const char *plugin;
    Measures figures;
    Measures lines;
    Trouble *troubles; /* in the source's arena */
    size_t trouble_count;
    bool is_in_steps;    /* its lines follow a counter, and not seconds */
    double start;        /* the least x */
    size_t series_count; /* how many GPUs or the like each line is the mean of */
} Run;

/* `run` has its path and plugin. Release it either way. */
bool run_read(PrSource *source, Run *run, PrError *error);
void run_release(Run *run);

/* NULL if there is none. `benchmark` may be NULL. */
const Measure *measures_find(const Measures *measures, const char *benchmark, const char *name);
bool run_has_trouble(const Run *run, const char *rule);
double measure_value(const Measure *measure);

#endif
