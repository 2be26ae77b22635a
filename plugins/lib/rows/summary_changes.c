/* The table `changes`: lasting steps in each measure of each series, found in fixed memory. */
#include "lib/rows/profile.h"
#include "lib/rows/series.h"

#include <stdlib.h>

enum { SLICES = 512 };

/* A smaller step is not worth a reader's attention. */
static const double SMALLEST_STRENGTH = 0.1;
static const double SMALLEST_STEP_IN_NOISE = 4;

enum {
    CHANGES_X,
    CHANGES_COLUMN,
    CHANGES_SERIES,
    CHANGES_BEFORE,
    CHANGES_AFTER,
    CHANGES_UNIT,
    CHANGES_STRENGTH,
    CHANGES_MESSAGE,
    CHANGES_WIDTH
};

/* Neighbouring rows of one series. */
typedef struct Slice {
    PrValue first_x;
    PrValue last_x;
    double sums[MOST_MEASURES];
    int64_t counts[MOST_MEASURES];
} Slice;

typedef struct Track {
    Slice slices[SLICES];
    int64_t rows;
    int shift; /* a slice holds 2^shift rows */
    double last_x;
    bool rises;
    bool falls; /* with `rises`: the rows are in no order, and have no "before" and "after" */
} Track;

typedef struct Changes {
    const Subject *subject;
    SeriesIndex *index;
    Track *tracks[MOST_SERIES];
    PrTable *table;
} Changes;

static void *open_changes(const Subject *subject)
{
    if (subject->outline.x == PR_NOT_FOUND) {
        return NULL;
    }
    PrColumn columns[CHANGES_WIDTH] = {
        subject->columns[subject->outline.x],
        {.name = "column", .type = PR_TEXT, .label = "Column", .role = PR_ROLE_KEY},
        {.name = "series", .type = PR_TEXT, .label = "Series", .role = PR_ROLE_KEY},
        {.name = "before", .type = PR_REAL, .label = "Before"},
        {.name = "after", .type = PR_REAL, .label = "After"},
        {.name = "unit", .type = PR_TEXT, .label = "Unit"},
        {.name = "strength", .type = PR_REAL, .label = "Strength", .unit = "ratio"},
        {.name = "message", .type = PR_TEXT, .label = "Change"},
    };
    columns[CHANGES_X].label = column_title(&columns[CHANGES_X]);
    columns[CHANGES_X].name = "x";
    Changes *changes = pr_allocate(1, sizeof *changes);
    changes->subject = subject;
    changes->index = series_create(subject, PR_NOT_FOUND);
    changes->table = pr_table_open(subject->source, CHANGES_SUMMARY.table, columns, CHANGES_WIDTH);
    return changes;
}

static void widen_slices(Track *track)
{
    for (size_t i = 0; i < SLICES / 2; i++) {
        Slice merged = track->slices[2 * i];
        const Slice *later = &track->slices[2 * i + 1];
        merged.last_x = later->last_x;
        for (size_t measure = 0; measure < MOST_MEASURES; measure++) {
            merged.sums[measure] += later->sums[measure];
            merged.counts[measure] += later->counts[measure];
        }
        track->slices[i] = merged;
    }
    memset(&track->slices[SLICES / 2], 0, sizeof track->slices / 2);
    track->shift++;
}

