#include "prometheus/promql.h"

#include "prometheus/exposition.h"

#include <stdlib.h>

enum { DEEPEST_CALL = 64 };

static const char BLANKS[] = " \t\r\n";
/* These ask about the series, and not about its values. */
static const char BLIND_FUNCTIONS[] = "timestamp absent absent_over_time present_over_time";

/* An opening parenthesis, and the function before it. */
typedef struct Call {
    PrText function;
    size_t start;       /* in the rewritten text */
    const char *window; /* a range selector among its arguments that may hold markers */
    double marker;
} Call;

typedef struct Rewriter {
    PrBuffer text;
    PrBuffer search;
    bool has_subquery;
    Call calls[DEEPEST_CALL]; /* the first stands for the top level */
    size_t depth;
} Rewriter;

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, BLANKS);
}

static const char *skip_name(const char *at)
{
    return at + exposition_name_size((PrText){at, strcspn(at, " ({[")});
}

/* Past one character, or a whole string or comment. */
static const char *skip_token(const char *at)
{
    if (*at == '#') {
        return at + strcspn(at, "\n");
    }
    if (*at != '"' && *at != '\'' && *at != '`') {
        return at + 1;
    }
    char quote = *at++;
    while (*at != '\0' && *at != quote) {
        at += *at == '\\' && quote != '`' && at[1] != '\0' ? 2 : 1;
    }
    return at + (*at != '\0');
}

/* Past the brackets that follow, if they are of this kind and are closed. */
static const char *skip_brackets(const char *at, const char pair[2])
{
    const char *end = skip_blanks(at);
    if (*end != pair[0]) {
        return at;
    }
    while (*end != '\0' && *end != pair[1]) {
        end = skip_token(end);
    }
    return *end != '\0' ? end + 1 : at;
}

static const char *skip_offset(const char *at)
{
    const char *word = skip_blanks(at);
    if (!pr_word_is_among((PrText){word, (size_t)(skip_name(word) - word)}, "offset")) {
        return at;
    }
    const char *duration = skip_blanks(skip_name(word));
    duration += *duration == '-';
    return duration + strspn(duration, "0123456789.smhdwy");
}

bool promql_is_selector(const char *query)
{
    return *query != '\0' && *skip_brackets(skip_name(query), "{}") == '\0';
}

const char *promql_narrowed(const char *selector, const char *metric)
{
    bool is_plain = *skip_name(metric) == '\0';
    return *selector == '{' && is_plain
               ? pr_intern_format("{__name__=\"%s\",%s", metric, selector + 1)
               : selector;
}

static void search_for(Rewriter *rewriter, const char *markers)
{
    pr_append_format(&rewriter->search, "%scount(%s)", rewriter->search.size > 0 ? " or " : "",
                     markers);
}

/* A range cannot be filtered, so the function's results are, where its range held a marker. */
static void close_call(Rewriter *rewriter)
{
    const Call *call = &rewriter->calls[rewriter->depth--];
    pr_append_string(&rewriter->text, ")");
    if (call->window != NULL) {
        char *written = pr_copy(pr_text_after(pr_buffer_text(&rewriter->text), call->start));
        rewriter->text.size = call->start;
        pr_append_format(&rewriter->text, "(%s unless max_over_time(%s) >= %.0f)", written,
                         call->window, call->marker);
        free(written);
    }
}

/* Returns where the selector ends. */
static const char *copy_selector(Rewriter *rewriter, PrText name)
{
    Call *call = &rewriter->calls[rewriter->depth];
    const char *matchers_end = skip_brackets(name.data + name.size, "{}");
    const char *range_end = skip_brackets(matchers_end, "[]");
    if (memchr(matchers_end, ':', (size_t)(range_end - matchers_end)) != NULL) {
        range_end = matchers_end; /* a subquery, which takes any expression */
    }
    const char *end = skip_offset(range_end);
    const char *selector = pr_intern((PrText){name.data, (size_t)(end - name.data)});
    double marker = metric_least_marker(pr_intern(name));
    if (isnan(marker) || *skip_blanks(end) == '@' ||
        pr_word_is_among(call->function, BLIND_FUNCTIONS)) {
        pr_append_string(&rewriter->text, selector);
    } else if (range_end > matchers_end) {
        call->window = selector;
        call->marker = marker;
        search_for(rewriter, pr_intern_format("max_over_time(%s) >= %.0f", selector, marker));
        pr_append_string(&rewriter->text, selector);
    } else {
        const char *readings =
            pr_intern_format("(%s < %.0f%s)", selector, marker,
                             metric_is_no_reading(pr_intern(name), 0) ? " != 0" : "");
        pr_append_string(&rewriter->text, readings);
        search_for(rewriter, pr_intern_format("%s unless %s", selector, readings));
    }
    return end;
}

MarkerQueries promql_marker_queries(const char *expression)
{
    Rewriter rewriter = {0};
    for (const char *at = expression; *at != '\0';) {
        PrText name = {at, (size_t)(skip_name(at) - at)};
        const char *next = skip_blanks(at + name.size);
        if (*next == '(' && rewriter.depth + 1 < DEEPEST_CALL) {
            rewriter.calls[++rewriter.depth] = (Call){name, .start = rewriter.text.size};
            pr_append(&rewriter.text, (PrText){at, (size_t)(next + 1 - at)});
            at = next + 1;
        } else if (pr_word_is_among(name, "group_left group_right")) {
            /* A parenthesis after it would be taken for its list of labels. */
            pr_append_format(&rewriter.text, "%.*s()", (int)name.size, name.data);
            at += name.size;
        } else if (name.size > 0) {
            at = copy_selector(&rewriter, name);
        } else if (*at == ')' && rewriter.depth > 0) {
            close_call(&rewriter);
            at++;
        } else {
            rewriter.has_subquery |= *at == '[' && at[strcspn(at, ":]")] == ':';
            next = skip_token(at);
            pr_append(&rewriter.text, (PrText){at, (size_t)(next - at)});
            at = next;
        }
    }
    if (rewriter.has_subquery && rewriter.search.size > 0) {
        search_for(&rewriter, "vector(1)"); /* it reads at other times than the search does */
    }
    const char *search = pr_buffer_intern(&rewriter.search);
    return (MarkerQueries){*search != '\0' ? search : NULL, pr_buffer_intern(&rewriter.text)};
}
