#include "teams/team_plan.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "plan/history_table.h"
#include "text/fingerprint.h"
#include "text/quote.h"
#include "text/text.h"
#include <perfreport/kit.h>

enum { LONGEST_PART = 100, DIGEST_DIGITS = 8 };

/* A name that had to be changed gets a digest, so that no two teams share a file, on any run. */
static const char *file_part(const char *name)
{
    PrBuffer part = {0};
    PrText start = pr_text_of(name);
    while (start.size > LONGEST_PART || (start.data[start.size] & 0xC0) == 0x80) {
        start.size--;
    }
    quote_append(&part, start, PR_QUOTE_FILE_NAME);
    if (!text_equal(part.data, name)) {
        buffer_format(&part, "-%s", text_fingerprint(name, DIGEST_DIGITS));
    }
    return buffer_intern(&part);
}

static void *copy_items(PrArena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_allocate(arena, count + 1, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

static void set_option(Options *options, const char *name, const char *format, ...) PR_PRINTF(3, 4);

static void set_option(Options *options, const char *name, const char *format, ...)
{
    PrBuffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    OptionValue *value = &options->values[options_find(options, name) - options->values];
    value->text = intern_path(buffer_text(&text));
    value->given = true;
    buffer_release(&text);
}

/* Without a label of its own, a collector would find each series in every team's file. */
static void label_metrics(Publishing *publishing, const char *team, PrArena *arena)
{
    publishing->labels =
        copy_items(arena, publishing->labels, publishing->label_count, sizeof(MetricLabel));
    if (publishing_allows(publishing, "each")) {
        publishing->labels[publishing->label_count++] = (MetricLabel){intern_string("each"), team};
    }
}

static void adapt_settings(Settings *settings, PrEntity team, PrArena *arena)
{
    Options *options = &settings->options;
    options->values = copy_items(arena, options->values, options->count, sizeof(OptionValue));
    const char *part = file_part(team.name);
    const char *title = options_text(options, "title");
    const char *history = options_text(options, "history");
    const char *previous = options_text(options, "previous");
    set_option(options, "title", "%s: %s", title != NULL ? title : settings->name, team.name);
    set_option(options, "name", "%s-%s", settings->name, part);
    if (history != NULL) {
        set_option(options, "history", "%s/%s-%s", history, file_part(team.kind), part);
    }
    if (previous != NULL) {
        size_t stem =
            strlen(previous) - pr_text_ends(pr_text_of(previous), ".json") * strlen(".json");
        set_option(options, "previous", "%.*s-%s.json", (int)stem, previous, part);
    }
    settings->name = options_text(options, "name");
    settings->team = team;
    label_metrics(&settings->publishing, team.name, arena);
}

/* To the config's author a count of 0 may matter, but a default report shows no empty block. The
 * whole report has been wired, so no table builds on itself. */
static bool has_input(const Definition *definition, HasTable has_table, const void *context)
{
    if (definition->scope != NULL && has_table(context, definition->scope, NULL) == PRESENCE_NONE) {
        return false;
    }
    Presence least = definition->scope != NULL ? PRESENCE_ROWS : PRESENCE_EMPTY;
    bool has_any = definition->input_count == 0;
    for (size_t i = 0; !has_any && i < definition->input_count; i++) {
        TableName input = definition->inputs[i];
        has_any = input.definition != NULL
                      ? has_input(input.definition, has_table, context)
                      : input.source == &HISTORY_SOURCE ||
                            has_table(context, input.source, input.table) >= least;
    }
    return has_any;
}

const Plan *team_plan(const Plan *whole, PrEntity team, HasTable has_table, const void *context,
                      PrArena *arena)
{
    Plan *plan = copy_items(arena, whole, 1, sizeof *plan);
    adapt_settings(&plan->settings, team, arena);
    plan->reading_order = NULL;
    plan->sources = arena_allocate(arena, whole->source_count, sizeof(SourcePlan *));
    plan->source_count = 0;
    for (size_t i = 0; i < whole->source_count; i++) {
        if (has_table(context, whole->sources[i], NULL) != PRESENCE_NONE) {
            plan->sources[plan->source_count++] = whole->sources[i];
        }
    }
    plan->whole = whole;
    plan->definitions = arena_allocate(arena, whole->definition_count, sizeof(Definition *));
    plan->definition_count = 0;
    for (size_t i = 0; i < whole->definition_count; i++) {
        if (has_input(whole->definitions[i], has_table, context)) {
            plan->definitions[plan->definition_count++] = whole->definitions[i];
        }
    }
    return plan;
}
