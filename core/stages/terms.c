#include "stages/terms.h"

#include "base/error.h"
#include "base/intern.h"
#include "stages/aggregates/aggregate.h"
#include "stages/expr/unit_hints.h"

static bool forbid_aggregates(const Syntax *syntax, PrError *error)
{
    if (aggregate_is_call(syntax)) {
        return error_set(error, "%s() gathers rows, so it needs an 'aggregate' line of its own",
                         syntax->name);
    }
    for (size_t i = 0; i < syntax->count; i++) {
        if (!forbid_aggregates(syntax->arguments[i], error)) {
            return false;
        }
    }
    return true;
}

bool term_check_plain(const Syntax *syntax, PrError *error)
{
    return forbid_aggregates(syntax, error) && expr_check(syntax, error);
}

Syntax *term_parse_expression(Reader *reader)
{
    Syntax *syntax = syntax_parse(reader);
    return syntax != NULL && term_check_plain(syntax, reader->error) ? syntax : NULL;
}

static const char *made_up_name(const Syntax *syntax)
{
    bool is_function = syntax->kind == SYNTAX_CALL && pr_text_starts(syntax->source, syntax->name);
    if (syntax->kind == SYNTAX_COLUMN || (is_function && syntax->count == 0)) {
        return syntax->name;
    }
    if (is_function && syntax->count == 1 && syntax->arguments[0]->kind == SYNTAX_COLUMN) {
        return intern_format("%s_%s", syntax->name, syntax->arguments[0]->name);
    }
    return intern(syntax->source);
}

bool term_parse(Reader *reader, Term *term)
{
    const char *label = reader_label(reader);
    Syntax *syntax = syntax_parse(reader);
    if (syntax == NULL) {
        return false;
    }
    *term = (Term){label != NULL ? label : made_up_name(syntax), label != NULL, syntax};
    if (label == NULL && syntax->kind == SYNTAX_CONSTANT && syntax->type == PR_TEXT) {
        return error_set(reader->error, "quotes make text; for a column, write `%s`",
                         syntax->value.text);
    }
    return term->name[0] != '\0' || error_set(reader->error, "a column's name cannot be empty");
}

bool term_parse_plain(Reader *reader, Term *term)
{
    return term_parse(reader, term) && term_check_plain(term->syntax, reader->error);
}

static bool parse_list(Reader *reader, Terms *terms, bool (*parse)(Reader *, Term *))
{
    do {
        Term term;
        if (!parse(reader, &term)) {
            return false;
        }
        if (terms_have(*terms, term.name)) {
            return error_set(reader->error, "'%s' is named twice", term.name);
        }
        terms_add(terms, reader->arena, term);
    } while (reader_accept(reader, ","));
    return true;
}

bool terms_parse(Reader *reader, Terms *terms)
{
    return parse_list(reader, terms, term_parse);
}

bool terms_parse_plain(Reader *reader, Terms *terms)
{
    return parse_list(reader, terms, term_parse_plain);
}

void terms_add(Terms *terms, PrArena *arena, Term term)
{
    terms->items = arena_append(arena, terms->items, terms->count, sizeof term);
    terms->items[terms->count++] = term;
}

void terms_add_column(Terms *terms, PrArena *arena, const char *name)
{
    terms_add(terms, arena, (Term){.name = name, .syntax = syntax_column(arena, name)});
}

bool terms_have(Terms terms, const char *name)
{
    for (size_t i = 0; i < terms.count; i++) {
        if (terms.items[i].name == name) {
            return true;
        }
    }
    return false;
}

PrColumn term_column(const Expr *expr, const char *name)
{
    PrColumn column = expr_column(expr, name);
    column.unit = hint_result_unit(name, expr->source, column.unit);
    column.label = expr->column.name == name ? column.label : NULL;
    return column;
}
