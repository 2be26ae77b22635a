/* What hashes stand for. Hashes collide, so the latest binding counts. */
#ifndef IOTRACE_DFTRACER_BINDINGS_H
#define IOTRACE_DFTRACER_BINDINGS_H

#include "iotrace/model/cells.h"

typedef struct Bindings {
    PrDict *hashes;    /* numbers `targets` */
    uint32_t *targets; /* NO_ID for a hash that was used, but not yet bound */
    bool was_bound_late;
} Bindings;

Bindings bindings_create(void);
void bindings_release(Bindings *bindings);

void bindings_set(Bindings *bindings, PrText hash, uint32_t target);
/* NO_ID if the hash is not bound. Should it be later, `was_bound_late` is set. */
uint32_t bindings_get(Bindings *bindings, PrText hash);

#endif
