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

/* Bounds the work for each host: so many courses, a measure of a host each, are searched. */
enum { MOST_HOST_COURSES = 8192, FEWEST_ROWS_PER_HOST = 16 };

typedef struct Series {
    Track *track;
    PrEntity *keys; /* with room for the measure */
} Series;

typedef struct Changes {
    Subject subject; /* whose keys are those that tell series apart here */
    Circumstances circumstances;
    SeriesIndex *index;
    Series *series;
    size_t count;
    size_t most;
    size_t key_count;
    int64_t rows;
    bool has_overflowed;
    PrTable *table;
    /* Hosts that are too many to be a key are searched together, and then each alone, in the
     * measures that did not get worse for all. */
    struct Changes *by_host;
    const struct Changes *together;
    bool got_worse[MOST_SEARCHED];
} Changes;

/* `host` is a further key, or PR_NOT_FOUND. */
static void find_circumstances(Changes *changes, size_t host)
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
        columns[i].role = i == host ? PR_ROLE_KEY : columns[i].role;
        changes->key_count += columns[i].role == PR_ROLE_KEY;
        if (columns[i].role == PR_ROLE_VALUE && columns[i].type == PR_TEXT &&
            circumstances->count < MOST_CIRCUMSTANCES) {
            circumstances->columns[circumstances->count++] = i;
        }
    }
    subject->columns = columns;
}

static Changes *create(const Subject *subject, size_t host, size_t most, PrTable *table)
{
    Changes *changes = pr_allocate(1, sizeof *changes);
    *changes = (Changes){*subject, .most = most, .table = table};
    find_circumstances(changes, host);
    changes->index = series_create(&changes->subject, PR_NOT_FOUND);
    return changes;
}

static size_t find_many_hosts(const Subject *subject)
{
    bool has_times = subject->columns[subject->outline.x].type == PR_TIME;
    for (size_t i = 0; has_times && i < subject->column_count; i++) {
        const PrColumn *column = &subject->columns[i];
        if (column->type == PR_TEXT && column->role != PR_ROLE_KEY &&
            subject->traits[i].distinct > 1 && column_ends_in(column, HOST_WORDS)) {
            return i;
        }
    }
    return PR_NOT_FOUND;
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
    PrTable *table = pr_table_open(subject->source, CHANGES_SUMMARY.table, columns, CHANGES_WIDTH);
    Changes *changes = create(subject, PR_NOT_FOUND, MOST_SERIES, table);
    size_t host = find_many_hosts(subject);
    size_t width = subject_searched_count(subject);
    if (host != PR_NOT_FOUND && width > 0) {
        changes->by_host = create(subject, host, MOST_HOST_COURSES / width, table);
        changes->by_host->together = changes;
    }
    return changes;
}

/* Rows from before the period take part, since they show the last good level. */
static void add_rows(Changes *changes, const PrValue *const *values, size_t row_count)
{
    const Subject *subject = &changes->subject;
    for (size_t row = 0; row < row_count; row++) {
        if (subject->time != PR_NOT_FOUND &&
            values[subject->time][row].integer >= subject->period->end) {
            continue;
        }
        size_t series = series_of_row(changes->index, values, row);
        if (series >= changes->most) {
            changes->has_overflowed = true;
            continue;
        }
        if (series == changes->count) {
            changes->series = pr_array_append(changes->series, changes->count++, sizeof(Series));
            changes->series[series] = (Series){track_create(subject, &changes->circumstances),
                                               series_entities(subject, values, row)};
        }
        track_add(changes->series[series].track, values, row);
        changes->rows++;
    }
}

static void add_to_changes(void *state, const PrValue *const *values, size_t row_count)
{
    for (Changes *changes = state; changes != NULL; changes = changes->by_host) {
        add_rows(changes, values, row_count);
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

static void search_track(Changes *changes, size_t series, size_t measure)
{
    const Subject *subject = &changes->subject;
    Course course;
    if ((changes->together != NULL && changes->together->got_worse[measure]) ||
        !track_course(changes->series[series].track, measure, &course)) {
        return;
    }
    Searched searched = {
        .subject = subject,
        .column = &subject->columns[subject->outline.measures[measure]],
        .chart = measure < MOST_MEASURES ? "series" : NULL,
        .series = series_name(changes->index, series),
        .about = changes->series[series].keys,
        .track = changes->series[series].track,
        .course = &course,
    };
    changes->series[series].keys[changes->key_count] = (PrEntity){"metric", searched.column->name};
    bool is_passed_over = changes->together != NULL && course_is_flat(&course);
    PrShift *shifts =
        is_passed_over ? NULL : pr_shifts(course.means, course.count, &searched.shift_count);
    searched.shifts = shifts;
    for (size_t i = 0; i < searched.shift_count; i++) {
        if (shift_is_noteworthy(&searched, &shifts[i])) {
            write_change(changes, &searched, &shifts[i]);
        }
    }
    if (makes_findings(subject)) {
        changes->got_worse[measure] |=
            changes->together != NULL ? shifts_report_harm(&searched) : shifts_report(&searched);
    }
    free(shifts);
}

/* Why some rows were not searched, or NULL. Hosts with a row or two, as runners that are made for
 * one job, have nothing to find. */
static const char *describe_gap(const Changes *changes)
{
    const Subject *subject = &changes->subject;
    const PrColumn *x = &subject->columns[subject->outline.x];
    bool is_searchable =
        changes->together == NULL && x->type == PR_TIME && subject->outline.measure_count > 0;
    for (size_t i = 0; is_searchable && i < changes->count; i++) {
        if (track_is_bunched(changes->series[i].track)) {
            return pr_keep_format(subject->source,
                                  "The rows are in no order of %s, and a few times lie far from "
                                  "the rest, so they were not searched for changes. Sort the "
                                  "file by that column.",
                                  x->name);
        }
    }
    if (changes->has_overflowed &&
        changes->rows >= FEWEST_ROWS_PER_HOST * (int64_t)changes->count) {
        return pr_keep_format(subject->source,
                              "Only the first %zu series were searched for changes. A check with "
                              "'changepoints' can search them all.",
                              changes->count);
    }
    if (changes->together == NULL && subject->outline.measure_count > MOST_SEARCHED) {
        return pr_keep_format(subject->source,
                              "Only the first %d measured columns were searched for changes.",
                              MOST_SEARCHED);
    }
    return NULL;
}

static void search(Changes *changes)
{
    for (size_t series = 0; series < changes->count; series++) {
        for (size_t i = 0; i < subject_searched_count(&changes->subject); i++) {
            search_track(changes, series, i);
        }
    }
    const char *gap = describe_gap(changes);
    if (gap != NULL && makes_findings(&changes->subject)) {
        pr_could_not_examine(changes->subject.source, NULL, NULL, gap);
    }
}

static void destroy(Changes *changes)
{
    for (size_t series = 0; series < changes->count; series++) {
        free(changes->series[series].track);
    }
    free(changes->series);
    series_destroy(changes->index);
    free(changes);
}

static void close_changes(void *state)
{
    Changes *changes = state;
    search(changes);
    if (changes->by_host != NULL) {
        search(changes->by_host);
        destroy(changes->by_host);
    }
    destroy(changes);
}

const Summary CHANGES_SUMMARY = {"changes", open_changes, add_to_changes, close_changes};
