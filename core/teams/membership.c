#include "teams/membership.h"

#include "base/dict.h"
#include "base/intern.h"
#include "base/memory.h"
#include "text/text.h"

/* What is said of these is about the equipment, and tells nothing of the others who use it. */
static const char EQUIPMENT[] = "node, partition";

typedef struct Cell {
    const char *column;
    const char *name;
} Cell;

void membership_release(Membership *membership)
{
    dict_destroy(membership->numbers);
    dict_destroy(membership->cells);
    free(membership->names);
    free(membership->owners);
    arena_release(&membership->arena);
}

static bool is_own_column(const Membership *membership, const char *name)
{
    return text_is_word(pr_text_of(name), membership->kind);
}

/* The team's own column tells most, then a job's, and last that of something that teams share. */
enum { TELLS_MOST = ROLE_MEMBER + 1 };

static int telling_of(const Membership *membership, const PrColumn *column)
{
    if (column->type != PR_TEXT && column->type != PR_INT) {
        return ROLE_NONE;
    }
    return is_own_column(membership, column->name)
               ? TELLS_MOST
               : (int)relations_role(membership->relations, column->name);
}

Clues membership_clues(Membership *membership, const Schema *schema)
{
    Clues clues = {.columns = arena_allocate(&membership->arena, schema->count, sizeof(size_t))};
    for (int telling = TELLS_MOST; telling > ROLE_NONE; telling--) {
        for (size_t i = 0; i < schema->count; i++) {
            if (telling_of(membership, &schema->columns[i]) == telling) {
                clues.columns[clues.count++] = i;
            }
        }
    }
    return clues;
}

static size_t number_team(Membership *membership, const char *name)
{
    size_t number = dict_add(membership->numbers, pr_text_of(name));
    if (number == membership->count) {
        membership->names = mem_append(membership->names, number, sizeof name);
        membership->names[membership->count++] = name;
    }
    return number;
}

/* A job is each of its teams'. A user's or a node's rows mix all that it did, so they are a team's
 * only if that is the one team that it had to do with. Release the array with free(). */
static const char **find_teams(const Relations *relations, PrEntity entity, const char *kind,
                               size_t *count)
{
    if (relations_role(relations, entity.kind) == ROLE_MEMBER) {
        return relations_owners(relations, entity, kind, (Interval){0}, count);
    }
    const char **names = relations_find(relations, entity, kind, (Interval){0}, count);
    *count = *count == 1;
    return names;
}

static Owners look_up(Membership *membership, Cell cell)
{
    size_t known = dict_count(membership->cells);
    size_t number = dict_add(membership->cells, (PrText){(const char *)&cell, sizeof cell});
    if (number < known) {
        return membership->owners[number];
    }
    size_t count = 1;
    const char **names = is_own_column(membership, cell.column)
                             ? NULL
                             : find_teams(membership->relations, (PrEntity){cell.column, cell.name},
                                          membership->kind, &count);
    size_t *teams = arena_allocate(&membership->arena, count, sizeof *teams);
    for (size_t i = 0; i < count; i++) {
        teams[i] = number_team(membership, names != NULL ? names[i] : cell.name);
    }
    free(names);
    membership->owners = mem_append(membership->owners, known, sizeof(Owners));
    return membership->owners[number] = (Owners){teams, count};
}

static Owners owners_of_cell(Membership *membership, const PrColumn *column, PrValue value)
{
    const char *name =
        column->type == PR_TEXT ? value.text : intern_format("%lld", (long long)value.integer);
    return name[0] != '\0' ? look_up(membership, (Cell){column->name, name}) : (Owners){0};
}

bool owners_include(Owners owners, size_t team)
{
    size_t i = 0;
    while (i < owners.count && owners.teams[i] != team) {
        i++;
    }
    return i < owners.count;
}

/* The first clue that the row has decides. But a cell that names none of its job's teams, such as
 * "node1 and node2", is no team's name. */
static Owners owners_of_row(Membership *membership, const Schema *schema, Clues clues,
                            const Batch *batch, size_t row)
{
    Owners named = {0};
    for (size_t i = 0; i < clues.count; i++) {
        const PrColumn *column = &schema->columns[clues.columns[i]];
        PrValue value = batch->columns[clues.columns[i]][row];
        if (pr_is_null(column->type, value)) {
            continue;
        }
        int telling = telling_of(membership, column);
        if (named.count > 0 && telling != ROLE_MEMBER) {
            break;
        }
        Owners owners = owners_of_cell(membership, column, value);
        if (named.count > 0) {
            return owners.count == 0 || owners_include(owners, named.teams[0]) ? named
                                                                               : (Owners){0};
        }
        if (telling != TELLS_MOST || owners.count == 0) {
            return owners;
        }
        named = owners;
    }
    return named;
}

void membership_of_rows(Membership *membership, const Schema *schema, Clues clues,
                        const Batch *batch, Owners *owners)
{
    if (membership->numbers == NULL) {
        membership->numbers = dict_create();
        membership->cells = dict_create();
    }
    for (size_t row = 0; row < batch->rows; row++) {
        bool is_as_before = row > 0;
        for (size_t i = 0; is_as_before && i < clues.count; i++) {
            const PrValue *values = batch->columns[clues.columns[i]];
            is_as_before = values[row].integer == values[row - 1].integer;
        }
        owners[row] =
            is_as_before ? owners[row - 1] : owners_of_row(membership, schema, clues, batch, row);
    }
}

Standing membership_standing(const Relations *relations, PrEntity team, PrEntity entity,
                             Interval when)
{
    if (text_is_word(pr_text_of(entity.kind), team.kind)) {
        return text_equal(entity.name, team.name) ? STANDING_OWN : STANDING_FOREIGN;
    }
    if (relations_role(relations, entity.kind) == ROLE_NONE) {
        return STANDING_UNKNOWN;
    }
    if (text_list_has(EQUIPMENT, entity.kind)) {
        return relations_tie(relations, entity, team, when) ? STANDING_SHARED : STANDING_FOREIGN;
    }
    size_t count = 0;
    const char **names = find_teams(relations, entity, team.kind, &count);
    Standing standing = STANDING_FOREIGN;
    for (size_t i = 0; i < count; i++) {
        standing = text_equal(names[i], team.name) ? STANDING_OWN : standing;
    }
    free(names);
    return standing;
}
