/* How often a log takes samples, and how many GPUs it has if its rows do not say. */
#ifndef GPUSTATS_RHYTHM_H
#define GPUSTATS_RHYTHM_H

#include "log.h"

/* Sets the log's sweeps, interval and direction from the start of the file. */
void rhythm_study(const Options *options, Log *log, PrText head);

#endif
