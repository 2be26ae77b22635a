/* Judging the steps and creep of one measure in one series. */
#ifndef LIB_ROWS_SHIFT_FINDINGS_H
#define LIB_ROWS_SHIFT_FINDINGS_H

#include "lib/rows/track.h"

typedef struct Searched {
    const Subject *subject;
    const PrColumn *column;
    const char *chart;     /* that draws it, or NULL */
    const char *series;    /* its name; NULL if there is only one */
    const PrEntity *about; /* its keys, and the column */
    const Track *track;
    const Course *course;
    const PrShift *shifts;
    size_t shift_count;
} Searched;

/* Whether a shift is worth a reader's attention by itself. */
bool shift_is_noteworthy(const Searched *searched, const PrShift *shift);
/* "latency of b rose from 100 ms to 200 ms around 2026-03-07", in the source's arena. */
const char *shift_sentence(const Searched *searched, const PrShift *shift);

/* Reports what got worse and still is. True if there is any such thing. */
bool shifts_report_harm(const Searched *searched);
/* The same, and failing that, the largest change. */
bool shifts_report(const Searched *searched);

#endif
