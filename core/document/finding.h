/* A finding as the report holds it. Text is interned, and NULL where there is none. */
#ifndef DOCUMENT_FINDING_H
#define DOCUMENT_FINDING_H

#include "document/entities.h"

typedef enum FindingStatus {
    FINDING_UNTRACKED, /* the report has neither `history` nor `previous` */
    FINDING_NEW,
    FINDING_ONGOING,
    FINDING_UNCHECKED, /* it held last time, and could not be examined now */
    FINDING_RECOVERED, /* it held last time, and its rule has now examined it and passed */
    FINDING_MUTED
} FindingStatus;

/* The rules of findings that say what the report does not know. The entity "rule" of
 * RULE_COULD_NOT_CHECK names the rule that could not run. */
#define RULE_COULD_NOT_CHECK "could-not-check"
#define RULE_SOURCE_FAILED "source-failed"
#define RULE_NO_DATA "no-data"
#define RULE_STALE_DATA "stale-data"

/* PrFact describes the members that it shares. */
typedef struct Finding {
    PrFinding what; /* `id` is the rule; `chart` is the id of a block, or NULL; `url` is safe */
    const char *source;
    const char *trouble;
    const PrEntity *about; /* NULL only for a plain finding, which is a sentence and an id */
    const PrEntity *concerns;
    PrTime start; /* PR_NULL_INT if unknown, like `end` and `since` */
    PrTime end;
    PrTime last_good; /* the last measurement before a change, if the evidence does not show it */
    bool has_ended;
    bool is_good_news;
    bool is_from_check;
    bool is_unworded; /* its check has no `message`, so the message only lists the row */
    PrFigures figures;
    PrImpact impact;
    const PrCoincidence *coincidences;
    PrEvidence evidence;
    PrEvidence trail;    /* without evidence: its value in the last runs, from the history */
    const char *measure; /* the column that a check tested, or the panel named in `chart` */
    PrSeverity stake;   /* if something could not be checked: the worst that may have been missed */
    size_t most_listed; /* of its rule's findings, before the rest are folded; 0 for the default */

    FindingStatus status;
    PrTime since;
    bool may_be_older;         /* it held at `since`, and older rows were not looked at */
    const char *status_reason; /* why it is unchecked or muted */
    PrTime muted_until;        /* the last moment, or PR_NULL_INT */
    double score;              /* from 0 to 1: how it ranks within its severity */
    size_t folded;             /* in a list for display: how many it stands for, if several */
} Finding;

/* A finding that says `what`, and about which nothing else is known. */
Finding finding_plain(PrFinding what);
/* A copy of the fact, without secrets. Its lists lie in `arena`. */
Finding finding_from_fact(const PrFact *fact, PrArena *arena);
/* A copy in `arena`, thinned to the points that a small chart can show. */
PrEvidence evidence_keep(const PrEvidence *given, PrArena *arena);
/* Says that `rule`, which may be NULL for all, could not judge these entities. */
Finding finding_could_not_check(const char *rule, const PrEntity *about, const char *reason,
                                PrArena *arena);

/* Whether it counts for the verdict: it is neither recovered nor muted. */
bool finding_is_open(const Finding *finding);
/* Whether it says that something could not be checked. */
bool finding_is_blind_spot(const Finding *finding);
/* Whether it says that a node or a GPU is unwell, rather than poorly used or poorly logged. */
bool finding_is_machine_fault(const Finding *finding);

/* "new", "ongoing" and so on; NULL when untracked. */
const char *finding_status_name(FindingStatus status);
/* "info", "warning", "critical". */
const char *severity_name(PrSeverity severity);
bool severity_parse(const char *name, PrSeverity *severity);

#endif
