/* Cutting a series into segments, each of which is level or has a slope. */
#ifndef STATS_SEGMENTS_H
#define STATS_SEGMENTS_H

#include <stdbool.h>
#include <stddef.h>

/* A value further than this from its segment's line, in units of noise, is an outlier. */
enum { OUTLIER_DISTANCE = 3, OUTLIER_COST = OUTLIER_DISTANCE * OUTLIER_DISTANCE };

typedef struct Segment {
    size_t start;
    size_t end;   /* one past its last value */
    double level; /* at `start` */
    double slope; /* per value; exactly 0 if the segment is level */
} Segment;

/* Costs are in squared units of noise. */
typedef struct Prices {
    double noise;
    double change; /* of each segment after the first */
    double slope;  /* of each segment that has one */
} Prices;

/* The cheapest segments for finite `values`. `segments` has room for `count`; returns how many. */
size_t segments_find(const double *values, size_t count, Prices prices, Segment *segments);

static inline double segment_at(const Segment *segment, size_t index)
{
    return segment->level + segment->slope * ((double)index - (double)segment->start);
}

#endif
