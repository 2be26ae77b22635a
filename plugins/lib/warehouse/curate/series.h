/* Sampled signals, summarised by time window. */
#ifndef LIB_WAREHOUSE_CURATE_SERIES_H
#define LIB_WAREHOUSE_CURATE_SERIES_H

#include "lib/warehouse/curate/staging.h"

typedef enum SeriesKind {
    SERIES_GAUGE,
    SERIES_COUNTER,
    SERIES_CODE /* an error number or a bit mask, which has no mean */
} SeriesKind;

typedef struct Sample {
    PrTime time; /* may be null */
    double value;
    const char *file;
} Sample;

/* Release `samples` and `like.keys` with free(). */
typedef struct Series {
    Slice like; /* all but the window and the figures */
    SeriesKind kind;
    Sample *samples; /* those of one file lie together */
    size_t count;
} Series;

/* Adds a slice for each window that has samples, and one for all samples without a time. A
 * series that names no machine is split at each file that must be another machine's. */
bool series_summarise(Staging *staging, Series *series);

#endif
