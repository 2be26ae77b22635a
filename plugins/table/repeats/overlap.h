/* Files that repeat one another's rows, as rotated logs and overlapping exports do.
 *
 * A file overlaps another if its first rows are found there, and the two then agree row for row
 * until one of them ends. Two hosts' logs that happen to share a row do not. Idle hosts may share
 * many, so where the names tell files apart, as node1.csv and node2.csv, or the rows do not say
 * when they happened, the shared rows must hold readings that go up and down. */
#ifndef TABLE_REPEATS_OVERLAP_H
#define TABLE_REPEATS_OVERLAP_H

#include "table/analyse/scan.h"
#include "table/read/spool.h"

/* Adds to the input's `telling_rows` and `spelling` what a column of its first block shows. */
void overlap_weigh_column(const Block *block, size_t index, const Scanned *scanned,
                          const Heading *heading);

/* Sets each input's `repeated_rows`, and counts those as skipped. `hashes` has a uint64_t for
 * each row of the inputs. In files of one series, `fewest` rows are enough, whatever they hold. */
bool overlaps_find(PrSource *source, Input *inputs, size_t count, const Spool *hashes,
                   size_t fewest, bool rows_name_host, PrError *error);

#endif
