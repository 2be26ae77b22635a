/* Cutting a row into its cells. sacct never quotes, so a job's name or command line may hold the
 * separator; the shapes of the cells around it tell where it ends. */
#ifndef SLURM_READ_CELLS_H
#define SLURM_READ_CELLS_H

#include "slurm/read/layout.h"

/* Cuts at every separator. Stores at most MOST_CELLS, and returns how many there are; or 0 if a
 * quote is open at the end. */
size_t cells_split(const Layout *layout, PrText row, PrText *cells);
/* Without the blanks and quotes around it. Doubled quotes stay. */
PrText cell_content(const Layout *layout, PrText cell);
/* Of a row of fixed widths, trimmed. */
PrText cell_at(const Layout *layout, PrText row, size_t column);

typedef enum Fit { FIT_WHOLE, FIT_SHORT, FIT_WRONG } Fit;

typedef struct Fitting {
    const Layout *layout;
    Clock clock;
    Record record;             /* after FIT_WHOLE */
    bool was_cut[FIELD_COUNT]; /* in any row so far */
    PrError fault;             /* after FIT_WRONG */
} Fitting;

/* FIT_SHORT means that the row may go on in the next line. */
Fit cells_fit(Fitting *fitting, PrText row);

#endif
