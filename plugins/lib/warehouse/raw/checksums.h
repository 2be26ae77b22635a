/* The lists of files that a run brings along: a manifest of its own, or SHA256SUMS. */
#ifndef LIB_WAREHOUSE_RAW_CHECKSUMS_H
#define LIB_WAREHOUSE_RAW_CHECKSUMS_H

#include "lib/warehouse/raw/manifest.h"

/* Release `absent.items` with free(). */
typedef struct Discrepancies {
    Names absent;              /* listed, but not in the run */
    const char *contradiction; /* the first file with another digest, in a sentence; or NULL */
} Discrepancies;

/* The files must be local. */
Discrepancies checksums_compare(Context *context, const Manifest *manifest);

#endif
