/* The tables with a row for each sample: `samples`, and for a few GPUs `activity`. */
#ifndef GPUSTATS_TABLES_SAMPLES_H
#define GPUSTATS_TABLES_SAMPLES_H

#include "gpustats/analyse/cluster.h"
#include "gpustats/read/block.h"

typedef struct SampleTables {
    const Options *options;
    FieldSet columns;
    PrTable *samples;  /* NULL if nothing reads it */
    PrTable *activity; /* NULL if nothing does, or it sums up many GPUs */
} SampleTables;

/* After the GPUs have been named. */
SampleTables samples_open(const Cluster *cluster);
/* Fills the block's remaining columns, and takes times without a date out of its `time`. */
void samples_add(const SampleTables *tables, Block *block);
/* For rows that lie too far from the period to be wanted. */
void samples_count(const SampleTables *tables, int64_t rows, Span span);

#endif
