#include "stages/unit_guard.h"

#include "base/error.h"
#include "base/intern.h"
#include "table/unit.h"
#include "table/value.h"
#include "text/text.h"

#include <perfreport/kit.h>

/* Also in camel case. */
static bool has_word(const char *name, const char *words)
{
    for (PrText rest = pr_text_of(name); rest.size > 0;) {
        if (pr_word_is_among(pr_cut_last_word(&rest), words)) {
            return true;
        }
    }
    return pr_name_has_word(name, words);
}

/* A bill also has amounts in other currencies: "original_currency" is not that of "cost", nor
 * "BillingCurrency" that of "CostInUsd". */
static bool is_currency_of(const char *heading, const char *amount)
{
    const char *slash = strrchr(heading, '/');
    PrText whose = pr_text_of(slash != NULL ? slash + 1 : heading);
    PrText word = pr_cut_last_word(&whose);
    if (!text_is_word(text_is_word(word, "code") ? pr_cut_last_word(&whose) : word, "currency")) {
        return false;
    }
    if (whose.size > 0 && !pr_word_is_among(whose, "billing billed invoice")) {
        return pr_text_equal_any_case(whose, pr_text_of(amount));
    }
    return has_word(amount, "amount value total cost price spend charge fee") &&
           !has_word(amount, "usd eur gbp pricing converted");
}

/* Whether the text column `unit` gives the unit of each row's `value`. */
static bool describes(const Schema *input, size_t unit, size_t value)
{
    const char *name = input->columns[value].name;
    PrText heading = pr_text_of(input->columns[unit].name);
    if (pr_word_is_among(heading, "unit units")) {
        return value + 1 == unit || text_is_word(pr_text_of(name), "value");
    }
    return is_currency_of(heading.data, name) ||
           text_is_word(heading, intern_format("%s_unit", name));
}

UnitGuard unit_guard_for(const Aggregate *aggregate)
{
    const Schema *input = aggregate->input;
    if (!aggregate_combines_values(aggregate) ||
        aggregate->call->arguments[0]->kind != SYNTAX_COLUMN) {
        return (UnitGuard){0};
    }
    size_t value = schema_find(input, aggregate->call->arguments[0]->name);
    if (!type_is_number(input->columns[value].type) || input->columns[value].unit != NULL) {
        return (UnitGuard){0};
    }
    for (size_t unit = 0; unit < input->count; unit++) {
        if (input->columns[unit].type == PR_TEXT && describes(input, unit, value)) {
            return (UnitGuard){aggregate, value, .unit_column = unit};
        }
    }
    return (UnitGuard){0};
}

/* A column called `unit` may also hold departments, so unknown words count as alike there. */
static bool are_unlike(const char *heading, const char *one, const char *other)
{
    if (pr_unit(pr_text_of(one)) != NULL || pr_unit(pr_text_of(other)) != NULL) {
        return unit_factor(one, other) != 1;
    }
    bool are_rates = strchr(one, '/') != NULL && strchr(other, '/') != NULL;
    return (are_rates || !text_is_word(pr_text_of(heading), "unit")) && strcasecmp(one, other) != 0;
}

bool unit_guard_check(UnitGuard *guard, const Groups *groups, const Batch *batch, PrError *error)
{
    if (guard->aggregate == NULL) {
        return true;
    }
    guard->units = mem_reserve(guard->units, &guard->capacity, groups->set.count, sizeof(char *));
    PrType type = guard->aggregate->input->columns[guard->value_column].type;
    const char *heading = guard->aggregate->input->columns[guard->unit_column].name;
    for (size_t row = 0; row < batch->rows; row++) {
        const char *unit = batch->columns[guard->unit_column][row].text;
        const char **known = &guard->units[groups->numbers[row]];
        unit = unit != NULL ? unit : "no unit";
        if (*known == unit || pr_is_null(type, batch->columns[guard->value_column][row])) {
            continue;
        }
        if (*known != NULL && are_unlike(heading, *known, unit)) {
            return error_set(error,
                             "%s() would mix values in %s with values in %s; add '%s' to the "
                             "keys, or drop that column once the values share one unit",
                             guard->aggregate->call->name, *known, unit, heading);
        }
        *known = unit;
    }
    return true;
}

void unit_guard_release(UnitGuard *guard)
{
    free(guard->units);
}
