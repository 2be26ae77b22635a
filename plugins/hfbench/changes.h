/* The lasting changes of a series, and which of them still hold. */
#ifndef HFBENCH_CHANGES_H
#define HFBENCH_CHANGES_H

#include "hfbench/series.h"

/* Fills the series' `changes` and its points' levels. Points on slow hosts take no part. */
void changes_find(const Options *options, Series *series);

/* Whether it is or may be for the worse, and neither mended nor accepted. */
bool change_is_open(const Change *change);

#endif
