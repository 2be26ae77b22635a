/* The folder that `history` names: an entry for each run, and an index page.
 *
 * Entries are named by their run's --now, so a run that is repeated replaces its own, and one that
 * is filled in takes its place among the others. Readers need no lock, since every file appears
 * whole. */
#ifndef FINDINGS_HISTORY_H
#define FINDINGS_HISTORY_H

#include "findings/history_owner.h"

/* Start from all zeros. */
typedef struct History {
    PrArena arena;
    PastRun *runs; /* the oldest first */
    size_t count;
    const char *trouble; /* why the run just before could not be read, if so */
} History;

/* Reads the runs before `now`, and the findings of the last one. A missing folder has none. What
 * cannot be read is passed over, with a warning. */
void history_read(History *history, const HistoryUser *user, PrTime now);
void history_release(History *history);

/* NULL if there is none. */
const PastRun *history_last(const History *history);
/* The run whose period lies `back` periods before this one; without a period, `back` runs ago. */
const PastRun *history_period(const History *history, const PrPeriod *period, size_t back);
const PastFigure *past_run_figure(const PastRun *run, const char *id);

/* Appends the index page. The runs are the oldest first, with only the files that are there. */
typedef void (*IndexWriter)(PrBuffer *page, const PastRun *runs, size_t count, const PrZone *zone);

typedef struct Keeping {
    const HistoryUser *user;
    size_t most_runs;
    const PrZone *zone;
    IndexWriter write_index;
} Keeping;

/* Adds the run, whose files are paths from the working folder. Brings later runs into line, removes
 * the oldest, and writes the index page. Other runs that do so wait. */
bool history_add(const Keeping *keeping, PastRun run, PrError *error);

#endif
