/* A precedence-climbing parser. */
#include "stages/expr/syntax.h"

#include "base/error.h"
#include "base/intern.h"
#include "number/scan.h"
#include "table/unit.h"
#include "time/scan.h"

enum { MAX_NESTING = 200, MAX_TERMS = 10000 };

typedef enum Binding { BIND_OR, BIND_AND, BIND_COMPARE, BIND_SUM, BIND_PRODUCT, BIND_SIGN } Binding;

typedef struct Operator {
    const char *written;
    const char *function;
    Binding binding;
} Operator;

static const Operator OPERATORS[] = {
    {"or", "or", BIND_OR},      {"||", "or", BIND_OR},       {"and", "and", BIND_AND},
    {"&&", "and", BIND_AND},    {"==", "==", BIND_COMPARE},  {"=", "==", BIND_COMPARE},
    {"!=", "!=", BIND_COMPARE}, {"<>", "!=", BIND_COMPARE},  {"<", "<", BIND_COMPARE},
    {"<=", "<=", BIND_COMPARE}, {">", ">", BIND_COMPARE},    {">=", ">=", BIND_COMPARE},
    {"~", "~", BIND_COMPARE},   {"=~", "~", BIND_COMPARE},   {"!~", "!~", BIND_COMPARE},
    {"in", "in", BIND_COMPARE}, {"not", "in", BIND_COMPARE}, {"is", "is null", BIND_COMPARE},
    {"+", "+", BIND_SUM},       {"-", "-", BIND_SUM},        {"*", "*", BIND_PRODUCT},
    {"/", "/", BIND_PRODUCT},   {"%", "%", BIND_PRODUCT},
};

static Syntax *parse_from(Reader *reader, Binding loosest);

static Syntax *create(PrArena *arena, SyntaxKind kind, const char *name)
{
    Syntax *syntax = arena_allocate(arena, 1, sizeof *syntax);
    syntax->kind = kind;
    syntax->name = intern_string(name);
    syntax->source = pr_text_of(syntax->name);
    return syntax;
}

static void add_argument(PrArena *arena, Syntax *call, Syntax *argument)
{
    call->arguments = arena_append(arena, call->arguments, call->count, sizeof(Syntax *));
    call->arguments[call->count++] = argument;
    if (argument->height >= call->height) {
        call->height = argument->height + 1;
    }
}

Syntax *syntax_column(PrArena *arena, const char *name)
{
    return create(arena, SYNTAX_COLUMN, name);
}

Syntax *syntax_call(PrArena *arena, const char *name, Syntax *argument)
{
    Syntax *call = create(arena, SYNTAX_CALL, name);
    add_argument(arena, call, argument);
    call->source = pr_text_of(intern_format("%s(%s)", name, intern(argument->source)));
    return call;
}

static Syntax *too_deep(Reader *reader)
{
    error_set(reader->error,
              "this expression is nested beyond the limit of %d levels; derive a part of it first",
              MAX_NESTING);
    return NULL;
}

/* Notes that `syntax`, which may be NULL, was written from `start` up to here. */
static Syntax *complete(Reader *reader, Syntax *syntax, const char *start)
{
    if (syntax == NULL) {
        return NULL;
    }
    syntax->source = (PrText){start, (size_t)(reader->consumed - start)};
    return syntax->height <= MAX_NESTING ? syntax : too_deep(reader);
}

static bool parse_argument(Reader *reader, Syntax *call, Binding loosest)
{
    Syntax *argument = parse_from(reader, loosest);
    if (argument != NULL) {
        add_argument(reader->arena, call, argument);
    }
    return argument != NULL;
}

/* After the opening bracket. */
static bool parse_arguments(Reader *reader, Syntax *call)
{
    do {
        if (!parse_argument(reader, call, BIND_OR)) {
            return false;
        }
    } while (reader_accept(reader, ","));
    return reader_expect(reader, ")");
}

/* The longest start of `text` that is a number is the figure, and the rest its unit. */
static bool scan_quantity(PrText text, Syntax *constant)
{
    enum { LONGEST_UNIT = 8 };
    for (size_t unit_size = 1; unit_size < text.size && unit_size <= LONGEST_UNIT; unit_size++) {
        PrText figure = {text.data, text.size - unit_size};
        if (scan_number(figure, &constant->value.real)) {
            constant->unit = intern(pr_text_after(text, figure.size));
            return unit_meaning(constant->unit).family != UNIT_PLAIN;
        }
    }
    return false;
}

static Syntax *parse_number(Reader *reader)
{
    PrText text = reader->token.text;
    Syntax *constant = create(reader->arena, SYNTAX_CONSTANT, NULL);
    reader_advance(reader);
    constant->type = scan_integer(text, &constant->value.integer) ? PR_INT : PR_REAL;
    if (constant->type == PR_INT || scan_number(text, &constant->value.real) ||
        scan_quantity(text, constant)) {
        return constant;
    }
    if (scan_duration(text, &constant->value.real)) {
        constant->unit = intern_string("s");
        return constant;
    }
    error_set(reader->error,
              "'%s' is not a number with a known unit, such as 5min or 2GiB; "
              "a column of that name needs backticks",
              intern(text));
    return NULL;
}

