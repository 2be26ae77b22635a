/* The GPUs of a source, and which of them each sample belongs to. */
#ifndef GPUSTATS_ROSTER_H
#define GPUSTATS_ROSTER_H

#include "tally.h"

/* A GPU's latest sample, in the period or not. */
typedef struct Latest {
    const Log *log; /* NULL before the first */
    int64_t number; /* of the next sample, from 0 */
    PrTime time;    /* on the log's own clock */
    PrTime step;    /* from the sample before */
    double power;
    double energy_counter;
} Latest;

/* Text is interned, and NULL where the log does not say. */
typedef struct Gpu {
    const char *name;
    const char *uuid;
    const char *node;
    const char *index;
    const char *model;
    bool is_partitioned;
    bool is_inferred;      /* known only by its place in the sweep */
    size_t place;          /* which is this */
    struct Gpu *successor; /* whose row usually comes next */
    Latest latest;
    Tally tally;
} Gpu;

/* Start from zeros, with `options` set. */
typedef struct Roster {
    const Options *options;
    PrDict *keys; /* numbers `gpus` */
    PrDict *names;
    Gpu **gpus; /* in order of first sight */
    size_t count;
    Sighting driver_faults; /* the first */
    const char *driver_message;
    Sighting uneven_sweeps; /* the first */
} Roster;

/* How far the reading of one file has come. Start from zeros. */
typedef struct Roll {
    Gpu *previous;
    size_t place; /* rows so far in this sweep */
    PrTime time;
    bool has_header; /* since the last row */
    bool has_inferred;
} Roll;

/* Sets `gpu` in each of the block's rows, whose times are final. Fails past the limit of GPUs. */
bool roster_assign(Roster *roster, Roll *roll, Block *block, int64_t first_line, PrError *error);
void roster_release(Roster *roster);

#endif
