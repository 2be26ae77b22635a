/* host->table: a plugin's rows, gathered into batches for the source's listener. */
#ifndef HOST_TABLE_CALLS_H
#define HOST_TABLE_CALLS_H

#include "document/finding.h"

#include <perfreport/plugin.h>

extern const PrTableApi table_api;

/* Adds a row to the `findings` table, which is opened if need be, and returns its number. */
size_t tables_add_finding(PrSource *source, const Finding *finding);
/* Passes on the rows still held. */
void tables_flush(PrSource *source);
void tables_release(PrSource *source);

#endif
