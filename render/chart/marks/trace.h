/* A series as a line on the page. Where its points outnumber the pixels, a zigzag through them all
 * would be slow and unreadable, so each narrow column keeps their mean and their extremes. */
#ifndef RENDER_CHART_MARKS_TRACE_H
#define RENDER_CHART_MARKS_TRACE_H

#include "render/chart/plot.h"

/* All in places on the page. */
typedef struct Sample {
    double x;
    double y;    /* NaN breaks the line */
    Range reach; /* the band or the extremes around y; may be empty */
    Range span;  /* in x, of a dense trace's column */
    Range shade; /* of such a column: the reach around it, evened out and without spikes */
} Sample;

typedef struct Trace {
    const Series *series;
    Sample *samples;
    size_t count;
    bool dense; /* the samples are columns, and their y is smoothed */
} Trace;

/* The caller frees the samples. */
Trace trace_series(const Plot *plot, const Series *series);

/* The step of trace_series that evens out a dense trace's line, and sets its shade. */
void trace_smooth(Trace *trace);

/* The line through the samples, in steps if asked. The caller frees the array. */
Spot *trace_spots(const Trace *trace, bool step, size_t *count);

#endif
