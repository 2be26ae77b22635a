#include "stages/formulas.h"

#include "base/intern.h"
#include "stages/expr/function.h"

static bool extract_calls(Formulas *formulas, Syntax *syntax, PrArena *arena, PrError *error)
{
    if (syntax->kind != SYNTAX_CALL || function_exists(syntax->name)) {
        bool ok = true;
        for (size_t i = 0; ok && i < syntax->count; i++) {
            ok = extract_calls(formulas, syntax->arguments[i], arena, error);
        }
        return ok;
    }
    if (!aggregate_check(syntax, error)) {
        return false;
    }
    const char *name = intern_format("[%s]", intern(syntax->source));
    if (!terms_have(formulas->calls, name)) {
        Syntax *call = arena_allocate(arena, 1, sizeof *call);
        *call = *syntax;
        terms_add(&formulas->calls, arena, (Term){.name = name, .syntax = call});
    }
    *syntax = (Syntax){.kind = SYNTAX_COLUMN, .source = syntax->source, .name = name};
    return true;
}

bool formulas_split(Formulas *formulas, PrArena *arena, PrError *error)
{
    for (size_t i = 0; i < formulas->terms.count; i++) {
        Syntax *syntax = formulas->terms.items[i].syntax;
        if (!extract_calls(formulas, syntax, arena, error) || !expr_check(syntax, error)) {
            return false;
        }
    }
    return true;
}

static bool check_gathered(const Formulas *formulas, const Syntax *syntax, Terms keys,
                           Terms earlier, PrError *error)
{
    const char *name = syntax->name;
    if (syntax->kind == SYNTAX_COLUMN && !terms_have(formulas->calls, name) &&
        !terms_have(keys, name) && !terms_have(earlier, name)) {
        return error_set(error, "'%s' is no key, so it needs an aggregate such as mean(%s)", name,
                         intern(syntax->source));
    }
    for (size_t i = 0; i < syntax->count; i++) {
        if (!check_gathered(formulas, syntax->arguments[i], keys, earlier, error)) {
            return false;
        }
    }
    return true;
}

bool formulas_check_gathered(const Formulas *formulas, Terms keys, PrError *error)
{
    for (size_t i = 0; i < formulas->terms.count; i++) {
        const Term *term = &formulas->terms.items[i];
        if (terms_have(keys, term->name)) {
            return error_set(error, "'%s' is the name of a key already", term->name);
        }
        if (!check_gathered(formulas, term->syntax, keys, (Terms){formulas->terms.items, i},
                            error)) {
            return false;
        }
    }
    return true;
}

bool formulas_need_times(const Formulas *formulas)
{
    for (size_t i = 0; i < formulas->calls.count; i++) {
        if (aggregate_needs_times(formulas->calls.items[i].syntax)) {
            return true;
        }
    }
    return false;
}

/* `latency: median(latency)` is still what its label says. */
static void keep_labels(Formulas *formulas, const Schema *input)
{
    for (size_t i = 0; i < formulas->terms.count; i++) {
        PrColumn *column = &formulas->results.schema.columns[formulas_column(formulas, i)];
        size_t namesake = schema_find(input, column->name);
        if (namesake != PR_NOT_FOUND) {
            column->label = input->columns[namesake].label;
        }
    }
}

bool formulas_bind(Formulas *formulas, Scope *scope, const Schema *input, const Schema *leading,
                   PrError *error)
{
    Schema *schema = &formulas->results.schema;
    schema_add_all(schema, leading);
    formulas->aggregates = arena_allocate(&scope->arena, formulas->calls.count, sizeof(Aggregate));
    for (size_t i = 0; i < formulas->calls.count; i++) {
        Aggregate *aggregate = &formulas->aggregates[i];
        if (!aggregate_bind(aggregate, scope, formulas->calls.items[i].syntax, input, error)) {
            return false;
        }
        aggregate->column.name = formulas->calls.items[i].name;
        schema_add(schema, &aggregate->column);
        if (aggregate_combines_values(aggregate)) {
            scope_note_column(scope, aggregate->column.name, aggregate->argument);
        }
    }
    if (!derivation_add_terms(&formulas->results, scope, formulas->terms, error)) {
        return false;
    }
    keep_labels(formulas, input);
    return true;
}

size_t formulas_column(const Formulas *formulas, size_t term)
{
    return schema_find(&formulas->results.schema, formulas->terms.items[term].name);
}

void formulas_release(Formulas *formulas)
{
    for (size_t i = 0; formulas->aggregates != NULL && i < formulas->calls.count; i++) {
        aggregate_release(&formulas->aggregates[i]);
    }
    derivation_release(&formulas->results);
}
