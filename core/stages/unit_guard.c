#include "stages/unit_guard.h"

#include "base/error.h"
#include "table/value.h"
#include "text/text.h"

#include <perfreport/kit.h>

UnitGuard unit_guard_for(const Aggregate *aggregate)
{
    const Schema *input = aggregate->input;
    size_t unit = schema_find(input, "unit");
    if (unit == PR_NOT_FOUND || input->columns[unit].type != PR_TEXT ||
        !aggregate_combines_values(aggregate) ||
        aggregate->call->arguments[0]->kind != SYNTAX_COLUMN) {
        return (UnitGuard){0};
    }
    size_t value = schema_find(input, aggregate->call->arguments[0]->name);
    const PrColumn *column = &input->columns[value];
    bool is_described = type_is_number(column->type) && column->unit == NULL &&
                        (value + 1 == unit || text_equal(column->name, "value"));
    return (UnitGuard){is_described ? aggregate : NULL, value, .unit_column = unit};
}

/* A column called `unit` may also hold departments. */
static bool are_unlike(const char *one, const char *other)
{
    return pr_unit(pr_text_of(one)) != pr_unit(pr_text_of(other));
}

bool unit_guard_check(UnitGuard *guard, const Groups *groups, const Batch *batch, PrError *error)
{
    if (guard->aggregate == NULL) {
        return true;
    }
    guard->units = mem_reserve(guard->units, &guard->capacity, groups->set.count, sizeof(char *));
    PrType type = guard->aggregate->input->columns[guard->value_column].type;
    for (size_t row = 0; row < batch->rows; row++) {
        const char *unit = batch->columns[guard->unit_column][row].text;
        const char **known = &guard->units[groups->numbers[row]];
        unit = unit != NULL ? unit : "no unit";
        if (*known == unit || pr_is_null(type, batch->columns[guard->value_column][row])) {
            continue;
        }
        if (*known != NULL && are_unlike(*known, unit)) {
            return error_set(error,
                             "%s() would mix values in %s with values in %s; add 'unit' to the "
                             "keys, or drop that column once the values share one unit",
                             guard->aggregate->call->name, *known, unit);
        }
        *known = unit;
    }
    return true;
}

void unit_guard_release(UnitGuard *guard)
{
    free(guard->units);
}
