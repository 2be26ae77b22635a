/* Runs that are there more than once, as in exports that overlap. */
#ifndef HFBENCH_REPEATS_H
#define HFBENCH_REPEATS_H

#include "hfbench/history.h"

/* Keeps the first of runs that agree in their time, names and values, and returns how many it left
 * out. The history must be sorted. */
size_t repeats_drop(History *history);

#endif
