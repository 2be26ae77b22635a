/* The entities that met a [check]'s condition. One row is held for each. */
#ifndef REPORT_BLOCKS_CHECK_HITS_H
#define REPORT_BLOCKS_CHECK_HITS_H

#include "report/blocks/check_keys.h"

enum { MOST_HITS = 100000 };

typedef struct Hit {
    size_t entity;
    double weight;
    PrValue *values; /* its heaviest row, or else its first */
    PrTime start;
    PrTime end;
} Hit;

/* Start from all zeros. */
typedef struct Hits {
    PrArena arena;
    Schema schema;
    size_t weight_column;
    size_t time_column;
    EntityIndex entities;
    Hit *items; /* numbered as `entities`, until they are ranked */
    double most_weight;
    size_t rows;
    size_t rows_left_out; /* past MOST_HITS */
} Hits;

/* `options` are the check's. */
bool hits_open(Hits *hits, const Options *options, const CheckKeys *keys, const Schema *schema,
               PrError *error);
void hits_push(Hits *hits, const Batch *batch);
/* Puts the heaviest first, and returns how many there are. */
size_t hits_rank(Hits *hits);
void hits_release(Hits *hits);

#endif
