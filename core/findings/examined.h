/* What a run examined: the only evidence on which an earlier finding may recover. */
#ifndef FINDINGS_EXAMINED_H
#define FINDINGS_EXAMINED_H

#include "findings/identity.h"

/* A rule judged some entities. */
typedef struct Judgement {
    Identity identity; /* its entities are borrowed */
    double level;      /* NaN unless it was measured */
    PrTime newest;     /* of the data that it rests on; PR_NULL_INT if unknown */
} Judgement;

/* A [check] of the config, whether or not it ran. */
typedef struct KnownCheck {
    const char *source;
    const char *rule;
    bool has_run;
    bool is_of_events;       /* its findings leave with their period */
    const char *const *keys; /* borrowed; known if it has run */
    size_t key_count;
} KnownCheck;

typedef struct Examined {
    PrDict *identities;
    Judgement *judgements; /* numbered as `identities`, once indexed */
    size_t count;
    PrDict *rules; /* those that judged anything */
    KnownCheck *checks;
    size_t check_count;
} Examined;

void examined_init(Examined *examined);
void examined_release(Examined *examined);

void examined_add(Examined *examined, Judgement judgement);
void examined_add_check(Examined *examined, KnownCheck check);
/* Call once, after the last is added and before asking. Of two alike, the later counts. */
void examined_index(Examined *examined);

/* These give NULL if there is none. */
const Judgement *examined_find(const Examined *examined, Identity identity);
const KnownCheck *examined_find_check(const Examined *examined, const char *source, PrText rule);

bool examined_has_rule(const Examined *examined, const char *source, const char *rule);
/* Whether any of the source's rules judged something that has all these entities. */
bool examined_has_entities(const Examined *examined, const char *source, const PrEntity *about);
/* Whether the source's rules judged things of this kind, but none that has all these entities. */
bool examined_misses(const Examined *examined, const char *source, const PrEntity *about);

#endif
