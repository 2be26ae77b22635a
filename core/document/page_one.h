/* What page one says, already worded and ranked. Text is interned, and NULL where there is none.
 * It holds names from the data, so it is never markup. Arrays lie in the document's arena. */
#ifndef DOCUMENT_PAGE_ONE_H
#define DOCUMENT_PAGE_ONE_H

#include "document/finding.h"

/* The place in the report that shows something. */
typedef struct Reference {
    const char *block; /* the id of a chart or table; NULL if there is none */
    const char *title; /* of the panel, or else of the block */
    size_t panel;      /* of a chart that has several; else PR_NOT_FOUND */
    size_t row;        /* among a table's shown rows; else PR_NOT_FOUND */
} Reference;

/* One entity's part in the change of a figure. */
typedef struct Contribution {
    const char *name; /* NULL for all the others together, which come last */
    double amount;    /* in the figure's unit */
    const char *text; /* the amount as printed: "−6 pts" */
} Contribution;

/* A figure's change, split among the entities that made it. The amounts add up to the change. */
typedef struct Breakdown {
    const char *kind; /* "user" */
    Contribution *parts;
    double remainder;     /* of the others together, if that is too small to be printed as a part */
    size_t part_count;    /* 0 if the change was not split */
    const char *sentence; /* "Utilization fell 10 points: 6 from u10's jobs and 4 from u03's." */
} Breakdown;

/* The small chart of a story. */
typedef struct Evidence {
    PrEvidence series; /* of no points if there is none; NaN is a gap */
    double baseline;   /* the last good level or the limit, in the series' unit; else NaN */
    PrTime onset;      /* when the trouble began, if among the series' times; else PR_NULL_INT */
} Evidence;

/* One trouble, told once, however many rules and sources noticed it. */
typedef struct Story {
    PrSeverity severity;
    FindingStatus status; /* untracked, new, ongoing or unchecked */
    const char *headline; /* a short sentence, no full stop: "8 GPUs of node17 ran too hot" */
    const char *summary;  /* a sentence or two; NULL if the headline says it all */
    /* Sentences on what else was found or changed at the same time and place. */
    const char **context;
    size_t context_count;
    const char *advice;

    const PrEntity *concerns; /* never NULL */
    const char *whom;         /* "u10 (vision)" */
    PrTime since;             /* PR_NULL_INT if unknown */
    const char *since_text;   /* "since Wed 4 Mar (5 days)", "on Tue 3 Mar" */
    PrImpact impact;
    const char *cost; /* "2,400 GPU-hours, $6,000" */

    Evidence evidence;
    Reference reference;
    const char *url;  /* safe */
    size_t *findings; /* indexes into the document's; the first is the one that `summary` tells */
    size_t finding_count;
    size_t trouble_count; /* 1, unless it stands for the rest of one rule's many */
    size_t new_count;     /* how many of those are new */
} Story;

/* Findings that page one sums up in one line. */
typedef struct Aside {
    const char *text; /* without a label; NULL if there is nothing to say */
    size_t *findings; /* indexes into the document's */
    size_t finding_count;
} Aside;

enum { MOST_OPENING_SENTENCES = 3 };

/* Each of the document's findings is in at least one story or aside. */
typedef struct PageOne {
    const char *opening[MOST_OPENING_SENTENCES];
    size_t opening_count;
    Story *stories; /* the most important first; a page shows as many as fit, and counts the rest */
    size_t story_count;
    Aside better;    /* recovered, and good news */
    Aside muted;     /* with the reasons */
    Aside unchecked; /* what could not be checked */
} PageOne;

#endif
