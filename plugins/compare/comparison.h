/* Pairing the measures of two runs, and drawing the pairs. */
#ifndef COMPARE_COMPARISON_H
#define COMPARE_COMPARISON_H

#include "compare/run.h"

typedef struct Comparison {
    PrSource *source;
    const Run *a;
    const Run *b;
    bool pairs_any_benchmark; /* each run has one, whatever it is called */
    PrRow *row;
    size_t shared;
    size_t judged;
    size_t better;
    size_t worse;
    size_t unclear;
    size_t moved; /* far, with no direction known to be better */
} Comparison;

/* The like of `measure` among `others`, which are those of `run`. */
const Measure *partner(const Comparison *comparison, const Measure *measure, const Run *run,
                       const Measures *others);
/* What turns a value of `from` into the unit of `to`; NaN if nothing does. */
double unit_factor(const Measure *from, const Measure *to);
const char *title_of(const Comparison *comparison, const Measure *measure);

/* The points of each line that both runs have. */
void comparison_write_lines(Comparison *comparison, const PrTableSpec *table);

#endif
