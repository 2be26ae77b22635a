#include "lib/rows/track.h"

#include "lib/rows/profile.h"

enum {
    FEWEST_STRETCHES = 8, /* of time, that must hold rows */
    MOST_SWITCHES = 16,
    ROWS_PER_SWITCH = 8 /* a column that changes more often would coincide with too much */
};

typedef struct Slice {
    PrValue first_x;
    PrValue last_x;
} Slice;

/* One measure's values in one slice. */
typedef struct Total {
    double sum;
    int64_t count;
} Total;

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
    bool falls; /* with `rises`: the rows are not in order */
    /* By time, a slice holds 2^time_shift ns, its place wraps around, and an empty one has no x. */
    bool is_by_time;
    int time_shift;
    Slice span;
    size_t width;   /* how many measures it has */
    Total totals[]; /* slice after slice */
};

Track *track_create(const Subject *subject, const Circumstances *circumstances)
{
    size_t width = subject_searched_count(subject);
    Track *track = pr_allocate(1, sizeof *track + TRACK_SLICES * width * sizeof(Total));
    track->width = width;
    track->subject = subject;
    track->circumstances = circumstances;
    return track;
}

static void widen_slices(Track *track)
{
    size_t width = track->width;
    for (size_t i = 0; i < TRACK_SLICES / 2; i++) {
        track->slices[i] = (Slice){track->slices[2 * i].first_x, track->slices[2 * i + 1].last_x};
        for (size_t measure = 0; measure < width; measure++) {
            const Total *pair = &track->totals[2 * i * width + measure];
            track->totals[i * width + measure] =
                (Total){pair->sum + pair[width].sum, pair->count + pair[width].count};
        }
    }
    size_t half = TRACK_SLICES / 2 * width;
    memset(&track->totals[half], 0, half * sizeof(Total));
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

static bool is_timed(const Track *track)
{
    return track->subject->columns[track->subject->outline.x].type == PR_TIME;
}

/* The least slice that has all these times, the earlier first. */
static Slice spanning(Slice one, Slice other)
{
    const PrValue times[] = {one.first_x, one.last_x, other.first_x, other.last_x};
    Slice span = {pr_int(INT64_MAX), pr_int(INT64_MIN)};
    for (size_t i = 0; i < PR_COUNT(times); i++) {
        span.first_x = times[i].integer < span.first_x.integer ? times[i] : span.first_x;
        span.last_x = times[i].integer > span.last_x.integer ? times[i] : span.last_x;
    }
    return span;
}

static size_t used_slices(const Track *track)
{
    if (track->is_by_time) {
        return TRACK_SLICES;
    }
    return track->rows > 0 ? (size_t)((track->rows - 1) >> track->shift) + 1 : 0;
}

static bool is_empty(Slice slice)
{
    return slice.first_x.integer == PR_NULL_INT;
}

/* Adds the times to the slice in which the first lies, and returns its number. */
static size_t place_by_time(Track *track, Slice times)
{
    size_t number = (uint64_t)(times.first_x.integer >> track->time_shift) % TRACK_SLICES;
    Slice *slice = &track->slices[number];
    *slice = spanning(is_empty(*slice) ? times : *slice, times);
    return number;
}

static bool span_fits(const Track *track)
{
    return (uint64_t)(track->span.last_x.integer >> track->time_shift) -
               (uint64_t)(track->span.first_x.integer >> track->time_shift) <
           TRACK_SLICES;
}

/* Deals what it has into slices of time that are just long enough for its span. */
static void slice_by_time(Track *track)
{
    size_t totals_size = TRACK_SLICES * track->width * sizeof(Total);
    Track *old =
        memcpy(pr_allocate(1, sizeof *old + totals_size), track, sizeof *old + totals_size);
    for (size_t i = 0; !old->is_by_time && i < used_slices(old); i++) {
        track->span = spanning(track->span, old->slices[i]);
    }
    while (!span_fits(track)) {
        track->time_shift++;
    }
    track->is_by_time = true;
    memset(track->totals, 0, totals_size);
    for (size_t i = 0; i < TRACK_SLICES; i++) {
        track->slices[i].first_x = pr_null(PR_TIME);
    }
    for (size_t i = 0; i < used_slices(old); i++) {
        if (is_empty(old->slices[i])) {
            continue;
        }
        Total *totals = &track->totals[place_by_time(track, old->slices[i]) * track->width];
        for (size_t measure = 0; measure < track->width; measure++) {
            totals[measure].sum += old->totals[i * track->width + measure].sum;
            totals[measure].count += old->totals[i * track->width + measure].count;
        }
    }
    free(old);
}

static size_t slice_for_time(Track *track, PrValue time)
{
    Slice moment = {time, time};
    track->span = track->is_by_time ? spanning(track->span, moment) : moment;
    if (!track->is_by_time || !span_fits(track)) {
        slice_by_time(track);
    }
    return place_by_time(track, moment);
}

static size_t slice_for_next_row(Track *track, PrValue x)
{
    if (track->rows >> track->shift == TRACK_SLICES) {
        widen_slices(track);
    }
    int64_t number = track->rows >> track->shift;
    Slice *slice = &track->slices[number];
    if (track->rows == number << track->shift) {
        slice->first_x = x;
    }
    slice->last_x = x;
    return (size_t)number;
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
    note_switches(track, values, row);
    /* While each row has a slice of its own, they can still be sorted. */
    bool is_mixed = track->rises && track->falls && track->rows >= TRACK_SLICES && is_timed(track);
    size_t slice = is_mixed ? slice_for_time(track, x) : slice_for_next_row(track, x);
    track->rows++;
    Total *totals = &track->totals[slice * track->width];
    for (size_t i = 0; i < track->width; i++) {
        size_t column = subject->outline.measures[i];
        double value = value_as_number(subject->columns[column].type, values[column][row]);
        if (isfinite(value)) {
            totals[i].sum += value;
            totals[i].count++;
        }
    }
}

/* A slice, from its least x to its greatest. */
typedef struct Stretch {
    PrValue start;
    PrValue end;
    size_t slice;
} Stretch;

static int compare_times(const void *left, const void *right)
{
    const Stretch *a = left;
    const Stretch *b = right;
    if (a->start.integer != b->start.integer) {
        return a->start.integer < b->start.integer ? -1 : 1;
    }
    return a->slice < b->slice ? -1 : 1;
}

/* By ascending x. Steps that go back are those of another run, and have no order. */
static size_t list_stretches(const Track *track, Stretch *stretches)
{
    bool is_mixed = track->rises && track->falls;
    if (is_mixed ? !is_timed(track) : !track->rises && !track->falls) {
        return 0;
    }
    bool is_reversed = track->falls && !is_mixed;
    size_t used = used_slices(track);
    size_t count = 0;
    for (size_t i = 0; i < used; i++) {
        size_t number = is_reversed ? used - 1 - i : i;
        Slice slice = track->slices[number];
        if (!track->is_by_time || !is_empty(slice)) {
            stretches[count++] = is_reversed ? (Stretch){slice.last_x, slice.first_x, number}
                                             : (Stretch){slice.first_x, slice.last_x, number};
        }
    }
    if (is_mixed) {
        qsort(stretches, count, sizeof *stretches, compare_times);
    }
    return track->is_by_time && count < FEWEST_STRETCHES ? 0 : count;
}

bool track_is_bunched(const Track *track)
{
    Stretch stretches[TRACK_SLICES];
    return track->is_by_time && list_stretches(track, stretches) == 0;
}

bool track_course(const Track *track, size_t measure, Course *course)
{
    Stretch stretches[TRACK_SLICES];
    size_t count = list_stretches(track, stretches);
    course->count = 0;
    for (const Stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        const Total *total = &track->totals[stretch->slice * track->width + measure];
        if (total->count > 0) {
            course->starts[course->count] = stretch->start;
            course->slices[course->count] = stretch->slice;
            course->means[course->count++] = total->sum / (double)total->count;
            course->end = stretch->end;
        }
    }
    return course->count > 0;
}

bool course_is_flat(const Course *course)
{
    const double most_errors = 3;
    double count = (double)course->count;
    double mean = course->means[0] / count;
    double noise = 0;
    for (size_t i = 1; i < course->count; i++) {
        mean += course->means[i] / count;
        /* Neighbours differ by 2 / sqrt(pi) standard deviations on average. */
        noise += fabs(course->means[i] - course->means[i - 1]) / (count - 1) / M_2_SQRTPI;
    }
    double excess = 0;
    for (size_t i = 1; i < course->count; i++) {
        excess += course->means[i - 1] - mean;
        if (fabs(excess) > most_errors * noise * sqrt((double)i * (count - (double)i) / count)) {
            return false;
        }
    }
    return true;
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
    for (size_t i = 0; track->rises != track->falls && i < track->circumstances->count; i++) {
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
