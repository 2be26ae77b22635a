/* What a report remembers of earlier runs, through `history` and `previous`. */
#ifndef REPORT_MEMORY_H
#define REPORT_MEMORY_H

#include "report/blocks/block.h"

typedef struct Memory {
    const Settings *settings;
    HistoryUser user; /* its folder is NULL without a history */
    History history;
    PastRun previous;
    const PastRun *last; /* the history's last run, else `previous`, else NULL */
    const char *trouble; /* why the last run could not be read, if so */
} Memory;

/* Release the memory after the document, which borrows from it. */
void memory_open(Memory *memory, const Plan *plan);
void memory_release(Memory *memory);

/* Once the sources are read: fills the table `history` with the earlier runs' figures and those
 * that these parts now have. */
void memory_feed_table(const Memory *memory, Wiring *wiring, const Part *parts, size_t part_count);

/* Once the document is composed: gives the findings their statuses, mutes, ranks and folds them. */
void findings_conclude(Composer *composer, const Memory *memory);

/* Adds the run to the history, if there is one. `paths` are the files of its report. */
bool memory_keep(const Memory *memory, const Document *document, const char *const *paths,
                 size_t path_count, IndexWriter write_index, PrError *error);

#endif
