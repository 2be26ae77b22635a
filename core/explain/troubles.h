/* Finding the symptoms that are one trouble. They must share a thing and a moment: either alone
 * ties nothing. */
#ifndef EXPLAIN_TROUBLES_H
#define EXPLAIN_TROUBLES_H

#include "explain/symptoms.h"

/* Why a symptom belongs to a trouble. */
typedef enum Tie {
    TIE_LEAD,
    TIE_SAME_THING,  /* it began with the lead, on the same thing */
    TIE_SAME_CHANGE, /* on another thing, it began with the same change of driver or the like */
    TIE_RAN_THERE,   /* it is a slowdown of something that ran on the lead's faulty node */
    TIE_DETAIL,      /* it is a note on a job of the lead's user */
    TIE_SAME_RULE    /* only in a trouble that stands for the rest of a rule's many */
} Tie;

typedef struct Member {
    const Symptom *symptom;
    Tie tie;
} Member;

typedef struct Trouble {
    Member *members; /* the lead first */
    size_t count;
    /* Other sources' findings on the same thing at that time, which stay troubles of their own. */
    const Symptom **neighbours;
    size_t neighbour_count;
    size_t rest_count; /* if not 0, it stands for so many troubles of one rule */
    PrSeverity severity;
    PrImpact impact;
    double score;
} Trouble;

/* The most important first. All lies in `arena`. */
Trouble *troubles_find(const Document *document, const Symptom *symptoms, size_t symptom_count,
                       PrArena *arena, size_t *count);

#endif
