#include "hfbench/coincidences.h"

#include "hfbench/fields.h"

enum {
    STEADY_RUNS = 3,     /* on either side, as far as there are any */
    SURVEYED_RUNS = 30,  /* on either side */
    RUNS_PER_CHANGE = 8, /* a field that changes more often would coincide with too much */
    MOST_COINCIDENCES = 5
};

static PrText value_at(const Series *series, size_t index, PrText name)
{
    return fields_value(series->line[index]->run->fields, name);
}

/* How often the field changes between the runs that are within `reach` of the step. */
static size_t changes_near(const Series *series, size_t step, size_t reach, PrText name,
                           size_t *runs)
{
    size_t start = step > reach ? step - reach : 0;
    size_t end = step + reach < series->length ? step + reach : series->length;
    size_t changes = 0;
    for (size_t i = start + 1; i < end; i++) {
        changes += !pr_text_equal(value_at(series, i - 1, name), value_at(series, i, name));
    }
    *runs = end - start;
    return changes;
}

static bool is_steady_but_for(const Series *series, size_t step, PrText name)
{
    size_t runs = 0;
    if (changes_near(series, step, STEADY_RUNS, name, &runs) > 1) {
        return false;
    }
    size_t others = changes_near(series, step, SURVEYED_RUNS, name, &runs) - 1;
    return others * RUNS_PER_CHANGE <= runs;
}

const PrCoincidence *coincidences_at(PrSource *source, const Series *series, size_t index)
{
    PrCoincidence *found =
        pr_arena_allocate(pr_arena(source), MOST_COINCIDENCES + 1, sizeof *found);
    size_t count = 0;
    Field field;
    PrText rest = pr_text_of(series->line[index]->run->fields);
    /* With one run before, every field that differs would seem to have been steady. */
    while (index > 1 && count < MOST_COINCIDENCES && fields_next(&rest, &field)) {
        PrText before = value_at(series, index - 1, field.name);
        if (before.size > 0 && !pr_text_equal(before, field.value) &&
            is_steady_but_for(series, index, field.name)) {
            found[count++] = (PrCoincidence){pr_keep(source, field.name), pr_keep(source, before),
                                             pr_keep(source, field.value)};
        }
    }
    return found;
}
