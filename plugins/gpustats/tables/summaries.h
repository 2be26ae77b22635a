/* The tables that are filled once the logs have been read. */
#ifndef GPUSTATS_TABLES_SUMMARIES_H
#define GPUSTATS_TABLES_SUMMARIES_H

#include "gpustats/analyse/cluster.h"

enum {
    GPU_COLUMN_COUNT = 25,
    JOB_COLUMN_COUNT = 14,
    NODE_COLUMN_COUNT = 8,
    USAGE_COLUMN_COUNT = 14
};

extern const PrColumn GPU_COLUMNS[GPU_COLUMN_COUNT];
extern const PrColumn JOB_COLUMNS[JOB_COLUMN_COUNT];
extern const PrColumn NODE_COLUMNS[NODE_COLUMN_COUNT];
extern const PrColumn USAGE_COLUMNS[USAGE_COLUMN_COUNT];

/* `gpus`, `jobs` and `nodes`: a row for each that has samples in the period. */
void add_totals(const Cluster *cluster);
void add_usage(const Cluster *cluster);
/* `activity` for many GPUs: their mean, and those that the findings draw most attention to. */
void add_crowd_activity(const Cluster *cluster);

#endif
