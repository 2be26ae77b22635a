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

typedef enum Moment { START, END, PREVIOUS_START, NOW, NO_MOMENT } Moment;

static const char *const MOMENT_NAMES[] = {"start", "end", "previous_start", "now"};

/* The placeholder that `text`, which follows a brace, starts with. */
static Moment moment_named(PrText text)
{
    for (Moment moment = START; moment < NO_MOMENT; moment++) {
        PrText rest = text;
        if (take_text(&rest, MOMENT_NAMES[moment]) &&
            (peek(rest) == '}' || (pr_text_starts(rest, ":%") && pr_text_holds(rest, "}")))) {
            return moment;
        }
    }
    return NO_MOMENT;
}

bool command_words_name_a_time(const char *command)
{
    const char *brace = strchr(command, '{');
    while (brace != NULL && moment_named(pr_text_of(brace + 1)) == NO_MOMENT) {
        brace = strchr(brace + 1, '{');
    }
    return brace != NULL;
}

/* Takes the placeholder at the start, or else just its brace. */
static bool take_placeholder(Splitting *splitting, PrError *error)
{
    const PrPeriod *period = splitting->period;
    const PrTime times[] = {period->start, period->end, period->previous_start, period->now};
    take_char(&splitting->rest, '{');
    Moment moment = moment_named(splitting->rest);
    if (moment == NO_MOMENT) {
        buffer_add_char(&splitting->word, '{');
        return true;
    }
    if (moment != NOW && !period->is_set) {
        return error_set(error, "{%s} needs a 'period' in [report]", MOMENT_NAMES[moment]);
    }
    PrText format = pr_text_cut(&splitting->rest, '}');
    pr_text_cut(&format, ':');
    time_append(&splitting->word, times[moment], splitting->zone,
                format.size > 0 ? intern(format) : "%Y-%m-%dT%H:%M:%S");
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
