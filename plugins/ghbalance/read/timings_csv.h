/* A table with a row for each attempt at a test, such as this plugin's own `attempts`. */
#ifndef GHBALANCE_READ_TIMINGS_CSV_H
#define GHBALANCE_READ_TIMINGS_CSV_H

#include "ghbalance/name_patterns.h"

/* PR_CLAIM_GENERIC with just tests and times; PR_CLAIM_LIKELY if it names jobs or shards too. */
PrClaim timings_csv_claim(PrText head);
bool timings_csv_read(History *history, Names *names, const PrFile *file, PrError *error);

#endif
