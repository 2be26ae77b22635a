#include "lib/rows/track.h"

#include "lib/rows/profile.h"

enum {
    MOST_SWITCHES = 16,
    ROWS_PER_SWITCH = 8 /* a column that changes more often would coincide with too much */
};

typedef struct Slice {
    PrValue first_x;
    PrValue last_x;
    double sums[MOST_MEASURES];
    int64_t counts[MOST_MEASURES];
} Slice;

/* A circumstance took a new value, in the order read. */
typedef struct Switch {
    int64_t row;
    const char *from;
    const char *to;
} Switch;

typedef struct Switches {
    const char *value;
    Switch items[MOST_SWITCHES];
    int64_t count; /* may be more than are kept */
} Switches;

struct Track {
    const Subject *subject;
    const Circumstances *circumstances;
    Slice slices[TRACK_SLICES];
    Switches switches[MOST_CIRCUMSTANCES];
    int64_t rows;
    int shift; /* a slice holds 2^shift rows */
    double last_x;
    bool rises;
    bool falls; /* with `rises`: the rows are in no order, and have no "before" and "after" */
};

Track *track_create(const Subject *subject, const Circumstances *circumstances)
{
    Track *track = pr_allocate(1, sizeof *track);
    track->subject = subject;
    track->circumstances = circumstances;
    return track;
}

static void widen_slices(Track *track)
{
    for (size_t i = 0; i < TRACK_SLICES / 2; i++) {
        Slice merged = track->slices[2 * i];
        const Slice *later = &track->slices[2 * i + 1];
        merged.last_x = later->last_x;
        for (size_t measure = 0; measure < MOST_MEASURES; measure++) {
            merged.sums[measure] += later->sums[measure];
            merged.counts[measure] += later->counts[measure];
        }
        track->slices[i] = merged;
    }
    memset(&track->slices[TRACK_SLICES / 2], 0, sizeof track->slices / 2);
    track->shift++;
}

static void note_switches(Track *track, const PrValue *const *values, size_t row)
{
    for (size_t i = 0; i < track->circumstances->count; i++) {
        Switches *switches = &track->switches[i];
        const char *value = values[track->circumstances->columns[i]][row].text;
        if (value == NULL || value == switches->value) {
            continue;
        }
        if (switches->value != NULL && switches->count++ < MOST_SWITCHES) {
            switches->items[switches->count - 1] = (Switch){track->rows, switches->value, value};
        }
        switches->value = value;
    }
}

void track_add(Track *track, const PrValue *const *values, size_t row)
{
    const Subject *subject = track->subject;
    PrValue x = values[subject->outline.x][row];
    double position = value_as_number(subject->columns[subject->outline.x].type, x);
    if (isnan(position)) {
        return;
    }
    track->rises |= track->rows > 0 && position > track->last_x;
    track->falls |= track->rows > 0 && position < track->last_x;
    track->last_x = position;
    if (track->rows >> track->shift == TRACK_SLICES) {
        widen_slices(track);
    }
    note_switches(track, values, row);
    int64_t number = track->rows >> track->shift;
    Slice *slice = &track->slices[number];
    if (track->rows++ == number << track->shift) {
        slice->first_x = x;
    }
    slice->last_x = x;
    for (size_t i = 0; i < subject_measure_count(subject); i++) {
        size_t column = subject->outline.measures[i];
        double value = value_as_number(subject->columns[column].type, values[column][row]);
        if (isfinite(value)) {
            slice->sums[i] += value;
            slice->counts[i]++;
        }
    }
}

bool track_course(const Track *track, size_t measure, Course *course)
{
    course->count = 0;
    for (size_t i = 0; track->rises != track->falls && i < TRACK_SLICES; i++) {
        size_t number = track->falls ? TRACK_SLICES - 1 - i : i;
        const Slice *slice = &track->slices[number];
        if (slice->counts[measure] > 0) {
            course->starts[course->count] = track->falls ? slice->last_x : slice->first_x;
            course->slices[course->count] = number;
            course->means[course->count++] = slice->sums[measure] / (double)slice->counts[measure];
            course->end = track->falls ? slice->first_x : slice->last_x;
        }
    }
    return course->count > 0;
}

/* The only switch between the first row of one slice and the last of another, or NULL. */
static const Switch *sole_switch(const Track *track, const Switches *switches, size_t a, size_t b)
{
    int64_t first = (int64_t)(a < b ? a : b) << track->shift;
    int64_t end = (int64_t)((a < b ? b : a) + 1) << track->shift;
    const Switch *found = NULL;
    for (int64_t i = 0; i < switches->count; i++) {
        if (switches->items[i].row > first && switches->items[i].row < end) {
            if (found != NULL) {
                return NULL;
            }
            found = &switches->items[i];
        }
    }
    return found;
}

void track_coincidences(const Track *track, const Course *course, size_t index,
                        PrCoincidence *found)
{
    for (size_t i = 0; i < track->circumstances->count; i++) {
        const Switches *switches = &track->switches[i];
        if (switches->count > MOST_SWITCHES ||
            (switches->count - 1) * ROWS_PER_SWITCH > track->rows) {
            continue;
        }
        const Switch *at =
            sole_switch(track, switches, course->slices[index - 1], course->slices[index]);
        if (at != NULL) {
            *found++ =
                (PrCoincidence){track->subject->columns[track->circumstances->columns[i]].name,
                                track->falls ? at->to : at->from, track->falls ? at->from : at->to};
        }
    }
    *found = (PrCoincidence){0};
}
