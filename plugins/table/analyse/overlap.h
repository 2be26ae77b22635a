/* Files that repeat one another's rows, as rotated logs and overlapping exports do.
 *
 * A file overlaps another if its first rows are found there, and the two then agree row for row
 * until one of them ends. Two hosts' logs that happen to share a row do not. Nor do files whose
 * names tell them apart, such as node1.csv and node2.csv, unless the rows name their host. */
#ifndef TABLE_ANALYSE_OVERLAP_H
#define TABLE_ANALYSE_OVERLAP_H

#include "table/read/input.h"
#include "table/read/spool.h"

/* Sets each input's `repeated_rows`, and counts those as skipped. `hashes` has a uint64_t for
 * each row of the inputs. Fewer rows than `fewest` are taken for chance. */
bool overlaps_find(PrSource *source, Input *inputs, size_t count, const Spool *hashes,
                   size_t fewest, bool rows_name_host, PrError *error);

#endif
