#include "iotrace/dftracer/bindings.h"

Bindings bindings_create(const PrHost *host)
{
    return (Bindings){.host = host, .hashes = host->dict->create()};
}

void bindings_release(Bindings *bindings)
{
    bindings->host->dict->destroy(bindings->hashes);
    free(bindings->targets);
}

/* The hash's target, which starts as `initial`. */
static uint32_t *target_of(Bindings *bindings, PrText hash, uint32_t initial)
{
    const PrHost *host = bindings->host;
    size_t count = host->dict->count(bindings->hashes);
    size_t number = host->dict->add(bindings->hashes, hash);
    if (number == count) {
        bindings->targets = host->memory->append(bindings->targets, count, sizeof(uint32_t));
        bindings->targets[number] = initial;
    }
    return &bindings->targets[number];
}

void bindings_set(Bindings *bindings, PrText hash, uint32_t target)
{
    uint32_t *bound = target_of(bindings, hash, target);
    bindings->was_bound_late |= *bound == NO_ID;
    *bound = target;
}

uint32_t bindings_get(Bindings *bindings, PrText hash)
{
    return *target_of(bindings, hash, NO_ID);
}
