/* What a source's plugin stated through <perfreport/findings.h>. Text is interned. */
#ifndef HOST_FACTS_H
#define HOST_FACTS_H

#include "document/finding.h"

/* A finding, and its row in the source's `findings` table. Rows without one are plain findings. */
typedef struct Reported {
    size_t row;
    Finding finding;
} Reported;

/* A rule judged these entities. */
typedef struct Examination {
    const char *rule;
    const PrEntity *about;
    double level; /* NaN unless the plugin measured one */
} Examination;

/* Start from all zeros. Everything lies in the arena. */
typedef struct Facts {
    PrArena arena;
    Reported *reported; /* by row */
    size_t reported_count;
    Examination *examinations;
    size_t examination_count;
    bool offers_review; /* through <perfreport/entities.h> */
} Facts;

/* The finding's lists must lie in the facts' arena. An examination is copied. */
void facts_add_finding(Facts *facts, size_t row, Finding finding);
void facts_add_examination(Facts *facts, Examination examination);
/* Copies all that `other` holds. */
void facts_merge(Facts *facts, const Facts *other);

#endif
