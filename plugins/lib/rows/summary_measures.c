/* The table `measures`: the columns worth drawing, under names that a config can know. */
#include "lib/rows/series.h"

#include <stdlib.h>

enum { MEASURES_X, MEASURES_SERIES, MEASURES_FIRST_VALUE };
enum { MOST_OWNERS = 4, MOST_COLUMNS = MEASURES_FIRST_VALUE + MOST_MEASURES + MOST_OWNERS };

static const char *const VALUE_NAMES[MOST_MEASURES] = {
    "value1", "value2", "value3", "value4",  "value5",  "value6",
    "value7", "value8", "value9", "value10", "value11", "value12",
};

typedef struct Measures {
    const Subject *subject;
    PrTable *table;
    SeriesIndex *index;
    PrValue *made; /* the rows' series, then their numbers */
    size_t capacity;
    int64_t rows;
    size_t owners[MOST_OWNERS]; /* columns that are passed on, for a change to be split by */
    size_t owner_count;
} Measures;

static PrColumn renamed(const PrColumn *column, const char *name)
{
    PrColumn copy = *column;
    copy.name = name;
    copy.label = column_title(column);
    return copy;
}

/* Hosts, users and jobs, unless `series` says the same. */
static void find_owners(Measures *measures)
{
    const Subject *subject = measures->subject;
    size_t key_count = series_key_count(subject);
    for (size_t i = 0; i < subject->column_count && measures->owner_count < MOST_OWNERS; i++) {
        const PrColumn *column = &subject->columns[i];
        bool is_owner = pr_word_is_among(pr_text_of(column->name), "job user account " HOST_WORDS);
        if (is_owner && column->type == PR_TEXT && (column->role != PR_ROLE_KEY || key_count > 1)) {
            measures->owners[measures->owner_count++] = i;
        }
    }
}

static void *open_measures(const Subject *subject)
{
    PrColumn columns[MOST_COLUMNS] = {
        [MEASURES_X] = {.name = "row", .type = PR_INT, .label = "Row", .role = PR_ROLE_KEY},
        [MEASURES_SERIES] = {.name = "series",
                             .type = PR_TEXT,
                             .label = "Series",
                             .role = PR_ROLE_KEY},
    };
    if (subject->outline.x != PR_NOT_FOUND) {
        PrColumn *x = &columns[MEASURES_X];
        *x = renamed(&subject->columns[subject->outline.x], "x");
        x->role = x->role == PR_ROLE_TIME ? PR_ROLE_TIME : PR_ROLE_KEY;
    }
    size_t count = MEASURES_FIRST_VALUE;
    for (size_t i = 0; i < subject_measure_count(subject); i++) {
        columns[count++] = renamed(&subject->columns[subject->outline.measures[i]], VALUE_NAMES[i]);
    }
    if (subject->outline.measure_count > MOST_MEASURES && subject->outline.x != PR_NOT_FOUND) {
        pr_note(subject->source, PR_INFO, NULL, 0,
                "the first %d of %zu measured columns are drawn; a [chart] from 'rows' "
                "can show any other",
                MOST_MEASURES, subject->outline.measure_count);
    }
    Measures *measures = pr_allocate(1, sizeof *measures);
    measures->subject = subject;
    find_owners(measures);
    for (size_t i = 0; i < measures->owner_count; i++) {
        columns[count++] = subject->columns[measures->owners[i]];
    }
    measures->table = pr_table_open(subject->source, MEASURES_SUMMARY.table, columns, count);
    measures->index = series_create(subject, PR_NOT_FOUND);
    return measures;
}

static void add_to_measures(void *state, const PrValue *const *values, size_t row_count)
{
    Measures *measures = state;
    const Subject *subject = measures->subject;
    measures->made =
        pr_array_reserve(measures->made, &measures->capacity, 2 * row_count, sizeof(PrValue));
    PrValue *names = measures->made;
    PrValue *numbers = measures->made + row_count;
    size_t x = subject->outline.x;
    for (size_t row = 0; row < row_count; row++) {
        size_t series = series_of_row(measures->index, values, row);
        names[row] = pr_text(series_name(measures->index, series));
        numbers[row] = pr_int(++measures->rows);
    }
    const PrValue *columns[MOST_COLUMNS] = {
        [MEASURES_X] = x != PR_NOT_FOUND ? values[x] : numbers,
        [MEASURES_SERIES] = names,
    };
    for (size_t i = 0; i < subject_measure_count(subject); i++) {
        columns[MEASURES_FIRST_VALUE + i] = values[subject->outline.measures[i]];
    }
    for (size_t i = 0; i < measures->owner_count; i++) {
        columns[MEASURES_FIRST_VALUE + subject_measure_count(subject) + i] =
            values[measures->owners[i]];
    }
    pr_add_batch(measures->table, columns, row_count);
}

static void close_measures(void *state)
{
    Measures *measures = state;
    series_destroy(measures->index);
    free(measures->made);
    free(measures);
}

const Summary MEASURES_SUMMARY = {"measures", open_measures, add_to_measures, close_measures};
