/* What it means that a finding of the last run was not found in this one. */
#ifndef FINDINGS_ABSENCE_H
#define FINDINGS_ABSENCE_H

#include "document/document.h"
#include "document/past_run.h"
#include "findings/blind_spots.h"
#include "findings/examined.h"

/* All that this run knows. */
typedef struct Tonight {
    const Document *document;
    const Examined *examined;
    const PastRun *last;
    bool has_config;
    BlindSpots spots;
} Tonight;

typedef struct Fate {
    FindingStatus status; /* FINDING_UNTRACKED if it just leaves the report */
    const char *reason;   /* why it is unchecked */
} Fate;

Fate fate_of_absent(const Tonight *tonight, const Finding *old);

#endif
