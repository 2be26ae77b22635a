/* Keeping the rows of long series where something happens, in bounded memory. Rows are judged a few
 * at a time. All are kept while they are few. After that, quiet stretches are only summed up, and
 * whenever the chart's budget is spent the least interesting of the others follow them. */
#ifndef REDUCE_RECORDER_H
#define REDUCE_RECORDER_H

#include "base/memory.h"
#include "document/detail.h"
#include "reduce/reducer.h"

enum { RECORDER_ROWS = 32 };

typedef struct Recorder Recorder;

/* Shared by the tracks of a chart. Start from all zeros. */
typedef struct Recording {
    Recorder **recorders;
    size_t count;
    size_t sample_values;     /* that are held now */
    size_t notable_tallies;   /* of stretches that are not merged with their neighbours */
    double least_for_samples; /* the interest that a stretch needs for each */
    double least_for_notable;
} Recording;

typedef struct Habit Habit;
typedef struct Take Take;

struct Recorder {
    Recording *recording;
    const Reducer *reducer; /* of the same rows */
    size_t measure_count;
    double *open; /* the rows that are not judged yet, as in RowStretch.samples */
    size_t open_rows;
    double last_x;
    double pause;        /* a step far longer than the usual one */
    double longest_step; /* within a stretch: that, or a bin's width */
    size_t steps_back;
    Habit *habits; /* for each measure */
    Take *takes;
    size_t take_count;
    size_t next_tidying; /* at this count */
};

/* NULL if the chart has too many series. The recording owns it, and it borrows the reducer. */
Recorder *recorder_create(Recording *recording, const Reducer *reducer, size_t measure_count);
void recording_release(Recording *recording);

/* Ends the open stretch. */
void recorder_cut(Recorder *recorder);

/* `columns` has each measure's values as reals. */
static inline void recorder_add(Recorder *recorder, double x, const PrValue *const *columns,
                                size_t row)
{
    if (recorder->open_rows == RECORDER_ROWS || x < recorder->last_x ||
        x - recorder->last_x > recorder->longest_step) {
        recorder_cut(recorder);
    }
    size_t count = recorder->measure_count;
    double *sample = recorder->open + recorder->open_rows++ * (1 + count);
    sample[0] = recorder->last_x = x;
    for (size_t i = 0; i < count; i++) {
        sample[1 + i] = columns[i][row].real;
    }
}

/* For after reducer_finish. NULL if the rows were not folded, or came too much out of order. The
 * caller sets `gap`. */
TrackDetail *recorder_finish(Recorder *recorder, PrArena *arena);

#endif
