/* Keeps apart the legs of a CI matrix, which run the same tests side by side, a folder for each. */
#ifndef GHBALANCE_READ_MATRIX_H
#define GHBALANCE_READ_MATRIX_H

#include "ghbalance/jobs.h"

/* Makes each leg a suite, as "junit (macos)", and gives jobs their `variant`. Jobs must have their
 * suites. */
void matrix_separate(History *history);

#endif
