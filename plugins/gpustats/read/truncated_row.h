/* Telling a last row that was cut inside its last cell from one that only lacks its newline. */
#ifndef GPUSTATS_READ_TRUNCATED_ROW_H
#define GPUSTATS_READ_TRUNCATED_ROW_H

#include "log.h"

typedef enum RowState {
    ROW_WHOLE,
    ROW_IN_DOUBT, /* its last cell, a reading, may be the start of a longer one */
    ROW_CUT
} RowState;

/* Of a row's last cell, or NO_FIELD. */
Field last_field(const Layout *layout);

/* `row` fits the layout and is the last of `text`, whose other rows it is compared with. */
RowState last_row_state(const Log *log, const Layout *layout, PrText text, const PrCsvRow *row);

#endif
