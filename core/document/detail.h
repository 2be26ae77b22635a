/* What a folded series looks like from close up: its rows where something happens, and summaries
 * of the quiet stretches between. The measures of one track share it. */
#ifndef DOCUMENT_DETAIL_H
#define DOCUMENT_DETAIL_H

#include <stddef.h>

/* Of one measure. All are NaN if it has no value. */
typedef struct RowSummary {
    double low;
    double mean;
    double high;
} RowSummary;

/* Rows that follow one another. */
typedef struct RowStretch {
    double from; /* the x of the first row */
    double to;   /* and of the last */
    size_t rows;
    double interest;       /* how far the rows depart from the track's habits; 0 if they do not */
    RowSummary *summaries; /* for each measure */
    double *samples;       /* NULL, or for each row its x and then its measures */
} RowStretch;

/* Each row of the track is in exactly one stretch. */
typedef struct TrackDetail {
    RowStretch *stretches; /* ascending, and none overlaps another */
    size_t count;
    size_t measure_count;
    double step; /* the usual distance between rows */
    double gap;  /* rows further apart are not joined; may be infinite */
} TrackDetail;

#endif
