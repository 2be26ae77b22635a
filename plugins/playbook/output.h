/* The tables and findings of a finished comparison. */
#ifndef PLAYBOOK_OUTPUT_H
#define PLAYBOOK_OUTPUT_H

#include "playbook/check.h"

extern const PrTableSpec PLAYBOOK_TABLES[];

void output_write_tables(const Comparison *comparison);
void output_write_findings(const Comparison *comparison);

/* The name of the check's chart in the default report; that of the table if it has none. */
const char *output_chart_of(const Check *check);

#endif
