/* What the findings about a benchmark have in common. All lies in the source's arena. */
#ifndef HFBENCH_FACTS_H
#define HFBENCH_FACTS_H

#include "hfbench/analysis.h"

#define NO_ENTITY ((PrEntity){0})

/* The benchmark, then `metric` unless that is NULL, then `extra` unless that is NO_ENTITY. */
const PrEntity *facts_about(const Analysis *analysis, const Group *group, const char *metric,
                            PrEntity extra);

/* A fact about a series that went from `before` to `after` with the run at `index` of its line:
 * all but its rule, severity and words. */
PrFact facts_of_move(const Analysis *analysis, const Series *series, size_t index, double before,
                     double after);
/* Gives the fact its figures, and the impact and weight that follow from them. */
void facts_set_figures(const Analysis *analysis, PrFact *fact, const Measure *measure,
                       double before, double after);
/* What to try, given that these fields changed with the trouble; NULL if none did. */
const char *facts_advice_on(const Analysis *analysis, const PrCoincidence *coincidences);

/* Tells the host where each benchmark ran. */
void facts_relate_hosts(const Analysis *analysis);
/* What a finding about the series links to. */
const char *facts_chart(const Analysis *analysis, const Series *series);

#endif
