/* What makes two rows be about one thing, though their numbers may have been revised. */
#ifndef TABLE_REPEATS_ROW_IDENTITY_H
#define TABLE_REPEATS_ROW_IDENTITY_H

#include "table/tables/slices.h"

/* Columns of the plan, or PR_NOT_FOUND. */
typedef struct RowIdentity {
    size_t time;
    size_t id; /* of something that happens once, as a job does; a user's or a GPU's is none */
} RowIdentity;

typedef struct RowHashes {
    uint64_t subject[SLICE_ROWS]; /* the time, and the id or else all that names something */
    uint64_t content[SLICE_ROWS];
    uint64_t readings[SLICE_ROWS]; /* 0 if all are zero or missing; in a table of none, `content` */
} RowHashes;

RowIdentity row_identity(const FirstPass *found, const Plan *plan);
void row_identity_hash(RowIdentity identity, const Plan *plan, const Slice *slice,
                       RowHashes *hashes);

#endif
