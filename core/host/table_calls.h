/* host->table: a plugin's rows, gathered into batches for the source's listener. */
#ifndef HOST_TABLE_CALLS_H
#define HOST_TABLE_CALLS_H

#include <perfreport/plugin.h>

extern const PrTableApi table_api;

/* Opens the `findings` table if need be. */
void tables_add_finding(PrSource *source, const PrFinding *finding);
/* Passes on the rows still held. */
void tables_flush(PrSource *source);
void tables_release(PrSource *source);

#endif