static void track_row(const Subject *subject, Track *track, const PrValue *const *values,
                      size_t row)
{
    PrValue x = values[subject->outline.x][row];
    double position = value_as_number(subject->columns[subject->outline.x].type, x);
    if (isnan(position)) {
        return;
    }
    track->rises |= track->rows > 0 && position > track->last_x;
    track->falls |= track->rows > 0 && position < track->last_x;
    track->last_x = position;
    if (track->rows >> track->shift == SLICES) {
        widen_slices(track);
    }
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

static void add_to_changes(void *state, const PrValue *const *values, size_t row_count)
{
    Changes *changes = state;
    for (size_t row = 0; row < row_count; row++) {
        size_t series = series_of_row(changes->index, values, row);
        if (series >= MOST_SERIES) {
            continue;
        }
        if (changes->tracks[series] == NULL) {
            changes->tracks[series] = pr_allocate(1, sizeof(Track));
        }
        track_row(changes->subject, changes->tracks[series], values, row);
    }
}

static void append_place(const Subject *subject, PrBuffer *text, PrValue x)
{
    const PrColumn *column = &subject->columns[subject->outline.x];
    if (column->type != PR_TIME) {
        pr_append_format(text, "%s %s", column_title(column),
                         pr_figure(value_as_number(column->type, x), column->unit));
        return;
    }
    const PrZone *zone = pr_zone(subject->source);
    bool is_midnight = (x.integer + pr_zone_offset(zone, x.integer)) % PR_DAY == 0;
    pr_append_time(text, x.integer, zone, is_midnight ? "%Y-%m-%d" : "%Y-%m-%d %H:%M");
}

static void write_change(const Changes *changes, const PrColumn *column, const char *series,
                         const PrChange *change, PrValue x)
{
    double step = fabs(change->after - change->before);
    double strength = step / fmax(fabs(change->before), fabs(change->after));
    if (!(strength >= SMALLEST_STRENGTH) || step < SMALLEST_STEP_IN_NOISE * change->noise) {
        return;
    }
    PrBuffer message = {0};
    pr_append_format(&message, "%s%s%s %s from %s to %s around ", column_title(column),
                     series != NULL ? " of " : "", series != NULL ? series : "",
                     change->after > change->before ? "rose" : "fell",
                     pr_figure(change->before, column->unit),
                     pr_figure(change->after, column->unit));
    append_place(changes->subject, &message, x);
    PrValue cells[CHANGES_WIDTH] = {
        [CHANGES_X] = x,
        [CHANGES_COLUMN] = pr_text(column->name),
        [CHANGES_SERIES] = pr_text(series),
        [CHANGES_BEFORE] = pr_real(change->before),
        [CHANGES_AFTER] = pr_real(change->after),
        [CHANGES_UNIT] = pr_text(column->unit),
        [CHANGES_STRENGTH] = pr_real(strength),
        [CHANGES_MESSAGE] = pr_text(message.data),
    };
    pr_add_row(changes->table, cells);
    free(message.data);
}

static void search_track(const Changes *changes, size_t series, size_t measure)
{
    const Subject *subject = changes->subject;
    const Track *track = changes->tracks[series];
    double means[SLICES];
    PrValue starts[SLICES];
    size_t count = 0;
    for (size_t i = 0; i < SLICES; i++) {
        const Slice *slice = &track->slices[track->falls ? SLICES - 1 - i : i];
        if (slice->counts[measure] > 0) {
            starts[count] = track->falls ? slice->last_x : slice->first_x;
            means[count++] = slice->sums[measure] / (double)slice->counts[measure];
        }
    }
    size_t found = 0;
    PrChange *steps = pr_changes(means, count, &found);
    for (size_t i = 0; i < found; i++) {
        write_change(changes, &subject->columns[subject->outline.measures[measure]],
                     series_name(changes->index, series), &steps[i], starts[steps[i].index]);
    }
    free(steps);
}

static void close_changes(void *state)
{
    Changes *changes = state;
    for (size_t series = 0; series < MOST_SERIES && changes->tracks[series] != NULL; series++) {
        bool is_ordered = changes->tracks[series]->rises != changes->tracks[series]->falls;
        for (size_t i = 0; is_ordered && i < subject_measure_count(changes->subject); i++) {
            search_track(changes, series, i);
        }
        free(changes->tracks[series]);
    }
    series_destroy(changes->index);
    free(changes);
}

const Summary CHANGES_SUMMARY = {"changes", open_changes, add_to_changes, close_changes};
