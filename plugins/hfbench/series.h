/* One metric of one group over time, and the lasting changes in it. */
#ifndef HFBENCH_SERIES_H
#define HFBENCH_SERIES_H

#include "hfbench/groups.h"

typedef struct Point {
    const Run *run;
    const Measure *measure;
    double level; /* of the main line, if the series has changes; else NaN */
} Point;

typedef enum Verdict { VERDICT_WORSE, VERDICT_BETTER, VERDICT_HIGHER, VERDICT_LOWER } Verdict;

typedef struct Change {
    const Point *last_before;
    const Point *first_after;
    double before;
    double after;
    Verdict verdict;
    bool is_accepted;
    bool is_undone; /* the series has since come back to the level before */
} Change;

typedef struct Series {
    const Group *group;
    const char *benchmark; /* the group's title */
    const char *name;      /* of the metric; unique in the group */
    Point *points;         /* of every lane and age, oldest first */
    size_t point_count;
    Change *changes; /* those whose first run at the new level is charted */
    size_t change_count;
    const Point *latest; /* the newest reported, from the main line if that has one */
    bool has_chart;
} Series;

typedef struct SeriesList {
    Series *items;
    size_t count;
    size_t capacity;
    size_t charts_left_out;
} SeriesList;

/* The series of the main metrics that have a reported point, in the order of their charts. */
SeriesList series_find(const Options *options, const History *history, const Groups *groups);
void series_release(SeriesList *list);

/* Whether it is a tool's only result, which gets a bar beside its neighbours and no chart. */
bool series_is_lone(const Series *series);
/* Whether the point has a known place on the series' main line. */
bool series_follows(const Series *series, const Point *point);

/* From `before` to `after`, as a share of the former's size. NaN if that is 0. */
double relative_change(double before, double after);
Verdict verdict_of(PrBetter better, double before, double after);
const char *verdict_name(Verdict verdict);

#endif
