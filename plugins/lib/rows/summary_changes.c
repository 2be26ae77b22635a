/* The table `changes` and its findings: steps and creep in each measure of each series. */
#include "lib/rows/profile.h"
#include "lib/rows/series.h"
#include "lib/rows/shift_findings.h"

#include <stdlib.h>

enum {
    CHANGES_X,
    CHANGES_COLUMN,
    CHANGES_SERIES,
    CHANGES_BEFORE,
    CHANGES_AFTER,
    CHANGES_UNIT,
    CHANGES_STRENGTH,
    CHANGES_MESSAGE,
    CHANGES_KIND,
    CHANGES_WIDTH
};

typedef struct Changes {
    Subject subject; /* whose keys are those that tell series apart here */
    Circumstances circumstances;
    SeriesIndex *index;
    Track *tracks[MOST_SERIES];
    PrEntity *keys[MOST_SERIES]; /* of each track, with room for the measure */
    size_t key_count;
    PrTable *table;
} Changes;

static void find_circumstances(Changes *changes)
{
    Subject *subject = &changes->subject;
    Circumstances *circumstances = &changes->circumstances;
    PrColumn *columns =
        pr_arena_allocate(pr_arena(subject->source), subject->column_count, sizeof *columns);
    for (size_t i = 0; i < subject->column_count; i++) {
        columns[i] = subject->columns[i];
        if (columns[i].role == PR_ROLE_KEY && column_ends_in(&columns[i], CIRCUMSTANCE_WORDS)) {
            columns[i].role = PR_ROLE_VALUE;
        }
        changes->key_count += columns[i].role == PR_ROLE_KEY;
        if (columns[i].role == PR_ROLE_VALUE && columns[i].type == PR_TEXT &&
            circumstances->count < MOST_CIRCUMSTANCES) {
            circumstances->columns[circumstances->count++] = i;
        }
    }
    subject->columns = columns;
}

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
        {.name = "change_kind", .type = PR_TEXT, .label = "Kind"},
    };
    columns[CHANGES_X].label = column_title(&columns[CHANGES_X]);
    columns[CHANGES_X].name = "x";
    Changes *changes = pr_allocate(1, sizeof *changes);
    changes->subject = *subject;
    find_circumstances(changes);
    changes->index = series_create(&changes->subject, PR_NOT_FOUND);
    changes->table = pr_table_open(subject->source, CHANGES_SUMMARY.table, columns, CHANGES_WIDTH);
    return changes;
}

/* Rows from before the period take part, since they show the last good level. */
static void add_to_changes(void *state, const PrValue *const *values, size_t row_count)
{
    Changes *changes = state;
    const Subject *subject = &changes->subject;
    for (size_t row = 0; row < row_count; row++) {
        if (subject->time != PR_NOT_FOUND &&
            values[subject->time][row].integer >= subject->period->end) {
            continue;
        }
        size_t series = series_of_row(changes->index, values, row);
        if (series >= MOST_SERIES) {
            continue;
        }
        if (changes->tracks[series] == NULL) {
            changes->tracks[series] = track_create(subject, &changes->circumstances);
            changes->keys[series] = series_entities(subject, values, row);
        }
        track_add(changes->tracks[series], values, row);
    }
}

static void write_change(const Changes *changes, const Searched *searched, const PrShift *shift)
{
    bool is_step = shift->kind == PR_SHIFT_STEP;
    PrValue cells[CHANGES_WIDTH] = {
        [CHANGES_X] = searched->course->starts[is_step ? shift->index : shift->last],
        [CHANGES_COLUMN] = pr_text(searched->column->name),
        [CHANGES_SERIES] = pr_text(searched->series),
        [CHANGES_BEFORE] = pr_real(shift->before),
        [CHANGES_AFTER] = pr_real(shift->after),
        [CHANGES_UNIT] = pr_text(searched->column->unit),
        [CHANGES_STRENGTH] = pr_real(fabs(shift->after - shift->before) /
                                     fmax(fabs(shift->before), fabs(shift->after))),
        [CHANGES_MESSAGE] = pr_text(shift_sentence(searched, shift)),
        [CHANGES_KIND] = pr_text(is_step ? "step" : "creep"),
    };
    pr_add_row(changes->table, cells);
}

/* Without the default report, this table is made only for some formats. */
static bool makes_findings(const Subject *subject)
{
    return !pr_text_is(pr_text_of(pr_option_text(subject->source, "report")), "none");
}

static void search_track(const Changes *changes, size_t series, size_t measure)
{
    const Subject *subject = &changes->subject;
    Course course;
    if (!track_course(changes->tracks[series], measure, &course)) {
        return;
    }
    Searched searched = {
        .subject = subject,
        .column = &subject->columns[subject->outline.measures[measure]],
        .chart = measure < MOST_MEASURES ? "series" : NULL,
        .series = series_name(changes->index, series),
        .about = changes->keys[series],
        .track = changes->tracks[series],
        .course = &course,
    };
    changes->keys[series][changes->key_count] = (PrEntity){"metric", searched.column->name};
    PrShift *shifts = pr_shifts(course.means, course.count, &searched.shift_count);
    searched.shifts = shifts;
    for (size_t i = 0; i < searched.shift_count; i++) {
        if (shift_is_noteworthy(&searched, &shifts[i])) {
            write_change(changes, &searched, &shifts[i]);
        }
    }
    if (makes_findings(subject)) {
        shifts_report(&searched);
    }
    free(shifts);
}

static void admit_gaps(const Subject *subject, bool is_shuffled)
{
    const PrColumn *x = &subject->columns[subject->outline.x];
    if (is_shuffled && x->type == PR_TIME && subject->outline.measure_count > 0) {
        pr_could_not_examine(subject->source, NULL, NULL,
                             pr_keep_format(subject->source,
                                            "The rows are in no order of %s, so they were not "
                                            "searched for changes. Sort the file by that column.",
                                            x->name));
    } else if (subject->outline.measure_count > MOST_SEARCHED) {
        pr_could_not_examine(
            subject->source, NULL, NULL,
            pr_keep_format(subject->source,
                           "Only the first %d measured columns were searched for changes.",
                           MOST_SEARCHED));
    }
}

static void close_changes(void *state)
{
    Changes *changes = state;
    bool is_shuffled = false;
    for (size_t series = 0; series < MOST_SERIES && changes->tracks[series] != NULL; series++) {
        is_shuffled = is_shuffled || track_is_shuffled(changes->tracks[series]);
        for (size_t i = 0; i < subject_searched_count(&changes->subject); i++) {
            search_track(changes, series, i);
        }
        free(changes->tracks[series]);
    }
    if (makes_findings(&changes->subject)) {
        admit_gaps(&changes->subject, is_shuffled);
    }
    series_destroy(changes->index);
    free(changes);
}

const Summary CHANGES_SUMMARY = {"changes", open_changes, add_to_changes, close_changes};
