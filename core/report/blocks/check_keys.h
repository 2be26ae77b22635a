/* The entities of a [check]: the distinct values of its key columns. */
#ifndef REPORT_BLOCKS_CHECK_KEYS_H
#define REPORT_BLOCKS_CHECK_KEYS_H

#include "config/options.h"
#include "stages/expr/syntax.h"
#include "table/table.h"

/* Start from all zeros. */
typedef struct CheckKeys {
    const char **names; /* in the order of the columns */
    size_t count;
    bool is_known;
    bool is_of_events; /* a key is a time, a job or the like, so no entity comes round again */
} CheckKeys;

/* From `key`, or else from the columns' roles. `condition` may be NULL. */
bool check_keys_choose(CheckKeys *keys, const Options *options, const Syntax *condition,
                       const Schema *schema, PrError *error);

/* The keys that are no time, in `arena`. False if `schema` lacks a key, or one is a job or the
 * like. */
bool check_keys_without_time(const CheckKeys *keys, const Schema *schema, CheckKeys *lasting,
                             PrArena *arena);
/* Whether every key is a host or a GPU. */
bool check_keys_name_machines(const CheckKeys *keys);

/* Appends "(TEST) and " for each selector, such as metric == 'temp', that `and` joins. Returns
 * whether there is nothing else. */
bool check_gather_selectors(const Syntax *test, PrBuffer *selectors);

/* Whether a column of this name says how a thing fares, rather than which thing it is. */
bool column_names_state(const char *name);

/* Numbers the entities among one table's rows. Start from all zeros. */
typedef struct EntityIndex {
    const CheckKeys *keys;
    size_t *columns;
    PrType *types;
    PrValue *tuple;
    PrDict *tuples;
} EntityIndex;

/* False if the table lacks a key. */
bool entity_index_open(EntityIndex *index, const CheckKeys *keys, const Schema *schema);
void entity_index_release(EntityIndex *index);

size_t entity_index_count(const EntityIndex *index);
/* The number of the row's entity. A new one gets PR_NOT_FOUND unless it `may_add`. */
size_t entity_index_number(EntityIndex *index, const Batch *batch, size_t row, bool may_add);
const PrEntity *entity_index_about(const EntityIndex *index, size_t number, PrArena *arena);

#endif
