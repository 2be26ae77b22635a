/* Following each GPU's count of uncorrected ECC errors. */
#ifndef GPUSTATS_ANALYSE_MEMORY_ERRORS_H
#define GPUSTATS_ANALYSE_MEMORY_ERRORS_H

#include "cluster.h"
#include "gpustats/read/block.h"

/* For every block, as the count of errors before the period is the level to judge it by. */
void memory_errors_add(const Block *block);
void memory_errors_recall(const Log *passed_over);

#endif
