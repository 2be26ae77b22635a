/* Handing the rows to the host, from what the first pass kept. Where that will not do, as when a
 * late word makes text of a column of numbers, the input is read again. */
#ifndef TABLE_TABLES_DELIVER_H
#define TABLE_TABLES_DELIVER_H

#include "table/analyse/plan.h"

/* A cell that does not fit its column becomes null, and is counted. */
bool deliver_rows(const FirstPass *found, const Plan *plan, Input *inputs, size_t count,
                  PrError *error);

#endif
