/* Finding the runs at which the config accepts a shift. */
#ifndef HFBENCH_ACCEPT_H
#define HFBENCH_ACCEPT_H

#include "hfbench/options.h"

/* Sets is_accepted in a sorted history with lineages, and warns of acceptances that fit no run. */
void accept_shifts(PrSource *source, const Options *options, History *history);

#endif
