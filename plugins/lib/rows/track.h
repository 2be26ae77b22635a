/* One series of a file's rows, kept in fixed memory: neighbouring rows are averaged in slices.
 * If many rows come in no order of time, each slice holds a stretch of time instead. */
#ifndef LIB_ROWS_TRACK_H
#define LIB_ROWS_TRACK_H

#include "lib/rows/summary.h"

enum { TRACK_SLICES = 512, MOST_CIRCUMSTANCES = 8 };

/* The text columns that are no keys, and so may say what changed: a driver, a host, an image. */
typedef struct Circumstances {
    size_t columns[MOST_CIRCUMSTANCES];
    size_t count;
} Circumstances;

typedef struct Track Track;

/* One measure of a track, by ascending x. */
typedef struct Course {
    double means[TRACK_SLICES];
    PrValue starts[TRACK_SLICES]; /* x */
    size_t slices[TRACK_SLICES];
    size_t count;
    PrValue end;
} Course;

/* Release it with free(). Both arguments outlast it. */
Track *track_create(const Subject *subject, const Circumstances *circumstances);
void track_add(Track *track, const PrValue *const *values, size_t row);

/* Whether its rows are in no order, and their times lie in too few clusters to give a course. */
bool track_is_bunched(const Track *track);
/* False if the measure has no values, x never changes, steps go back, or the track is bunched. */
bool track_course(const Track *track, size_t measure, Course *course);
/* Whether no cut of it leaves two parts whose means differ by more than noise would make them.
 * This is far quicker than a search, and spares most of those among many hosts. */
bool course_is_flat(const Course *course);
/* The circumstances that seldom change, and did at `index` of the course, which is not 0. `found`
 * has room for MOST_CIRCUMSTANCES and the end of the list. */
void track_coincidences(const Track *track, const Course *course, size_t index,
                        PrCoincidence *found);

#endif
