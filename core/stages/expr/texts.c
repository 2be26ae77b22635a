/* Functions of text. Positions count characters, from 1. */
#include "base/buffer.h"
#include "base/intern.h"
#include "base/utf8.h"
#include "input/pattern.h"
#include "stages/expr/function.h"
#include "table/value.h"

#include <glib.h>

typedef enum Side { AT_START, ANYWHERE, AT_END } Side;

static PrValue interned(PrText text)
{
    return pr_text(intern(text));
}

static PrBuffer *empty_scratch(Expr *call)
{
    buffer_clear(&call->scope->scratch);
    return &call->scope->scratch;
}

/* The variant says whether to upper case. */
static PrValue change_case(Expr *call, const PrValue *arguments)
{
    PrBuffer *changed = empty_scratch(call);
    for (PrText rest = pr_text_of(arguments[0].text); rest.size > 0;) {
        uint32_t code = utf8_next(&rest);
        utf8_append(changed, call->variant ? g_unichar_toupper(code) : g_unichar_tolower(code));
    }
    return interned(buffer_text(changed));
}

static PrValue trimmed(Expr *call, const PrValue *arguments)
{
    (void)call;
    return interned(pr_text_trim(pr_text_of(arguments[0].text)));
}

static PrValue length(Expr *call, const PrValue *arguments)
{
    (void)call;
    return pr_int((int64_t)utf8_length(pr_text_of(arguments[0].text)));
}

/* The variant says whether the folder is wanted, or the name. */
static PrValue path_part(Expr *call, const PrValue *arguments)
{
    PrText path = pr_text_of(arguments[0].text);
    while (path.size > 1 && path.data[path.size - 1] == '/') {
        path.size--;
    }
    const char *slash = memrchr(path.data, '/', path.size);
    if (slash == NULL || path.size == 1) {
        return interned(call->variant && slash == NULL ? pr_text_of(".") : path);
    }
    size_t before = (size_t)(slash - path.data);
    PrText folder = {path.data, before > 0 ? before : 1};
    return interned(call->variant ? folder : pr_text_after(path, before + 1));
}

static PrValue holds(Expr *call, const PrValue *arguments)
{
    const char *text = arguments[0].text;
    const char *part = arguments[1].text;
    if (call->variant == ANYWHERE) {
        return pr_int(strstr(text, part) != NULL);
    }
    return pr_int(call->variant == AT_START ? pr_text_starts(pr_text_of(text), part)
                                            : pr_text_ends(pr_text_of(text), part));
}

/* An empty part occurs nowhere. */
static const char *find_part(const char *text, const char *part)
{
    return part[0] != '\0' ? strstr(text, part) : NULL;
}

static PrValue replaced(Expr *call, const PrValue *arguments)
{
    const char *rest = arguments[0].text;
    const char *old = arguments[1].text;
    PrBuffer *result = empty_scratch(call);
    for (const char *found = find_part(rest, old); found != NULL; found = find_part(rest, old)) {
        buffer_append(result, (PrText){rest, (size_t)(found - rest)});
        buffer_add(result, arguments[2].text);
        rest = found + strlen(old);
    }
    buffer_add(result, rest);
    return interned(buffer_text(result));
}

static PrText after_characters(PrText text, int64_t count)
{
    for (int64_t i = 0; i < count && text.size > 0; i++) {
        utf8_next(&text);
    }
    return text;
}

static PrValue substring(Expr *call, const PrValue *arguments)
{
    PrText text = pr_text_of(arguments[0].text);
    int64_t start = arguments[1].integer;
    text = after_characters(text, start >= 0 ? start - 1 : (int64_t)utf8_length(text) + start);
    if (call->count > 2) {
        text.size -= after_characters(text, arguments[2].integer).size;
    }
    return interned(text);
}

static int64_t count_fields(const char *text, const char *separator)
{
    int64_t count = 1;
    for (const char *found = find_part(text, separator); found != NULL; count++) {
        found = find_part(found + strlen(separator), separator);
    }
    return count;
}

static PrValue field(Expr *call, const PrValue *arguments)
{
    (void)call;
    const char *start = arguments[0].text;
    const char *separator = arguments[1].text;
    int64_t count = count_fields(start, separator);
    int64_t wanted =
        arguments[2].integer < 0 ? count + 1 + arguments[2].integer : arguments[2].integer;
    if (wanted < 1 || wanted > count) {
        return pr_null(PR_TEXT);
    }
    const char *end = find_part(start, separator);
    for (int64_t i = 1; i < wanted && end != NULL; i++) {
        start = end + strlen(separator);
        end = find_part(start, separator);
    }
    return interned(end != NULL ? (PrText){start, (size_t)(end - start)} : pr_text_of(start));
}

static void concatenate(Expr *call, const PrValue *const *arguments, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        PrBuffer *joined = empty_scratch(call);
        for (size_t i = 0; i < call->count; i++) {
            value_append_exact(joined, call->arguments[i]->column.type, arguments[i][row],
                               call->scope->zone);
        }
        call->values[row] = interned(buffer_text(joined));
    }
}

/* The variant is the result for a match. */
static PrValue matches(Expr *call, const PrValue *arguments)
{
    Scope *scope = call->scope;
    if (scope->has_failed) {
        return pr_null(PR_BOOL);
    }
    PrMatch match = matcher_find(call->state, pr_text_of(arguments[0].text), NULL, &scope->fault);
    scope->has_failed = match == PR_MATCH_FAILED;
    return pr_int((match == PR_MATCH_FOUND) == call->variant);
}

static bool bind_match(Expr *call, PrError *error)
{
    Search search = {0};
    bool ok = scope_add_search(call->scope, call->arguments[1]->constant.text, &search, error);
    call->state = search.matcher;
    return ok;
}

const Function TEXT_FUNCTIONS[] = {
    {"lower", 1, 1, "t", PR_TEXT, .scalar = change_case, .variant = false},
    {"upper", 1, 1, "t", PR_TEXT, .scalar = change_case, .variant = true},
    {"trim", 1, 1, "t", PR_TEXT, .scalar = trimmed},
    {"length", 1, 1, "t", PR_INT, .scalar = length},
    {"basename", 1, 1, "t", PR_TEXT, .scalar = path_part, .variant = false},
    {"dirname", 1, 1, "t", PR_TEXT, .scalar = path_part, .variant = true},
    {"contains", 2, 2, "tt", PR_BOOL, .scalar = holds, .variant = ANYWHERE},
    {"starts_with", 2, 2, "tt", PR_BOOL, .scalar = holds, .variant = AT_START},
    {"ends_with", 2, 2, "tt", PR_BOOL, .scalar = holds, .variant = AT_END},
    {"replace", 3, 3, "ttt", PR_TEXT, .scalar = replaced},
    {"substr", 2, 3, "tii", PR_TEXT, .scalar = substring},
    {"split", 3, 3, "tti", PR_TEXT, .scalar = field},
    {"concat", 1, FUNCTION_ANY_COUNT, NULL, PR_TEXT, .kernel = concatenate},
    {"~", 2, 2, "tt", PR_BOOL, .scalar = matches, .bind = bind_match, .variant = true},
    {"!~", 2, 2, "tt", PR_BOOL, .scalar = matches, .bind = bind_match, .variant = false},
    {0},
};
