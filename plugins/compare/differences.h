/* Two runs set against each other: the tables and the verdict. */
#ifndef COMPARE_DIFFERENCES_H
#define COMPARE_DIFFERENCES_H

#include "compare/run.h"

extern const PrTableSpec COMPARE_TABLES[];

/* Fails if the runs have no figure in common. It widens the bins of their lines. */
bool differences_write(PrSource *source, const Run *a, const Run *b, PrError *error);

#endif
