/* A symptom is what one rule found on one thing: on a benchmark, or on the GPUs of one node. */
#ifndef EXPLAIN_SYMPTOMS_H
#define EXPLAIN_SYMPTOMS_H

#include "document/document.h"
#include "explain/timing.h"

enum { LONGEST_HEADLINE = 90 };

typedef struct Symptom {
    const Finding *finding;  /* the most important, which speaks for the others */
    const PrEntity *subject; /* with several parts, the whole */
    const char *metric;      /* or NULL */
    const char *part_kind;
    size_t part_count;
    size_t *findings; /* indexes into the document's */
    size_t finding_count;
    Timing timing;
    PrImpact impact;
    bool is_new; /* all its findings are */
} Symptom;

/* Of the findings at these indexes, in the order of their first findings. All lies in `arena`. */
Symptom *symptoms_gather(const Document *document, const size_t *indexes, size_t index_count,
                         PrArena *arena, size_t *count);

/* "8 GPUs of node17", "chat-8b on H100"; NULL if it is about nothing that has a name. */
const char *symptom_name(const Symptom *symptom);
/* "8 GPUs of node17 ran too hot". */
const char *symptom_headline(const Symptom *symptom);
/* Its metric as people call it, or NULL. */
const char *symptom_measure(const Symptom *symptom);
/* How far its metric moved: "12%". NULL if its figures are not two levels of a metric. */
const char *symptom_move(const Symptom *symptom);
/* What follows a count of things with this symptom: "ran too hot". NULL if its rule never said. */
const char *symptom_trouble(const Symptom *symptom);

/* Amounts add up. Shares and times do not, and the larger stands. */
void impact_add(PrImpact *sum, const PrImpact *more);

#endif
