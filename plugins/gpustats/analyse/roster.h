/* Which GPU each sample of a log belongs to, and from when to when the log has each. */
#ifndef GPUSTATS_ANALYSE_ROSTER_H
#define GPUSTATS_ANALYSE_ROSTER_H

#include "cluster.h"
#include "gpustats/read/block.h"

/* How far the reading of one file has come. Start from zeros, with `log` set. */
typedef struct Roll {
    Log *log;
    Member *previous;
    size_t place; /* rows so far in this sweep */
    PrTime time;
    bool has_header; /* since the last row */
    int64_t rows_since_header;
    bool has_inferred;
} Roll;

/* Sets `member` in each of the block's rows, completes their times, and adds them to the log's
 * outline. Fails past the limit of GPUs. */
bool roster_assign(Cluster *cluster, Roll *roll, Block *block, int64_t first_line, PrError *error);
/* For a log that has been read, or was passed over. */
void roster_end_log(Cluster *cluster, Log *log);

#endif
