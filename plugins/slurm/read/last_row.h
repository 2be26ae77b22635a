/* sacct ends every line, so a last line without an end may have been cut inside its last cell. */
#ifndef SLURM_READ_LAST_ROW_H
#define SLURM_READ_LAST_ROW_H

#include "slurm/read/cells.h"

/* `row` has just been fitted, and is compared with the whole lines of `head`. If nothing shows that
 * its last cell is whole, takes what is in doubt out of the record, and returns the cell's field.
 * Otherwise returns NULL. */
const FieldSpec *last_row_drop_doubt(Fitting *fitting, PrText row, PrText head);

#endif
