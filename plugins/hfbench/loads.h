/* Telling serving runs apart by the lengths of their requests, where those were only measured. */
#ifndef HFBENCH_LOADS_H
#define HFBENCH_LOADS_H

#include "hfbench/history.h"

/* Adds the lengths to the variants in a sorted history. */
void loads_name(History *history);

#endif
