#include "config/command_words.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/path.h"
#include "text/take.h"
#include "time/calendar.h"

typedef struct Splitting {
    PrText rest;
    const Variables *variables;
    const PrPeriod *period;
    const PrZone *zone;
    CommandWords *result;
    PrBuffer word;
    char quote; /* that is open, or '\0' */
} Splitting;

static void add_to_list(const char ***list, size_t *count, const char *item)
{
    *list = mem_resize(*list, *count + 2, sizeof item);
    (*list)[(*count)++] = item;
    (*list)[*count] = NULL;
}

static bool take_variable(Splitting *splitting, PrError *error)
{
    size_t start = splitting->word.size;
    if (!variables_take(splitting->variables, &splitting->rest, &splitting->word, error)) {
        return false;
    }
    add_to_list(&splitting->result->values, &splitting->result->value_count,
                intern_path(pr_text_after(buffer_text(&splitting->word), start)));
    return true;
}

/* Takes the placeholder at the start, or else just its brace. */
static bool take_placeholder(Splitting *splitting, PrError *error)
{
    const PrPeriod *period = splitting->period;
    const struct {
        const char *name;
        PrTime time;
        bool is_known;
    } times[] = {{"start", period->start, period->is_set},
                 {"end", period->end, period->is_set},
                 {"previous_start", period->previous_start, period->is_set},
                 {"now", period->now, true}};
    take_char(&splitting->rest, '{');
    for (size_t i = 0; i < PR_COUNT(times); i++) {
        PrText rest = splitting->rest;
        bool is_named = take_text(&rest, times[i].name);
        bool has_format = pr_text_starts(rest, ":%") && pr_text_holds(rest, "}");
        if (!is_named || (!has_format && peek(rest) != '}')) {
            continue;
        }
        if (!times[i].is_known) {
            return error_set(error, "{%s} needs a 'period' in [report]", times[i].name);
        }
        PrText format = pr_text_cut(&rest, '}');
        time_append(&splitting->word, times[i].time, splitting->zone,
                    has_format ? intern(pr_text_after(format, 1)) : "%Y-%m-%dT%H:%M:%S");
        splitting->rest = rest;
        return true;
    }
    buffer_add_char(&splitting->word, '{');
    return true;
}

static bool is_escape(const Splitting *splitting)
{
    PrText rest = splitting->rest;
    if (splitting->quote == '"') {
        return pr_text_starts(rest, "\\\"") || pr_text_starts(rest, "\\\\");
    }
    return splitting->quote == '\0' && peek(rest) == '\\' && rest.size > 1;
}

static bool take_piece(Splitting *splitting, PrError *error)
{
    PrText *rest = &splitting->rest;
    char next = peek(*rest);
    if (take_text(rest, "$${")) {
        buffer_add(&splitting->word, "${");
    } else if (pr_text_starts(*rest, "${")) {
        return take_variable(splitting, error);
    } else if (next == '{') {
        return take_placeholder(splitting, error);
    } else if (splitting->quote == '\0' && (next == '"' || next == '\'')) {
        splitting->quote = take_one_of(rest, "\"'");
    } else if (splitting->quote != '\0' && take_char(rest, splitting->quote)) {
        splitting->quote = '\0';
    } else {
        take_bytes(rest, is_escape(splitting) ? 1 : 0);
        buffer_append(&splitting->word, take_bytes(rest, 1));
    }
    return true;
}

/* Passed on as an argument, a shell's operator would quietly mean something else. */
static bool is_operator(PrText word)
{
    if (pr_text_is(word, ";") || pr_text_is(word, "&") || pr_text_is(word, "&&")) {
        return true;
    }
    take_one_of(&word, "12&");
    return take_one_of(&word, "|<>") != '\0';
}

static bool take_word(Splitting *splitting, PrError *error)
{
    PrText written = splitting->rest;
    buffer_clear(&splitting->word);
    while (splitting->rest.size > 0 &&
           (splitting->quote != '\0' || !pr_is_blank(peek(splitting->rest)))) {
        if (!take_piece(splitting, error)) {
            return false;
        }
    }
    written.size -= splitting->rest.size;
    if (splitting->quote != '\0') {
        return error_set(error, "the command has a %c that is not closed", splitting->quote);
    }
    if (is_operator(written)) {
        return error_set(error,
                         "no shell runs the command, so %c has no meaning; quote it to pass it on, "
                         "or write bash -o pipefail -c '...'",
                         written.data[pr_is_digit(written.data[0])]);
    }
    const char *word = intern_path(buffer_text(&splitting->word));
    add_to_list(&splitting->result->words, &splitting->result->count,
                pr_text_starts(written, "~/") ? path_resolve(NULL, word) : word);
    return true;
}

bool command_words_split(PrText written, const Variables *variables, const PrPeriod *period,
                         const PrZone *zone, CommandWords *words, PrError *error)
{
    Splitting splitting = {pr_text_trim(written), variables, period, zone, .result = words};
    bool ok = true;
    while (ok && splitting.rest.size > 0) {
        ok = take_text(&splitting.rest, "\\\n") || take_word(&splitting, error);
        splitting.rest = pr_text_trim(splitting.rest);
    }
    buffer_release(&splitting.word);
    return ok && ((words->count > 0 && words->words[0][0] != '\0') ||
                  error_set(error, "the command names no program"));
}

void command_words_release(CommandWords *words)
{
    free(words->words);
    free(words->values);
    *words = (CommandWords){0};
}
