/* Telling a last row that was cut inside its last cell from one that only lacks its newline. */
#ifndef GPUSTATS_ENDING_H
#define GPUSTATS_ENDING_H

#include "log.h"

/* Learns from a whole row. */
void ending_add(RowEnding *ending, const PrCsvRow *row);
/* `field` is that of the row's last cell, or NO_FIELD. */
bool ending_is_short(const RowEnding *ending, const PrCsvRow *row, Field field);

#endif
