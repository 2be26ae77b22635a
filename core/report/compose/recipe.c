#include "report/compose/recipe.h"

#include "base/memory.h"
#include "text/text.h"
#include "time/calendar.h"

typedef struct Writer {
    const Plan *plan;
    Document *document;
    bool *is_repeatable; /* for each definition that has been judged */
    bool *is_judged;
} Writer;

static void add_section(const Writer *writer, const char *kind, const char *name)
{
    Config *recipe = &writer->document->recipe;
    recipe->sections = arena_append(&writer->document->arena, recipe->sections, recipe->count,
                                    sizeof(ConfigSection));
    recipe->sections[recipe->count++] = (ConfigSection){kind, .name = name};
}

static void add_entry(const Writer *writer, const char *key, const char *value)
{
    Config *recipe = &writer->document->recipe;
    ConfigSection *section = &recipe->sections[recipe->count - 1];
    if (value != NULL) {
        section->entries = arena_append(&writer->document->arena, section->entries, section->count,
                                        sizeof(ConfigEntry));
        section->entries[section->count++] = (ConfigEntry){key, .value = value};
    }
}

static bool has_recorded_query(const Writer *writer, const SourcePlan *source)
{
    for (size_t s = 0; s < writer->plan->source_count; s++) {
        const SourceHealth *health = &writer->document->sources[s];
        for (size_t i = 0; writer->plan->sources[s] == source && i < health->provenance_count;
             i++) {
            if (text_equal(health->provenance[i].key, "query_spec_digest")) {
                return true;
            }
        }
    }
    return false;
}

static void add_option(const Writer *writer, const OptionValue *value)
{
    const PrOption *option = value->option;
    if (!value->given || option->secret || option->environment != NULL ||
        option->type == PR_OPTION_PATH || text_list_has("plugin, path, command", option->name)) {
        return;
    }
    if (option->type == PR_OPTION_LINES || option->type == PR_OPTION_LIST) {
        for (size_t i = 0; i < value->count; i++) {
            add_entry(writer, option->name, value->items[i]);
        }
    } else {
        add_entry(writer, option->name, value->text);
    }
}

static void add_source(const Writer *writer, const SourcePlan *source)
{
    add_section(writer, "source", source->name);
    for (size_t i = 0; i < source->options.count; i++) {
        add_option(writer, &source->options.values[i]);
    }
}

/* Whether all its rows come from recorded queries. */
static bool is_repeatable(const Writer *writer, const Definition *definition)
{
    size_t count = definition->input_count + definition->side_count;
    bool *answer = &writer->is_repeatable[definition->index];
    if (!writer->is_judged[definition->index]) {
        writer->is_judged[definition->index] = true;
        *answer = count > 0;
        for (size_t i = 0; *answer && i < count; i++) {
            const TableName *input = i < definition->input_count
                                         ? &definition->inputs[i]
                                         : &definition->sides[i - definition->input_count];
            *answer = input->definition != NULL ? is_repeatable(writer, input->definition)
                                                : has_recorded_query(writer, input->source);
        }
    }
    return *answer;
}

/* The user's definitions are in the order of their sections. */
static void add_blocks(const Writer *writer)
{
    const Plan *plan = writer->plan;
    const ConfigSection *section = plan->config.sections;
    const ConfigSection *end = section + plan->config.count;
    for (size_t i = 0; i < plan->definition_count; i++) {
        const Definition *definition = plan->definitions[i];
        if (definition->scope != NULL ||
            !text_list_has("table, chart, tile, check", definition->type->kind)) {
            continue;
        }
        while (section < end && !definition_is(definition, section->kind)) {
            section++;
        }
        if (section < end && is_repeatable(writer, definition)) {
            add_section(writer, section->kind, definition->name);
            for (size_t e = 0; e < section->count; e++) {
                add_entry(writer, section->entries[e].key, section->entries[e].value);
            }
        }
        section += section < end;
    }
}

void recipe_write(const Plan *plan, Document *document)
{
    Writer writer = {plan, document, mem_allocate(plan->definition_count, sizeof(bool)),
                     mem_allocate(plan->definition_count, sizeof(bool))};
    const Settings *settings = &plan->settings;
    for (size_t i = 0; i < plan->source_count; i++) {
        if (has_recorded_query(&writer, plan->sources[i])) {
            add_source(&writer, plan->sources[i]);
        }
    }
    if (document->recipe.count > 0) {
        add_blocks(&writer);
        add_section(&writer, "report", NULL);
        add_entry(&writer, "period", options_text(&settings->options, "period"));
        add_entry(&writer, "timezone", zone_name(settings->zone));
        add_entry(&writer, "history", settings_follow_findings(settings) ? "yes" : NULL);
        add_entry(&writer, "events", document->event_count > 0 ? "yes" : NULL);
        add_entry(&writer, "each", settings->team.kind);
    }
    free(writer.is_judged);
    free(writer.is_repeatable);
}
