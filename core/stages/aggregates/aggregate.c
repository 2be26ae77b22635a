#include "stages/aggregates/aggregate.h"

#include "stages/expr/function.h"
#include "text/suggest.h"

#include <perfreport/kit.h>

static const AggregateType *const FAMILIES[] = {SUM_AGGREGATES, PICK_AGGREGATES, SAMPLE_AGGREGATES,
                                                AREA_AGGREGATES};

/* Also offers every name to `suggestion`, if there is one. */
static const AggregateType *find(const char *name, Suggestion *suggestion)
{
    bool is_percentile = name[0] == 'p' && name[1] >= '0' && name[1] <= '9';
    for (size_t i = 0; i < PR_COUNT(FAMILIES); i++) {
        for (const AggregateType *type = FAMILIES[i]; type->name != NULL; type++) {
            if (strcmp(type->name, is_percentile ? "p95" : name) == 0) {
                return type;
            }
            if (suggestion != NULL) {
                suggest_offer(suggestion, type->name);
            }
        }
    }
    return NULL;
}

bool aggregate_is_call(const Syntax *syntax)
{
    return syntax->kind == SYNTAX_CALL && find(syntax->name, NULL) != NULL;
}

bool aggregate_needs_times(const Syntax *call)
{
    return find(call->name, NULL)->accumulator == AREA_AGGREGATES[0].accumulator;
}

bool aggregate_check(const Syntax *call, PrError *error)
{
    Suggestion suggestion = {.typed = call->name};
    const AggregateType *type = find(call->name, &suggestion);
    if (type == NULL) {
        const char *hint = suggest_hint(&suggestion);
        return error_set(error, "unknown function '%s'%s", call->name,
                         hint[0] != '\0' ? hint : "; aggregates include count, sum, mean and p95");
    }
    bool ok = function_check_count(call, type->least, type->most, error);
    for (size_t i = 0; ok && i < call->count; i++) {
        ok = term_check_plain(call->arguments[i], error);
    }
    return ok;
}

static Expr *bind_argument(const Aggregate *aggregate, PrError *error)
{
    if (aggregate->call->count == 0) {
        return expr_constant(aggregate->scope, PR_BOOL, pr_int(true));
    }
    const Syntax *argument = aggregate->call->arguments[0];
    if (argument->kind == SYNTAX_CONSTANT && argument->type == PR_TEXT) {
        error_set(error, "quotes make text; for a column, write `%s`", argument->value.text);
        return NULL;
    }
    return expr_bind(aggregate->scope, argument, aggregate->input, error);
}

bool aggregate_bind(Aggregate *aggregate, Scope *scope, const Syntax *call, const Schema *input,
                    PrError *error)
{
    aggregate->type = find(call->name, NULL);
    aggregate->accumulator = aggregate->type->accumulator;
    aggregate->call = call;
    aggregate->scope = scope;
    aggregate->input = input;
    aggregate->argument = bind_argument(aggregate, error);
    if (aggregate->argument == NULL) {
        return false;
    }
    aggregate->column = expr_column(aggregate->argument, NULL);
    aggregate->column.label = NULL;
    aggregate->column.role = PR_ROLE_VALUE;
    return aggregate->type->bind == NULL || aggregate->type->bind(aggregate, error);
}

bool aggregate_combines_values(const Aggregate *aggregate)
{
    return !pr_word_is_among(pr_text_of(aggregate->type->name),
                             "count distinct first last at_min at_max list");
}

const Clock *aggregate_clock(const Aggregate *aggregate)
{
    return clock_is_interleaved(&aggregate->clock) ? &aggregate->device_clock : &aggregate->clock;
}

void aggregate_load(Aggregate *aggregate, const Batch *batch)
{
    aggregate->first_row += (int64_t)aggregate->rows;
    aggregate->rows = batch->rows;
    aggregate->batch = batch;
    aggregate->values = expr_evaluate(aggregate->argument, batch);
    aggregate->second_values =
        aggregate->second != NULL ? expr_evaluate(aggregate->second, batch) : aggregate->values;
}

void aggregate_release(Aggregate *aggregate)
{
    keyset_release(&aggregate->seen);
    clock_release(&aggregate->clock);
    free(aggregate->points);
}
