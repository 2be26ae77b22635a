#include "roster.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_GPUS = 200000, UUID_TAIL = 8, PLACE_SIZE = 24 };
enum { UTF8_KIND_MASK = 0xC0, UTF8_CONTINUATION = 0x80 };

/* The end of a UUID, unless another GPU has the same; else the id behind its node's name. */
static const char *name_of(const Roster *roster, const Identity *identity, const char *key)
{
    PrText name = pr_text_of(key);
    if (identity->field == FIELD_UUID && name.size > UUID_TAIL) {
        size_t start = name.size - UUID_TAIL;
        while (start > 0 && (name.data[start] & UTF8_KIND_MASK) == UTF8_CONTINUATION) {
            start--;
        }
        name = pr_text_after(name, start);
    }
    bool is_taken = pr_dict_find(roster->names, name) != PR_NOT_FOUND;
    pr_dict_add(roster->names, name);
    return is_taken ? key : pr_intern(name);
}

static Gpu *find_gpu(Roster *roster, const Log *log, const Identity *identity)
{
    const char *node = identity->node != NULL ? identity->node : log->node;
    const char *key = identity->id;
    if (identity->field != FIELD_UUID && node != NULL) {
        key = pr_intern_format("%s/%s", node, identity->id);
    }
    size_t number = pr_dict_add(roster->keys, pr_text_of(key));
    if (number == roster->count) {
        Gpu *gpu = pr_allocate(1, sizeof *gpu);
        gpu->name = name_of(roster, identity, key);
        gpu->uuid = identity->field == FIELD_UUID ? identity->id : NULL;
        gpu->node = node;
        gpu->index = gpu->uuid != NULL ? identity->index : NULL;
        gpu->is_inferred = identity->field == NO_FIELD;
        roster->gpus = pr_array_append(roster->gpus, roster->count, sizeof(Gpu *));
        roster->gpus[roster->count++] = gpu;
    }
    Gpu *gpu = roster->gpus[number];
    gpu->model = gpu->model != NULL ? gpu->model : identity->model;
    gpu->is_partitioned |= identity->is_partitioned;
    return gpu;
}

static bool starts_sweep(const Roll *roll, const Sweeps *sweeps, PrTime time)
{
    PrTime step = llabs(time_between(roll->time, time));
    if (sweeps->at_headers) {
        return roll->has_header || step > SLOWEST_ROW || roll->place == LARGEST_SWEEP;
    }
    return roll->place == sweeps->size || (sweeps->pause > 0 && step > sweeps->pause);
}

static void end_sweep(Roster *roster, Roll *roll, const Log *log, int64_t line)
{
    if (roll->place != log->sweeps.size && roster->uneven_sweeps.count++ == 0) {
        roster->uneven_sweeps = (Sighting){1, PR_NULL_INT, log->file.name, line};
    }
    roll->place = 0;
}

static Gpu *gpu_by_place(Roster *roster, Roll *roll, const Block *block, size_t row,
                         int64_t first_line)
{
    const Identity *identity = &block->identities[block->rows[row].identity];
    PrTime time = block->columns[FIELD_TIME][row].integer;
    if (roll->place > 0 && starts_sweep(roll, &block->log->sweeps, time)) {
        end_sweep(roster, roll, block->log, first_line + block->rows[row].line);
    }
    roll->time = time;
    roll->has_header = false;
    roll->has_inferred = true;
    size_t place = roll->place++;
    Gpu *usual = roll->previous != NULL ? roll->previous->successor : NULL;
    if (usual != NULL && usual->is_inferred && usual->place == place && identity->node == NULL &&
        usual->node == block->log->node) {
        return usual;
    }
    char digits[PLACE_SIZE];
    snprintf(digits, sizeof digits, "%zu", place);
    Identity placed = *identity;
    placed.id = pr_intern(pr_text_of(digits));
    Gpu *gpu = find_gpu(roster, block->log, &placed);
    gpu->place = place;
    return gpu;
}

/* A GPU that is lost no longer gives its id, but its row keeps its turn. */
static Gpu *gpu_without_id(Roster *roster, const Roll *roll, const Log *log)
{
    if (roll->previous != NULL && roll->previous->successor != NULL) {
        return roll->previous->successor;
    }
    const char *id = pr_intern(pr_text_of("unknown"));
    return find_gpu(roster, log, &(Identity){.field = FIELD_INDEX, .id = id});
}

/* Whether a header or date line stands among the events up to `row`, which are then passed. */
static bool pass_events(const Block *block, size_t *event, size_t row)
{
    bool has_header = false;
    for (; *event < block->event_count && block->events[*event].row <= row; ++*event) {
        EventKind kind = block->events[*event].kind;
        has_header |= kind == EVENT_HEADER || kind == EVENT_DATE;
    }
    return has_header;
}

bool roster_assign(Roster *roster, Roll *roll, Block *block, int64_t first_line, PrError *error)
{
    if (roster->keys == NULL) {
        roster->keys = pr_dict_create();
        roster->names = pr_dict_create();
    }
    size_t event = 0;
    for (size_t i = 0; i < block->row_count; i++) {
        RowInfo *row = &block->rows[i];
        Identity *identity = row->identity != ID_MISSING ? &block->identities[row->identity] : NULL;
        if (identity == NULL) {
            row->gpu = gpu_without_id(roster, roll, block->log);
        } else if (identity->gpu != NULL) {
            row->gpu = identity->gpu;
        } else if (identity->field != NO_FIELD) {
            row->gpu = identity->gpu = find_gpu(roster, block->log, identity);
        } else {
            roll->has_header |= pass_events(block, &event, i);
            row->gpu = gpu_by_place(roster, roll, block, i, first_line);
        }
        if (roll->previous != NULL) {
            roll->previous->successor = row->gpu;
        }
        roll->previous = row->gpu;
    }
    roll->has_header |= pass_events(block, &event, block->row_count);
    return roster->count <= MOST_GPUS ||
           pr_fail(error,
                   "%s: more GPUs than the limit of %d; if a column such as `index` "
                   "numbers the rows, rename it in `columns`",
                   block->log->file.name, MOST_GPUS);
}

void roster_release(Roster *roster)
{
    for (size_t i = 0; i < roster->count; i++) {
        free(roster->gpus[i]);
    }
    free(roster->gpus);
    pr_dict_destroy(roster->keys);
    pr_dict_destroy(roster->names);
}
