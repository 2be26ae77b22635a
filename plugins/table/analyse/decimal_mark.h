/* Whether a file writes one and a half as 1.5 or as 1,5. */
#ifndef TABLE_ANALYSE_DECIMAL_MARK_H
#define TABLE_ANALYSE_DECIMAL_MARK_H

#include "table/analyse/first_pass.h"

/* Sets the input's mark from the columns' `in_file` counts, and applies it to them. Fails if the
 * file's numbers all have two readings. */
bool decimal_mark_settle(FirstPass *found, Input *input, PrError *error);

#endif
