/* Files that repeat one another's rows, as rotated logs and overlapping exports do.
 *
 * A file overlaps another if its first rows are found there, and the two then agree row for row
 * until one of them ends. Idle hosts may agree so too, and a job that is run again gives the same
 * figures from its first step on. So it takes more to prove that the rows are the same ones. */
#ifndef TABLE_REPEATS_OVERLAP_H
#define TABLE_REPEATS_OVERLAP_H

#include "table/analyse/scan.h"
#include "table/read/spool.h"

/* Adds to the input's `telling_rows` and `spelling` what a column of its first block shows. */
void overlap_weigh_column(const Block *block, size_t index, const Scanned *scanned,
                          const Heading *heading);

/* What the hashes of rows stand for, which decides how much their being equal proves. */
typedef enum RowKind { ROWS_UNDATED, ROWS_DATED, ROWS_DATED_LINES } RowKind;

/* Sets each input's `repeated_rows`, which it counts as skipped, or else its `lookalike`. `hashes`
 * has a uint64_t for each row of the inputs. */
bool overlaps_find(PrSource *source, Input *inputs, size_t count, const Spool *hashes, RowKind kind,
                   PrError *error);

#endif
