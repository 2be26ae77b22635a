/* The plugin's tables and their columns. */
#ifndef IOTRACE_TABLES_SCHEMAS_H
#define IOTRACE_TABLES_SCHEMAS_H

#include "iotrace/model/context.h"

extern const PrTableSpec IOTRACE_TABLES[];

/* NULL if the run does not use the table. */
PrRow *table_open(const Context *context, const char *name);

#endif
