/* Telling versions from numbers: 3.10 follows 3.9, and is not 3.1. */
#ifndef TABLE_ANALYSE_VERSIONS_H
#define TABLE_ANALYSE_VERSIONS_H

#include "table/analyse/cell_counts.h"

/* For a column whose cells are all numbers. */
bool holds_versions(const Heading *heading, const CellCounts *counts);

#endif
