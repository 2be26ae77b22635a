/* Whether two logs that overlap in time can be of the same GPUs. */
#ifndef GPUSTATS_READ_CONTRADICTION_H
#define GPUSTATS_READ_CONTRADICTION_H

#include "log.h"

/* Whether some GPU's readings at the start of `later` differ from those that `earlier` has for the
 * same times, by more than two loggers of one GPU would. It reads both files again and adds that to
 * *bytes_read. Once that is past a limit, the answer is no. */
bool logs_contradict(const Options *options, const Log *earlier, const Log *later,
                     int64_t *bytes_read);

#endif
