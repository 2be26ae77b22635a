#include "input/pattern.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/utf8.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MESSAGE_SIZE = 160,
    /* Backtracking steps from one starting place: several for each byte of a very long line. */
    MATCH_LIMIT = 5000000,
    HEAP_LIMIT_KIB = 64 * 1024,
    STACK_START = 64 * 1024,
    STACK_LIMIT = 64 * 1024 * 1024,
    SHORTEST_LEAP = 1024
};

struct PrPattern {
    pcre2_code *code;
    char *expression;
    PrBuffer opening; /* every match starts with it; may be empty */
    size_t group_count;
    const char **group_names; /* by number; they point into `code` */
};

struct PrMatcher {
    const PrPattern *pattern;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack; /* NULL until PCRE2's own small one overflows */
    const char *subject;    /* NULL unless the last search found a match */
};

static void *allocated(void *pointer)
{
    if (pointer == NULL) {
        mem_exhausted();
    }
    return pointer;
}

static bool matches_characters(const char *expression, unsigned flags)
{
    PrText text = pr_text_of(expression);
    return (flags & PR_PATTERN_CHARACTERS) && utf8_length(text) < text.size && utf8_is_clean(text);
}

static uint32_t compile_options(const char *expression, unsigned flags)
{
    /* PCRE2's plain UTF mode would fail on the invalid bytes that logs hold. */
    uint32_t options = matches_characters(expression, flags) ? PCRE2_MATCH_INVALID_UTF | PCRE2_UTF
                                                             : PCRE2_NEVER_UTF;
    if (flags & PR_PATTERN_IGNORE_CASE) {
        options |= PCRE2_CASELESS;
    }
    if (flags & PR_PATTERN_LINES) {
        options |= PCRE2_MULTILINE;
    }
    if (flags & PR_PATTERN_WHOLE) {
        options |= PCRE2_ANCHORED | PCRE2_ENDANCHORED;
    }
    return options;
}

static uint32_t code_figure(const pcre2_code *code, uint32_t what)
{
    uint32_t figure = 0;
    pcre2_pattern_info(code, what, &figure);
    return figure;
}

static void list_groups(PrPattern *pattern)
{
    pattern->group_count = code_figure(pattern->code, PCRE2_INFO_CAPTURECOUNT);
    pattern->group_names = mem_allocate(pattern->group_count + 1, sizeof *pattern->group_names);

    /* An entry is the group's number in two bytes, high first, and then its name. */
    PCRE2_SPTR entry = NULL;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, &entry);
    for (uint32_t left = code_figure(pattern->code, PCRE2_INFO_NAMECOUNT); left > 0; left--) {
        pattern->group_names[entry[0] << 8 | entry[1]] = (const char *)entry + 2;
        entry += code_figure(pattern->code, PCRE2_INFO_NAMEENTRYSIZE);
    }
}

/* The bytes before the first that has a meaning, less one, which a quantifier may follow. */
static PrBuffer literal_opening(const char *expression, unsigned flags)
{
    static const char MEANINGFUL[] = "\\^$.[]()?*+{}";
    PrBuffer opening = {0};
    if ((flags & (PR_PATTERN_IGNORE_CASE | PR_PATTERN_WHOLE)) != 0 ||
        matches_characters(expression, flags) || strchr(expression, '|') != NULL) {
        return opening;
    }
    for (const char *at = expression; *at != '\0'; at++) {
        if (at[0] == '\\' && at[1] != '\0' && strchr(MEANINGFUL, at[1]) != NULL) {
            at++;
        } else if (strchr(MEANINGFUL, *at) != NULL) {
            break;
        }
        buffer_add_char(&opening, *at);
    }
    opening.size -= opening.size > 0;
    return opening;
}

PrPattern *pattern_compile(const char *expression, unsigned flags, PrError *error)
{
    int fault = 0;
    PCRE2_SIZE position = 0;
    pcre2_compile_context *context = allocated(pcre2_compile_context_create(NULL));
    pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED,
                      compile_options(expression, flags), &fault, &position, context);
    pcre2_compile_context_free(context);
    if (code == NULL) {
        PCRE2_UCHAR cause[MESSAGE_SIZE];
        pcre2_get_error_message(fault, cause, sizeof cause);
        error_set(error, "%s at character %zu of the pattern '%s'", (const char *)cause,
                  (size_t)position, expression);
        return NULL;
    }
    /* Where executable memory is forbidden this fails, and the interpreter runs instead. */
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);

    PrPattern *pattern = mem_allocate(1, sizeof *pattern);
    pattern->code = code;
    pattern->expression = mem_copy(pr_text_of(expression));
    pattern->opening = literal_opening(expression, flags);
    list_groups(pattern);
    return pattern;
}

