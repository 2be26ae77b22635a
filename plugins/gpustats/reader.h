/* Reading the logs into `samples` and the roster. */
#ifndef GPUSTATS_READER_H
#define GPUSTATS_READER_H

#include "logs.h"
#include "roster.h"

bool read_samples(const Options *options, const Logs *logs, Roster *roster, PrError *error);

#endif
