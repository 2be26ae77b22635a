/* The time series of one source, from files or from a server. All text is interned. */
#ifndef PROMETHEUS_SERIES_H
#define PROMETHEUS_SERIES_H

#include "prometheus/known_metrics.h"

enum { MAX_LABELS = 256, MAX_SERIES = 2000000 };

typedef struct Label {
    const char *name;
    const char *value;
} Label;

typedef struct Point {
    PrTime time;  /* PR_NULL_INT in a scrape without timestamps */
    double value; /* NaN if there was no reading */
} Point;

typedef struct Series {
    const char *metric;
    const char *origin; /* the exporter's own name for it, or else the query */
    const char *label_text;
    Label *labels; /* sorted by name, without empty ones */
    size_t label_count;
    Meaning meaning;
    Point *points;
    size_t point_count;
    bool *is_repeat; /* for each point, or NULL; see "slices.h" */
} Series;

/* Set `source`, and start the rest from zeros. */
typedef struct Collection {
    PrSource *source;
    PrDict *keys; /* numbered as `series` */
    Series *series;
    size_t count;
} Collection;

typedef struct SeriesName {
    const char *metric;
    const char *origin;
    Meaning meaning;
    Label labels[MAX_LABELS]; /* in any order */
    size_t label_count;
} SeriesName;

/* Finds or adds the series, and sorts the labels in `name`. Fails beyond MAX_SERIES. */
bool collection_find(Collection *collection, SeriesName *name, size_t *number, PrError *error);
/* NULL if there is none. Both texts are interned. */
const Series *collection_look_up(const Collection *collection, const char *metric,
                                 const char *label_text);
void collection_add(Collection *collection, size_t number, Point point);
/* Puts each series in time order with one point for each time, unless a point of it has no time.
 * A time that was given two values has no reading. */
void collection_sort(Collection *collection);
void collection_release(Collection *collection);

/* NULL if it has none of that name. */
const char *series_label(const Series *series, const char *name);
/* The node that it was measured on, interned; or NULL. */
const char *series_node(const Series *series);
/* The GPU's index or else its UUID; or NULL. */
const char *series_gpu(const Series *series);
/* a="x",b="y", without the label `left_out`, which may be NULL. */
const char *series_label_text(const Series *series, const char *left_out);

/* Of the readings within the period. What cannot be known is NaN. */
typedef struct Figures {
    int64_t readings;
    int64_t missing;
    double min;
    double mean;
    double max;
    double last;
    double before; /* the last reading before the period */
    /* Across restarts, from the last reading before the period, or else the first within it. */
    double increase;
} Figures;

Figures series_figures(const Series *series, const PrPeriod *period);

/* A counter that falls has started again from zero. */
static inline double counter_step(double before, double after)
{
    return after >= before ? after - before : after;
}

static inline bool point_is_within(Point point, const PrPeriod *period)
{
    return point.time == PR_NULL_INT || (point.time >= period->start && point.time < period->end);
}

#endif
