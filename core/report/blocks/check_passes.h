/* Which entities passed a [check]. An entity passes when `when` is false for it, or when a `filter`
 * line on the way to the check turns its rows away. A null is no pass. Neither is being cut by
 * `top` or `limit`, nor failing a selector: a test such as metric == 'temp', which only says what
 * the rest of the condition is about. */
#ifndef REPORT_BLOCKS_CHECK_PASSES_H
#define REPORT_BLOCKS_CHECK_PASSES_H

#include "findings/examined.h"
#include "plan/wiring.h"
#include "report/blocks/check_keys.h"

typedef struct Witness Witness;

/* Start from all zeros. */
typedef struct Passes {
    Node *rows; /* for which `when` is false; NULL without `when` */
    bool has_condition;
    Witness **witnesses; /* only if the report follows findings from run to run */
    size_t witness_count;
    Witness *clock;  /* sees when each entity last had a row */
    PrDict *clocked; /* those entities, once passes_newest has been asked */
} Passes;

/* `rows` is what the check's stage lines give. `keys` is filled in before any row flows to it. */
void passes_wire(Passes *passes, Wiring *wiring, const Definition *check, Node *rows,
                 const CheckKeys *keys);
void passes_release(Passes *passes);

/* The time of the entity's newest row in the source, or PR_NULL_INT. */
PrTime passes_newest(Passes *passes, const PrEntity *about, PrArena *arena);
/* Adds each entity that passed, under the source and rule of `check`. It leaves out a machine
 * whose rows stop long before those of the others, and the identities in `doubted`, which have only
 * `about`. */
void passes_add_to(Passes *passes, Examined *examined, Identity check, const PrDict *doubted,
                   PrArena *arena);

#endif
