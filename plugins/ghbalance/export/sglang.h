/* What the four outputs of sglang's balance script share. */
#ifndef GHBALANCE_EXPORT_SGLANG_H
#define GHBALANCE_EXPORT_SGLANG_H

#include "ghbalance/analyse/analysis.h"

typedef struct Legacy {
    const Analysis *analysis;
    size_t row_count; /* the first of the ranking */
    size_t over_100;  /* tests with a gap above this many seconds */
    size_t over_300;
    const char *timestamp;
} Legacy;

/* Interned; empty for NaN. */
const char *legacy_number(double number);

void legacy_console(const Legacy *legacy, PrBuffer *text);
void legacy_summary(const Legacy *legacy, PrBuffer *text);

#endif
