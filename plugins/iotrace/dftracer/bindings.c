#include "iotrace/dftracer/bindings.h"

Bindings bindings_create(void)
{
    return (Bindings){.hashes = pr_dict_create()};
}

void bindings_release(Bindings *bindings)
{
    pr_dict_destroy(bindings->hashes);
    free(bindings->targets);
}

/* The hash's target, which starts as `initial`. */
static uint32_t *target_of(Bindings *bindings, PrText hash, uint32_t initial)
{
    size_t count = pr_dict_count(bindings->hashes);
    size_t number = pr_dict_add(bindings->hashes, hash);
    if (number == count) {
        bindings->targets = pr_array_append(bindings->targets, count, sizeof(uint32_t));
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
