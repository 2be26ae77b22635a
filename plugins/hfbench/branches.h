/* Telling the main branch from the others, by the names that runs give. */
#ifndef HFBENCH_BRANCHES_H
#define HFBENCH_BRANCHES_H

#include "hfbench/history.h"

/* Takes the runs of other branches off the main lane, and out of its baseline. A lineage whose main
 * branch cannot be told keeps all its runs on one line. */
void branches_sort(History *history);

#endif
