/* The second pass: cells become values, and go to the host. */
#ifndef TABLE_TABLES_CONVERT_H
#define TABLE_TABLES_CONVERT_H

#include "table/analyse/type_inference.h"

/* A cell that does not fit its column becomes null, with a warning that counts such cells. */
bool convert_inputs(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                    PrError *error);

#endif
