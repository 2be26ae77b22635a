/* The plugin's tables. */
#ifndef GHBALANCE_TABLES_H
#define GHBALANCE_TABLES_H

#include "ghbalance/analyse/analysis.h"

extern const PrTableSpec GHBALANCE_TABLES[];

void tables_emit(const Analysis *analysis);

#endif
