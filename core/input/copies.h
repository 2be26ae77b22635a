/* Leaving out files whose content another file has too, so that no row counts twice. */
#ifndef INPUT_COPIES_H
#define INPUT_COPIES_H

#include "input/paths.h"

/* Moves to `passed_over` each file whose content, decompressed, is all or the start of another's.
 *
 * Two runs or two nodes can write the same bytes, so the names are asked too. Those that differ in
 * numbers alone (node1.csv and node2.csv) are never copies. A name that extends another (x.csv and
 * x.csv.gz, "x (1).csv" or backup/x.csv) marks a copy however short it is, but x-west.csv does not.
 * With any other names, the content must be too long to agree by chance, and if `names_are_keys`
 * the files are never copies. Among thousands of files, only namesakes are
 * compared. */
void copies_drop(PathList *list, bool names_are_keys);

#endif
