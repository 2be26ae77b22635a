/* The tables and findings of a finished inquiry. */
#ifndef PLAYBOOK_RESULTS_H
#define PLAYBOOK_RESULTS_H

#include "playbook/check.h"

extern const PrTableSpec PLAYBOOK_TABLES[];

void results_write_tables(const Inquiry *inquiry);
void results_write_findings(const Inquiry *inquiry);

/* The name of the check's chart in the default report; that of the table if it has none. */
const char *results_chart_of(const Check *check);

#endif
