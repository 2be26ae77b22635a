/* The options that steer the analysis, checked and taken apart. */
#ifndef HFBENCH_OPTIONS_H
#define HFBENCH_OPTIONS_H

#include "hfbench/history.h"

typedef enum GatePolicy { GATE_AUTO, GATE_V1, GATE_V2, GATE_NONE } GatePolicy;

/* An intended shift, at a commit or else a time. */
typedef struct Acceptance {
    const char *written;
    const char *commit;
    PrTime time;
    const char *model; /* a pattern */
} Acceptance;

/* "pattern: text", from `units` or `thresholds`. */
typedef struct MetricRule {
    const char *pattern;
    const char *text;
    double share;  /* of a threshold; NaN if it is in `noises` */
    double noises; /* standard deviations of the series */
} MetricRule;

typedef struct MetricRules {
    MetricRule *items;
    size_t count;
} MetricRules;

typedef struct Patterns {
    const char *const *items;
    size_t count;
} Patterns;

typedef struct Options {
    double days; /* NaN if not given */
    bool groups_by_cohort;
    GatePolicy gate;
    double max_regression;
    double max_jump;
    double min_change;
    double min_creep;
    size_t max_charts;
    const char *commit;
    const char *repository_url;
    Patterns metrics;
    Patterns higher_is_better;
    Patterns lower_is_better;
    MetricRules units;
    MetricRules thresholds;
    Acceptance *acceptances;
    size_t acceptance_count;
} Options;

extern const PrOption HFBENCH_OPTIONS[];

/* Release the options even if this fails. */
bool options_read(const PrSource *source, Options *options, PrError *error);
void options_release(Options *options);

/* Gives the measures the units, directions and importance that the options ask for. */
void options_apply(const Options *options, History *history);
/* What `thresholds` allows the measure, or NULL. */
const MetricRule *options_threshold(const Options *options, const Run *run, const Measure *measure);

/* Whether `commit`, which may be NULL, and `wanted` are the same but for length. */
bool commit_matches(const char *commit, const char *wanted);

#endif
