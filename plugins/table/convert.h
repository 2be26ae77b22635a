/* The second pass: cells become values, and go to the host. */
#ifndef TABLE_CONVERT_H
#define TABLE_CONVERT_H

#include "table/plan.h"

/* A cell that does not fit its column becomes null, with a warning that counts such cells. */
bool convert_inputs(const Census *census, const Plan *plan, Input *inputs, size_t count,
                    PrError *error);

#endif
