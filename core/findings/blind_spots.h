/* Which findings a run could not have seen, by its own account. */
#ifndef FINDINGS_BLIND_SPOTS_H
#define FINDINGS_BLIND_SPOTS_H

#include "document/finding.h"

/* Those of a run's findings that say what could not be checked. They are borrowed. */
typedef struct BlindSpots {
    const Finding **items;
    size_t count;
    const Finding **stops; /* those that say that a log stopped, or a GPU left it */
    size_t stop_count;
} BlindSpots;

BlindSpots blind_spots_among(const Finding *findings, size_t count);
void blind_spots_release(BlindSpots *spots);
/* The one that hides `finding`, or NULL. */
const Finding *blind_spot_over(const BlindSpots *spots, const Finding *finding);
/* One that says that a log of the finding's entities stopped at `start` or later; or NULL. */
const Finding *stop_under(const BlindSpots *spots, const Finding *finding, PrTime start);

#endif