void pattern_destroy(PrPattern *pattern)
{
    if (pattern == NULL) {
        return;
    }
    pcre2_code_free(pattern->code);
    free(pattern->expression);
    buffer_release(&pattern->opening);
    free(pattern->group_names);
    free(pattern);
}

size_t pattern_group_count(const PrPattern *pattern)
{
    return pattern->group_count;
}

const char *pattern_group_name(const PrPattern *pattern, size_t group)
{
    return group <= pattern->group_count ? pattern->group_names[group] : NULL;
}

size_t pattern_group_number(const PrPattern *pattern, const char *name)
{
    int number = pcre2_substring_number_from_name(pattern->code, (PCRE2_SPTR)name);
    return number > 0 ? (size_t)number : PR_NOT_FOUND;
}

PrMatcher *matcher_create(const PrPattern *pattern)
{
    PrMatcher *matcher = mem_allocate(1, sizeof *matcher);
    matcher->pattern = pattern;
    matcher->match = allocated(pcre2_match_data_create_from_pattern(pattern->code, NULL));
    matcher->context = allocated(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(matcher->context, MATCH_LIMIT);
    pcre2_set_heap_limit(matcher->context, HEAP_LIMIT_KIB);
    return matcher;
}

void matcher_destroy(PrMatcher *matcher)
{
    if (matcher == NULL) {
        return;
    }
    pcre2_match_data_free(matcher->match);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    free(matcher);
}

static int search(PrMatcher *matcher, PrText subject, size_t offset)
{
    int outcome = pcre2_match(matcher->pattern->code, (PCRE2_SPTR)subject.data, subject.size,
                              offset, 0, matcher->match, matcher->context);
    if (outcome == PCRE2_ERROR_JIT_STACKLIMIT && matcher->stack == NULL) {
        matcher->stack = allocated(pcre2_jit_stack_create(STACK_START, STACK_LIMIT, NULL));
        pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
        return search(matcher, subject, offset);
    }
    return outcome;
}

/* Moves `from` past text where no match can start. Logs repeat themselves, so long stretches lack
 * some byte of the opening, and memchr crosses those faster than PCRE2 does. */
static size_t leap(const PrBuffer *opening, PrText subject, size_t from)
{
    for (size_t i = 0; i < opening->size && subject.size - from > opening->size + SHORTEST_LEAP;) {
        const char *start = subject.data + from + i;
        size_t places = subject.size - from - opening->size;
        const char *found = memchr(start, opening->data[i], places);
        size_t length = found != NULL ? (size_t)(found - start) : places;
        from += length;
        i += length < SHORTEST_LEAP;
    }
    return from;
}

PrMatch matcher_find(PrMatcher *matcher, PrText subject, size_t *offset, PrError *error)
{
    size_t from = offset != NULL ? *offset : 0;
    matcher->subject = NULL;
    if (from > subject.size) {
        return PR_MATCH_NONE;
    }
    if (subject.data == NULL) {
        subject.data = "";
    }
    int outcome = search(matcher, subject, leap(&matcher->pattern->opening, subject, from));
    if (outcome == PCRE2_ERROR_NOMATCH) {
        return PR_MATCH_NONE;
    }
    if (outcome < 0) {
        PCRE2_UCHAR cause[MESSAGE_SIZE];
        pcre2_get_error_message(outcome, cause, sizeof cause);
        error_set(error,
                  "the pattern '%s' takes too much work (%s); avoid repeats inside repeats, or "
                  "make them possessive, as in (...)*+",
                  matcher->pattern->expression, (const char *)cause);
        return PR_MATCH_FAILED;
    }
    matcher->subject = subject.data;
    if (offset != NULL) {
        const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(matcher->match);
        *offset = bounds[1] > bounds[0] ? bounds[1] : bounds[1] + 1;
    }
    return PR_MATCH_FOUND;
}

PrText matcher_group(const PrMatcher *matcher, size_t group)
{
    if (matcher->subject == NULL || group > matcher->pattern->group_count) {
        return (PrText){0};
    }
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(matcher->match) + 2 * group;
    if (bounds[0] == PCRE2_UNSET) {
        return (PrText){0};
    }
    return (PrText){matcher->subject + bounds[0], bounds[1] - bounds[0]};
}

const PrPatternApi pattern_api = {
    .compile = pattern_compile,
    .destroy = pattern_destroy,
    .group_count = pattern_group_count,
    .group_name = pattern_group_name,
    .group_number = pattern_group_number,
    .matcher_create = matcher_create,
    .matcher_destroy = matcher_destroy,
    .find = matcher_find,
    .group = matcher_group,
};
