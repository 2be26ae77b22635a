/* What follows from a sample and the one before it of the same GPU: the time that it stands for,
 * energy, gaps, and whether it was logged twice. */
#ifndef GPUSTATS_ANALYSE_STEPS_H
#define GPUSTATS_ANALYSE_STEPS_H

#include "cluster.h"
#include "gpustats/read/block.h"

/* Oddities of one file's times, and the first of each. Start from zeros. */
typedef struct Disorder {
    Sighting steps_back;
    Sighting clock_changes;
    Sighting repeats; /* of times already covered; these samples are taken out */
    Sighting shared;  /* with another job */
} Disorder;

/* Gives each row's member its track, fills `held` and the columns of weight and energy, and takes
 * out repeated samples. */
void steps_follow(Cluster *cluster, Block *block, int64_t first_line, Disorder *disorder);
/* For a block that does not matter to the report. */
void steps_pass_over(const Block *block);
/* The track's latest sample is the last of a stretch without gaps. */
void steps_end_stretch(Cluster *cluster, Track *track);

#endif
