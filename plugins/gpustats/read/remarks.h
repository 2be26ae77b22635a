/* Telling the user what was skipped, assumed or odd in a file. */
#ifndef GPUSTATS_READ_REMARKS_H
#define GPUSTATS_READ_REMARKS_H

#include "gpustats/analyse/roster.h"
#include "gpustats/analyse/steps.h"

/* What is gathered over one file. Start from zeros, with `log` set. */
typedef struct Remarks {
    Log *log;
    Disorder disorder;
    UnreadableCells unreadable;
    bool is_cut;
    bool may_be_cut;
} Remarks;

/* The driver's own messages also go to the log, since they make a finding. */
void remarks_add_block(Remarks *remarks, const Block *block, int64_t first_line);
void remarks_end_file(const Remarks *remarks, const Options *options, const Roll *roll);
/* Makes again the remarks on a log that was passed over. */
void remarks_recall(const Options *options, const Log *log);

#endif
