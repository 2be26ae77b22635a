/* Findings as rows. A plugin's own `findings` table is matched to these columns by name. */
#ifndef HOST_FINDINGS_TABLE_H
#define HOST_FINDINGS_TABLE_H

#include "document/finding.h"
#include "table/table.h"

#include <perfreport/plugin.h>

extern const PrTableSpec FINDINGS_TABLE;

/* Fills a value for each column of `schema`. The text is borrowed from the finding. */
void finding_to_row(const Finding *finding, const Schema *schema, PrValue *row);
/* A plain finding: only the columns up to `weight` are read. */
Finding finding_from_row(const Table *table, size_t row);

#endif
