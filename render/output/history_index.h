/* index.html in the history's folder: every remembered run, with its verdict and its files. */
#ifndef RENDER_OUTPUT_HISTORY_INDEX_H
#define RENDER_OUTPUT_HISTORY_INDEX_H

#include "document/past_run.h"

/* The runs are the oldest first. */
void history_index_write(PrBuffer *page, const PastRun *runs, size_t count, const PrZone *zone);

#endif
