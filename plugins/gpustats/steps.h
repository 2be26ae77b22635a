/* What follows from a sample and the one before it of the same GPU: energy, gaps, time covered. */
#ifndef GPUSTATS_STEPS_H
#define GPUSTATS_STEPS_H

#include "roster.h"

/* Oddities of one file's times. Start from zeros. */
typedef struct Disorder {
    Sighting steps_back; /* the first of each */
    Sighting overlaps;   /* with another file that has the same GPU */
} Disorder;

/* Fills the block's remaining columns, and gives each row in the period its GPU's tally. */
void steps_follow(Block *block, int64_t first_line, Disorder *disorder);
/* The longest pause in this log that is no gap. */
PrTime steps_gap_limit(const Options *options, const Log *log);

#endif