static Syntax *take_constant(Reader *reader, PrType type, PrValue value)
{
    Syntax *constant = create(reader->arena, SYNTAX_CONSTANT, NULL);
    constant->type = type;
    constant->value = value;
    reader_advance(reader);
    return constant;
}

static Syntax *parse_name(Reader *reader)
{
    bool is_word = reader->token.kind == TOKEN_WORD;
    const char *name = reader_content(reader);
    reader_advance(reader);
    if (!is_word || !reader_accept(reader, "(")) {
        return syntax_column(reader->arena, name);
    }
    Syntax *call = create(reader->arena, SYNTAX_CALL, name);
    if (strcmp(name, "count") == 0 && reader_accept(reader, "*")) {
        return reader_expect(reader, ")") ? call : NULL;
    }
    return reader_accept(reader, ")") || parse_arguments(reader, call) ? call : NULL;
}

static Syntax *parse_prefixed(Reader *reader, const char *function, Binding loosest)
{
    Syntax *call = create(reader->arena, SYNTAX_CALL, function);
    return parse_argument(reader, call, loosest) ? call : NULL;
}

static Syntax *parse_operand(Reader *reader)
{
    if (reader_accept(reader, "(")) {
        Syntax *inner = parse_from(reader, BIND_OR);
        return inner != NULL && reader_expect(reader, ")") ? inner : NULL;
    }
    if (reader_accept(reader, "not") || reader_accept(reader, "!")) {
        return parse_prefixed(reader, "not", BIND_COMPARE);
    }
    if (reader_accept(reader, "-")) {
        return parse_prefixed(reader, "negative", BIND_SIGN);
    }
    if (reader_accept(reader, "null")) {
        return create(reader->arena, SYNTAX_NULL, NULL);
    }
    if (reader_sees(reader, "true") || reader_sees(reader, "false")) {
        return take_constant(reader, PR_BOOL, pr_int(reader_sees(reader, "true")));
    }
    switch (reader->token.kind) {
    case TOKEN_NUMBER:
        return parse_number(reader);
    case TOKEN_TEXT:
        return take_constant(reader, PR_TEXT, pr_text(reader_content(reader)));
    case TOKEN_WORD:
    case TOKEN_QUOTED_NAME:
        return parse_name(reader);
    default:
        reader_expected(reader, "a column, a value or a function");
        return NULL;
    }
}

/* Reads an operator and what follows it. */
static Syntax *parse_operation(Reader *reader, const Operator *operation, Syntax *left)
{
    Syntax *call = create(reader->arena, SYNTAX_CALL, operation->function);
    add_argument(reader->arena, call, left);
    bool is_negated = false;
    bool ok = false;
    if (reader_accept(reader, "is")) {
        is_negated = reader_accept(reader, "not");
        ok = reader_expect(reader, "null");
    } else if (reader_sees(reader, "in") || reader_sees(reader, "not")) {
        is_negated = reader_accept(reader, "not");
        ok = reader_expect(reader, "in") && reader_expect(reader, "(") &&
             parse_arguments(reader, call);
    } else {
        reader_advance(reader);
        ok = parse_argument(reader, call, operation->binding + 1);
    }
    call = ok ? complete(reader, call, left->source.data) : NULL;
    if (call != NULL && is_negated) {
        return complete(reader, syntax_call(reader->arena, "not", call), left->source.data);
    }
    return call;
}

static const Operator *next_operator(const Reader *reader, Binding loosest)
{
    for (size_t i = 0; i < PR_COUNT(OPERATORS); i++) {
        if (OPERATORS[i].binding >= loosest && reader_sees(reader, OPERATORS[i].written)) {
            return &OPERATORS[i];
        }
    }
    return NULL;
}

static Syntax *parse_from(Reader *reader, Binding loosest)
{
    if (++reader->terms > MAX_TERMS) {
        error_set(reader->error, "a line is limited to %d terms", MAX_TERMS);
        return NULL;
    }
    if (++reader->depth > MAX_NESTING) {
        return too_deep(reader);
    }
    const char *start = reader->token.text.data;
    Syntax *left = complete(reader, parse_operand(reader), start);
    bool has_compared = false;
    const Operator *operation = NULL;
    while (left != NULL && (operation = next_operator(reader, loosest)) != NULL) {
        if (has_compared && operation->binding == BIND_COMPARE) {
            error_set(reader->error, "comparisons cannot be chained; join them with 'and'");
            return NULL;
        }
        has_compared = operation->binding == BIND_COMPARE;
        left = parse_operation(reader, operation, left);
    }
    reader->depth--;
    return left;
}

Syntax *syntax_parse(Reader *reader)
{
    return parse_from(reader, BIND_OR);
}

bool syntax_mentions(const Syntax *syntax, const char *column)
{
    for (size_t i = 0; i < syntax->count; i++) {
        if (syntax_mentions(syntax->arguments[i], column)) {
            return true;
        }
    }
    return syntax->kind == SYNTAX_COLUMN && syntax->name == column;
}
