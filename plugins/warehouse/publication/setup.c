#include "warehouse/publication/setup.h"

#include <stdlib.h>

/* The contract chooses the dimensions' columns. */
static const char SETUP_SQL[] =
    "SELECT r.run_id, s.*, h.*, c.* FROM benchmark_run_fact AS r\n"
    "LEFT JOIN software_version_dim AS s ON s.software_version_key = r.software_version_key\n"
    "LEFT JOIN hardware_topology_dim AS h ON h.hardware_topology_key = r.hardware_topology_key\n"
    "LEFT JOIN cluster_region_dim AS c ON c.cluster_region_key = r.cluster_region_key";

typedef struct Field {
    PrType type;
    PrCoincidence values; /* without a `field` if the column is a key */
} Field;

typedef struct Setups {
    const char *baseline;
    Field *fields;
    size_t count;
} Setups;

static const char *in_words(const char *name)
{
    PrBuffer words = {0};
    for (PrText rest = pr_text_of(name); rest.size > 0;) {
        pr_append_string(&words, words.size > 0 ? " " : "");
        pr_append(&words, pr_text_cut(&rest, '_'));
    }
    return pr_buffer_intern(&words);
}

static bool take_columns(void *argument, const char *table, const PrColumn *columns, size_t count,
                         PrError *error)
{
    (void)table;
    (void)error;
    Setups *setups = argument;
    setups->fields = pr_allocate(count, sizeof(Field));
    setups->count = count;
    for (size_t i = 1; i < count; i++) {
        bool is_key = pr_text_ends(pr_text_of(columns[i].name), "_key");
        setups->fields[i] =
            (Field){columns[i].type, {.field = is_key ? NULL : in_words(columns[i].name)}};
    }
    return true;
}

static const char *text_of(PrType type, PrValue value)
{
    if (type == PR_INT && value.integer != PR_NULL_INT) {
        return pr_intern_format("%lld", (long long)value.integer);
    }
    return type == PR_TEXT ? value.text : NULL;
}

static bool take_rows(void *argument, const char *table, const PrValue *const *values, size_t count,
                      PrError *error)
{
    (void)table;
    (void)error;
    const Setups *setups = argument;
    for (size_t row = 0; row < count; row++) {
        bool is_baseline = same(values[0][row].text, setups->baseline);
        for (size_t i = 1; i < setups->count; i++) {
            Field *field = &setups->fields[i];
            *(is_baseline ? &field->values.before : &field->values.after) =
                text_of(field->type, values[i][row]);
        }
    }
    return true;
}

bool setup_changes(Context *context, Session *session, const char *baseline, const char *candidate,
                   const PrCoincidence **changes)
{
    const char *const ids[] = {baseline, candidate};
    SessionQuery query = {"setups", SETUP_SQL, .runs = ids, .run_count = PR_COUNT(ids)};
    Setups setups = {.baseline = baseline};
    bool ok = session_query(session, &query, &(PrReceiver){&setups, take_columns, take_rows},
                            context->error);
    PrCoincidence *list =
        pr_arena_allocate(pr_arena(context->source), setups.count + 1, sizeof *list);
    size_t count = 0;
    for (size_t i = 0; i < setups.count; i++) {
        PrCoincidence values = setups.fields[i].values;
        if (values.field != NULL && values.before != NULL && values.after != NULL &&
            values.before != values.after) {
            list[count++] = values;
        }
    }
    *changes = count > 0 ? list : NULL;
    free(setups.fields);
    return ok;
}
