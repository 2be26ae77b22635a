/* The results of vLLM's and SGLang's serving benchmarks, each of which is one trial. */
#ifndef LIB_WAREHOUSE_CURATE_RESULTS_H
#define LIB_WAREHOUSE_CURATE_RESULTS_H

#include "lib/warehouse/curate/staging.h"

#define RESULTS_KIND "serving results"

/* Fills the table `results`, and adds slices for the requests that a result lists. */
bool results_read(Staging *staging);

#endif
