#include "stages/lookup.h"

#include "base/error.h"
#include "stages/expr/coerce.h"
#include "table/value.h"

static bool pair_keys(Expr **own, Expr **other, PrError *error)
{
    PrType own_type = (*own)->column.type;
    PrType other_type = (*other)->column.type;
    if (own_type != other_type && !(type_is_number(own_type) && type_is_number(other_type))) {
        return error_set(error, "the key '%s' is %s here, but '%s' is %s in the other table",
                         expr_text(*own), type_name(own_type), expr_text(*other),
                         type_name(other_type));
    }
    Expr *pair[] = {*own, *other};
    PrColumn common;
    bool ok = coerce_together(pair, PR_COUNT(pair), &common, error);
    *own = pair[0];
    *other = pair[1];
    return ok;
}

bool lookup_bind(Lookup *lookup, Scope *scope, Terms own_keys, const Schema *own, Terms other_keys,
                 const Schema *other, PrError *error)
{
    bool ok = groups_bind(&lookup->own, scope, own_keys, own, error) &&
              groups_bind(&lookup->other, scope, other_keys, other, error);
    for (size_t i = 0; ok && i < own_keys.count; i++) {
        ok = pair_keys(&lookup->own.keys[i], &lookup->other.keys[i], error);
    }
    return ok;
}

static bool load_batch(void *context, const Batch *batch, PrError *error)
{
    Lookup *lookup = context;
    bool ok = groups_assign(&lookup->other, batch, error);
    for (size_t row = 0; ok && row < batch->rows; row++) {
        chains_add(&lookup->chains, lookup->other.numbers[row]);
    }
    return ok;
}

bool lookup_load(Lookup *lookup, const Table *other, PrError *error)
{
    return table_replay(other, (Sink){lookup, load_batch}, error);
}

size_t lookup_first(const Lookup *lookup, const PrValue *keys)
{
    size_t group = keyset_find(&lookup->other.set, keys);
    return group < lookup->chains.group_count ? lookup->chains.groups[group].first : PR_NOT_FOUND;
}

size_t lookup_count(const Lookup *lookup, const PrValue *keys)
{
    size_t group = keyset_find(&lookup->other.set, keys);
    return group < lookup->chains.group_count ? lookup->chains.groups[group].count : 0;
}

void lookup_release(Lookup *lookup)
{
    groups_release(&lookup->own);
    groups_release(&lookup->other);
    chains_release(&lookup->chains);
}
