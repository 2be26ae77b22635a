/* Whether two logs that overlap in time repeat each other. */
#ifndef GPUSTATS_READ_CONTRADICTION_H
#define GPUSTATS_READ_CONTRADICTION_H

#include "log.h"

/* Whether the rows at the start of `later` are others than `earlier` has for the same times. It
 * reads both again, and adds what it passes on the way to those times to *bytes_skipped. If that
 * goes past a limit, nothing shows that they repeat, and the answer is yes. */
bool logs_contradict(const Options *options, const Log *earlier, const Log *later,
                     int64_t *bytes_skipped);

#endif
