/* Which findings a run could not have seen, by its own account. */
#ifndef FINDINGS_BLIND_SPOTS_H
#define FINDINGS_BLIND_SPOTS_H

#include "document/finding.h"

/* Those of a run's findings that say what could not be checked. They are borrowed. */
typedef struct BlindSpots {
    const Finding **items;
    size_t count;
} BlindSpots;

/* Release `items` with free(). */
BlindSpots blind_spots_among(const Finding *findings, size_t count);
/* The one that hides `finding`, or NULL. */
const Finding *blind_spot_over(const BlindSpots *spots, const Finding *finding);

#endif
