/* Slowdowns that are confined to one of the hosts that a benchmark runs on. */
#ifndef HFBENCH_SLOW_HOSTS_H
#define HFBENCH_SLOW_HOSTS_H

#include "hfbench/series.h"

/* Fills the series' `slow_hosts`, and marks their slow points. */
void slow_hosts_find(const Options *options, Series *series);

#endif
