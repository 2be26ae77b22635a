/* The plugin's tables and their columns. */
#ifndef IOTRACE_TABLES_SCHEMAS_H
#define IOTRACE_TABLES_SCHEMAS_H

#include <perfreport/kit.h>

extern const PrTableSpec IOTRACE_TABLES[];

#endif
