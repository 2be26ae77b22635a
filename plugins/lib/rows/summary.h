/* The tables that are made from a file's rows as they pass, for the default report. */
#ifndef LIB_ROWS_SUMMARY_H
#define LIB_ROWS_SUMMARY_H

#include "lib/rows/roles.h"

/* The most measured columns that are drawn, and the most that are searched for changes. */
enum { MOST_MEASURES = 12, MOST_SEARCHED = 128 };

/* What a summary is of. It outlasts the summary. */
typedef struct Subject {
    PrSource *source;
    const PrColumn *columns;
    const Traits *traits;
    size_t column_count;
    Outline outline;
    const PrPeriod *period;
    size_t time; /* the column by which the period selects rows, or PR_NOT_FOUND */
} Subject;

typedef struct Summary {
    const char *table;
    /* Returns the summary's state, or NULL if these columns give no such table. */
    void *(*open)(const Subject *subject);
    /* values[column][row], with interned text. */
    void (*add)(void *state, const PrValue *const *values, size_t row_count);
    /* Writes what is left to write, and releases the state. */
    void (*close)(void *state);
} Summary;

enum { COLUMNS_TABLE_WIDTH = 10, GROUPS_TABLE_WIDTH = 9 };

extern const PrColumn COLUMNS_TABLE[COLUMNS_TABLE_WIDTH];
extern const PrColumn GROUPS_TABLE[GROUPS_TABLE_WIDTH];

extern const Summary COLUMNS_SUMMARY;
extern const Summary GROUPS_SUMMARY;
extern const Summary MEASURES_SUMMARY;
extern const Summary CHANGES_SUMMARY;
extern const Summary SILENCE_SUMMARY;

static inline const char *column_title(const PrColumn *column)
{
    return column->label != NULL ? column->label : column->name;
}

static inline size_t subject_measure_count(const Subject *subject)
{
    size_t count = subject->outline.measure_count;
    return count < MOST_MEASURES ? count : MOST_MEASURES;
}

static inline size_t subject_searched_count(const Subject *subject)
{
    size_t count = subject->outline.measure_count;
    return count < MOST_SEARCHED ? count : MOST_SEARCHED;
}

static inline bool subject_counts_row(const Subject *subject, const PrValue *const *values,
                                      size_t row)
{
    if (subject->time == PR_NOT_FOUND) {
        return true;
    }
    PrTime time = values[subject->time][row].integer;
    return time >= subject->period->start && time < subject->period->end;
}

#endif
