/* One metric of one group over time, and the lasting changes in it. */
#ifndef HFBENCH_SERIES_H
#define HFBENCH_SERIES_H

#include "hfbench/groups.h"

typedef struct Point {
    const Run *run;
    Measure *measure;
    double level; /* of the main line, if the series has changes; else NaN */
    bool is_on_slow_host;
} Point;

typedef enum Verdict { VERDICT_WORSE, VERDICT_BETTER, VERDICT_HIGHER, VERDICT_LOWER } Verdict;

typedef struct Change {
    PrShiftKind kind;
    size_t index;             /* on the line: the first run after a step, or the first of a creep */
    const Point *last_before; /* the last at the old level */
    const Point *first_after; /* the first at the new */
    double before;
    double after;
    double left; /* the level nearest to `before` that the series has had since */
    Verdict verdict;
    bool is_accepted;
    bool is_undone;   /* the series has since come back to the level before */
    bool is_in_doubt; /* part of a large move that holds, in a direction that may be the bad one */
} Change;

/* A host whose newest runs are all worse than those made elsewhere at the same time. */
typedef struct SlowHost {
    const char *host;
    size_t index; /* on the line, of its first slow run */
    size_t runs;
    double value; /* their median */
    double elsewhere;
} SlowHost;

typedef struct Series {
    Group *group;
    const char *benchmark; /* the group's title */
    const char *name;      /* of the metric; unique in the group */
    PrBetter better;
    Point *points; /* of every lane and age up to the period's end, oldest first */
    size_t point_count;
    Point **line; /* those that tell how fast the main branch is */
    size_t length;
    Change *changes; /* of any age */
    size_t change_count;
    SlowHost *slow_hosts;
    size_t slow_host_count;
    const Point *latest; /* the newest reported, from the main line if that has one */
    bool is_reported;    /* it has a point in the period; if not, `latest` is its last */
    bool is_accepted;    /* at one of its runs */
    bool has_chart;
} Series;

typedef struct SeriesList {
    Series *items;
    size_t count;
    size_t capacity;
    size_t charts_left_out;
} SeriesList;

/* The series of the main metrics in the order of their charts. */
SeriesList series_find(const Options *options, const History *history, Groups *groups);
void series_release(SeriesList *list);

/* Whether it is a tool's only result, which gets a bar beside its neighbours and no chart. */
bool series_is_lone(const Series *series);
/* Whether the point has a known place on the series' main line. */
bool series_follows(const Series *series, const Point *point);

/* From `before` to `after`, as a share of the former's size. NaN if that is 0. */
double relative_change(double before, double after);
/* How much worse `after` is. Where neither direction is known to be better, any move counts. */
double worse_by(PrBetter better, double before, double after);
Verdict verdict_of(PrBetter better, double before, double after);
const char *verdict_name(Verdict verdict);

#endif
