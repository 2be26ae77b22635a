/* One series in bounded memory. Rows are kept as they are while they are few, then folded into bins
 * whose width doubles whenever they overflow. Extremes and sums survive every fold. */
#ifndef REDUCE_REDUCER_H
#define REDUCE_REDUCER_H

#include <perfreport/basics.h>

typedef struct Tally {
    double min;
    double max;
    double sum;
    double count;
} Tally;

#define EMPTY_TALLY ((Tally){(double)INFINITY, -(double)INFINITY, 0, 0})

/* Nulls and infinities are passed over. */
static inline void tally_add(Tally *tally, double value)
{
    if (isfinite(value)) {
        tally->min = value < tally->min ? value : tally->min;
        tally->max = value > tally->max ? value : tally->max;
        tally->sum += value;
        tally->count++;
    }
}

void tally_merge(Tally *tally, const Tally *other);
/* NaN if it is empty. */
double tally_mean(const Tally *tally);

/* Shared by the series of a chart, so that their bins line up. */
typedef struct Grid {
    size_t capacity; /* the most entries in a series; a power of two */
    double step;     /* set at the first fold. Bins are 2^n steps, so each gets as many rows */
    double origin;
} Grid;

/* Start with the first three members. An entry is a row, the rows of one x, or a bin. */
typedef struct Reducer {
    Grid *grid;
    size_t value_count; /* tallies in an entry */
    bool merges;        /* rows of one x share an entry */

    double width; /* of a bin; 0 while exact */
    size_t count;
    double *xs;
    size_t *notes; /* what the caller gave with each exact entry's first row */
    Tally *tallies;

    size_t allocated;
    int64_t low_bin; /* while folding, the bins lie in a ring */
    int64_t high_bin;
    Tally *current; /* the bin from current_start to current_end */
    double current_start;
    double current_end;
} Reducer;

void reducer_release(Reducer *reducer);

/* The tallies that a row at `x`, which is finite, is to be added to. */
Tally *reducer_place(Reducer *reducer, double x, size_t note);

/* Whether `x` lies in the bin `current`. */
static inline bool reducer_is_at(const Reducer *reducer, double x)
{
    return x >= reducer->current_start && x < reducer->current_end;
}

static inline Tally *reducer_tallies(Reducer *reducer, double x, size_t note)
{
    return reducer_is_at(reducer, x) ? reducer->current : reducer_place(reducer, x, note);
}

/* For an x that counts from 0 and is never folded. Do not mix with the calls above. */
Tally *reducer_slot(Reducer *reducer, size_t index, size_t note);

/* Ends the adding, leaving `count` entries in ascending x. `width` is 0, or that of another reducer
 * on the grid, which this one then matches if it is narrower. */
void reducer_finish(Reducer *reducer, double width);

/* A quantile of the distances between different neighbours in ascending `xs`; 0 if all are equal.
 */
double usual_step(const double *xs, size_t count, double fraction);

#endif
