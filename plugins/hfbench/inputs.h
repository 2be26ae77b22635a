/* Where runs come from: a dataset, a store, and the source's paths. */
#ifndef HFBENCH_INPUTS_H
#define HFBENCH_INPUTS_H

#include "hfbench/history.h"

bool inputs_load(PrSource *source, History *history, PrError *error);

#endif
