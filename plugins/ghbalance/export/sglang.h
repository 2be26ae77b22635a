/* What the four outputs of sglang's balance script share. */
#ifndef GHBALANCE_EXPORT_SGLANG_H
#define GHBALANCE_EXPORT_SGLANG_H

#include "ghbalance/analyse/analysis.h"

typedef struct SglangReport {
    const Analysis *analysis;
    size_t row_count; /* the first of the ranking */
    size_t over_100;  /* tests with a gap above this many seconds */
    size_t over_300;
    const char *timestamp;
} SglangReport;

/* Interned; empty for NaN. */
const char *sglang_number(double number);

void sglang_console(const SglangReport *report, PrBuffer *text);
void sglang_summary(const SglangReport *report, PrBuffer *text);

#endif
