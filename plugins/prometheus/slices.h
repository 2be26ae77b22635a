/* MIG slices, the parts of a partitioned GPU. The exporter gives what DCGM measures of the whole
 * card, such as its power, once for each slice, and may give it for the card as well. */
#ifndef PROMETHEUS_SLICES_H
#define PROMETHEUS_SLICES_H

#include "prometheus/series.h"

/* Its number within the card; NULL unless the series is of a slice. */
const char *series_slice(const Series *series);
/* Whether it is a slice's series of something that only the whole card has. */
bool series_echoes_card(const Series *series);
/* Sets `is_repeat` in such series, so that one reading of a card is left for each time. */
void slices_mark_repeats(Collection *collection);

#endif
