/* Finding the columns that a header far down a log adds. `samples` needs its columns before its
 * first row, so a run that reads that table has the logs searched first. Figures, findings and the
 * default report take such columns as they come. */
#ifndef GPUSTATS_READ_LATE_HEADERS_H
#define GPUSTATS_READ_LATE_HEADERS_H

#include "logs.h"

/* Adds to the logs' `fields`. */
bool find_late_headers(Logs *logs, PrError *error);

#endif
