/* What else changed in a benchmark's own records when its level did. */
#ifndef HFBENCH_COINCIDENCES_H
#define HFBENCH_COINCIDENCES_H

#include "hfbench/series.h"

/* The fields that were steady, took a new value with the run at `index` of the series' line, and
 * kept it. The list lies in the source's arena. */
const PrCoincidence *coincidences_at(PrSource *source, const Series *series, size_t index);

#endif
