#include "report/blocks/check_keys.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/memory.h"
#include "table/value.h"
#include "text/log.h"
#include "text/text.h"

static const char EVENT_KEYS[] = "job, job_id, jobid, run, run_id, commit";
static const char ENTITY_KEYS[] =
    "node, host, hostname, gpu, user, account, partition, benchmark, test";
static const char STATE_KEYS[] =
    "status, state, result, outcome, verdict, health, conclusion, level, severity";

bool column_names_state(const char *name)
{
    return text_list_has(STATE_KEYS, name);
}

static bool is_selector(const Syntax *test)
{
    return test->kind == SYNTAX_CALL && text_list_has("==, in", test->name) && test->count >= 2 &&
           test->arguments[0]->kind == SYNTAX_COLUMN &&
           !column_names_state(test->arguments[0]->name) &&
           test->arguments[1]->kind == SYNTAX_CONSTANT && test->arguments[1]->type == PR_TEXT;
}

bool check_gather_selectors(const Syntax *test, PrBuffer *selectors)
{
    if (test->kind == SYNTAX_CALL && text_equal(test->name, "and")) {
        bool are_all = true;
        for (size_t i = 0; i < test->count; i++) {
            are_all &= check_gather_selectors(test->arguments[i], selectors);
        }
        return are_all;
    }
    if (is_selector(test)) {
        buffer_format(selectors, "(%.*s) and ", (int)test->source.size, test->source.data);
    }
    return is_selector(test);
}

/* What the condition tests changes when the trouble ends, so it cannot name the thing in trouble.
 */
static bool is_tested_state(const PrColumn *column, const Syntax *condition)
{
    return condition != NULL && syntax_mentions(condition, column->name) &&
           (column->role == PR_ROLE_VALUE || column_names_state(column->name));
}

static void mark_default_keys(const Schema *schema, const Syntax *condition, bool *is_key)
{
    bool has_keys = false;
    for (size_t i = 0; i < schema->count; i++) {
        has_keys = has_keys || schema->columns[i].role == PR_ROLE_KEY;
    }
    for (size_t i = 0; i < schema->count; i++) {
        const PrColumn *column = &schema->columns[i];
        bool can_name = !has_keys || text_list_has(ENTITY_KEYS, column->name);
        is_key[i] = (column->role != PR_ROLE_VALUE || (can_name && column->type == PR_TEXT)) &&
                    !is_tested_state(column, condition);
    }
}

bool check_keys_choose(CheckKeys *keys, const Options *options, const Syntax *condition,
                       const Schema *schema, PrError *error)
{
    size_t count = 0;
    const char *const *names = options_list(options, "key", &count);
    bool *is_key = mem_allocate(schema->count, sizeof *is_key);
    for (size_t i = 0; i < count; i++) {
        size_t column = 0;
        if (!schema_require(schema, names[i], &column, error)) {
            free(is_key);
            return error_locate(error, options_place(options, "key"));
        }
        is_key[column] = true;
    }
    if (count == 0) {
        mark_default_keys(schema, condition, is_key);
    }
    keys->names = mem_allocate(schema->count, sizeof *keys->names);
    for (size_t i = 0; i < schema->count; i++) {
        const PrColumn *column = &schema->columns[i];
        if (is_key[i]) {
            keys->names[keys->count++] = column->name;
            keys->is_of_events |=
                column->type == PR_TIME || text_list_has(EVENT_KEYS, column->name);
        }
    }
    keys->is_known = true;
    free(is_key);
    return true;
}

bool check_keys_without_time(const CheckKeys *keys, const Schema *schema, CheckKeys *lasting,
                             PrArena *arena)
{
    *lasting = (CheckKeys){arena_allocate(arena, keys->count, sizeof(char *)), .is_known = true};
    for (size_t i = 0; i < keys->count; i++) {
        size_t column = schema_find(schema, keys->names[i]);
        if (column == PR_NOT_FOUND || text_list_has(EVENT_KEYS, keys->names[i])) {
            return false;
        }
        if (schema->columns[column].type != PR_TIME) {
            lasting->names[lasting->count++] = keys->names[i];
        }
    }
    return keys->is_known;
}

bool check_keys_name_machines(const CheckKeys *keys)
{
    size_t i = 0;
    while (i < keys->count &&
           text_list_has("node, nodename, host, hostname, gpu", keys->names[i])) {
        i++;
    }
    return i == keys->count;
}

bool entity_index_open(EntityIndex *index, const CheckKeys *keys, const Schema *schema)
{
    *index = (EntityIndex){keys, mem_allocate(keys->count, sizeof(size_t)),
                           mem_allocate(keys->count, sizeof(PrType)),
                           mem_allocate(keys->count, sizeof(PrValue)), dict_create()};
    for (size_t i = 0; i < keys->count; i++) {
        index->columns[i] = schema_find(schema, keys->names[i]);
        if (index->columns[i] == PR_NOT_FOUND) {
            return false;
        }
        index->types[i] = schema->columns[index->columns[i]].type;
    }
    return true;
}

void entity_index_release(EntityIndex *index)
{
    free(index->columns);
    free(index->types);
    free(index->tuple);
    dict_destroy(index->tuples);
}

size_t entity_index_count(const EntityIndex *index)
{
    return index->tuples != NULL ? dict_count(index->tuples) : 0;
}

/* Text is interned, so equal keys have equal bytes. */
size_t entity_index_number(EntityIndex *index, const Batch *batch, size_t row, bool may_add)
{
    for (size_t i = 0; i < index->keys->count; i++) {
        index->tuple[i] = batch->columns[index->columns[i]][row];
    }
    PrText key = {(const char *)index->tuple, index->keys->count * sizeof(PrValue)};
    return may_add ? dict_add(index->tuples, key) : dict_find(index->tuples, key);
}

const PrEntity *entity_index_about(const EntityIndex *index, size_t number, PrArena *arena)
{
    const char *tuple = dict_key(index->tuples, number).data;
    PrEntity *about = arena_allocate(arena, index->keys->count + 1, sizeof *about);
    PrBuffer name = {0};
    for (size_t i = 0; i < index->keys->count; i++) {
        PrValue value;
        memcpy(&value, tuple + i * sizeof value, sizeof value);
        buffer_clear(&name);
        value_append_exact(&name, index->types[i], value, NULL);
        about[i] = (PrEntity){index->keys->names[i], log_redact(buffer_text(&name).data)};
    }
    buffer_release(&name);
    return about;
}
