/* Telling the user what was skipped, assumed or odd in a file. */
#ifndef GPUSTATS_REMARKS_H
#define GPUSTATS_REMARKS_H

#include "steps.h"

/* What is gathered over one file. Start from zeros. */
typedef struct Remarks {
    Disorder disorder;
    UnreadableCells unreadable;
    FieldSet late_fields;
    bool is_cut;
} Remarks;

/* The driver's own messages go to the roster, since they make a finding. */
void remarks_add_block(Remarks *remarks, Roster *roster, const Block *block, int64_t first_line);
void remarks_end_file(const Remarks *remarks, const Options *options, const Log *log,
                      const Roll *roll);

#endif
