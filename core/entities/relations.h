/* Which entities belong to which, and when: a job to a user, an account and nodes.
 *
 * Two entities are related if one belongs to the other, or a third belongs to both: a user is
 * related to the nodes that their jobs ran on. */
#ifndef ENTITIES_RELATIONS_H
#define ENTITIES_RELATIONS_H

#include <perfreport/findings.h>

/* Both ends are included. An end that is 0 is open, so all zeros is "ever". */
typedef struct Interval {
    PrTime start;
    PrTime end;
} Interval;

typedef struct Relation {
    PrEntity member;
    PrEntity owner;
    Interval when;
} Relation;

/* Start from all zeros. Several threads may ask at once. Text that comes out is interned. */
typedef struct Relations {
    PrDict *numbers; /* of `entities` */
    PrDict *member_kinds;
    PrDict *owner_kinds;
    struct KnownEntity *entities;
    struct Link *links;
    size_t count;
} Relations;

void relations_release(Relations *relations);

/* Passes over a relation that lacks a kind or a name. */
void relations_add(Relations *relations, Relation relation);
/* In the order added; `index` is below `count`. */
Relation relations_at(const Relations *relations, size_t index);

/* The names of the entities of `kind` that are related to `entity` at some moment of `when`, each
 * once, in the order in which they were first added. Release the array with free(). */
const char **relations_find(const Relations *relations, PrEntity entity, const char *kind,
                            Interval when, size_t *count);
/* The same, of only those that `entity` itself belongs to. */
const char **relations_owners(const Relations *relations, PrEntity entity, const char *kind,
                              Interval when, size_t *count);
/* Whether `a` is `b`, or they are related at some moment of `when`. */
bool relations_tie(const Relations *relations, PrEntity a, PrEntity b, Interval when);
/* Narrows *first and *last to the span around `time` in which no relation of `entity` begins or
 * ends. */
void relations_narrow_span(const Relations *relations, PrEntity entity, PrTime time, PrTime *first,
                           PrTime *last);

typedef enum Role { ROLE_NONE, ROLE_OWNER, ROLE_MEMBER } Role;

/* Whether entities of `kind` belong to others, as jobs do, or only have members. */
Role relations_role(const Relations *relations, const char *kind);

/* Adds to `part` the relations of `owner`'s members, but for those to others of its kind.
 * An owner of a kind that is in no relation, such as a cluster, gets all. */
void relations_narrow(const Relations *all, PrEntity owner, Relations *part);

#endif
