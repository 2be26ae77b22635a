/* The `gpus` table: a row for each GPU with samples in the period. */
#ifndef GPUSTATS_SUMMARY_H
#define GPUSTATS_SUMMARY_H

#include "roster.h"

enum { GPU_COLUMN_COUNT = 23 };

extern const PrColumn GPU_COLUMNS[GPU_COLUMN_COUNT];

void summary_add_gpus(const Roster *roster);

#endif
