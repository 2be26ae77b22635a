/* The sections of a config that become parts of the document. */
#include "base/dict.h"
#include "base/intern.h"
#include "base/text.h"
#include "run/blocks/block.h"
#include "stages/pipeline.h"

enum { MAX_DEFINITIONS = 20000 };

static const BlockType *const TYPES[] = {&SOURCE_BLOCK, &TABLE_BLOCK,   &CHART_BLOCK, &TILE_BLOCK,
                                         &CHECK_BLOCK,  &SECTION_BLOCK, &TEXT_BLOCK};

static const PrOption ROW_OPTIONS[] = {
    {.name = "from", .type = PR_OPTION_LIST},
    {.name = "period", .choices = "report, all"},
    {.name = "optional", .type = PR_OPTION_FLAG},
    {0},
};

void definition_destroy(Definition *definition)
{
    options_release(&definition->options);
    free(definition->lines);
    free(definition->inputs);
    free(definition->sides);
    free(definition);
}

static PrText name_key(const char *kind, const char *name)
{
    return pr_text_of(intern_format("%s %s", kind, name));
}

Definition *plan_find_definition(const Plan *plan, const char *kind, const char *name)
{
    size_t index = dict_find(plan->definition_names, name_key(kind, name));
    return index != PR_NOT_FOUND ? plan->definitions[index] : NULL;
}

static const BlockType *find_type(const ConfigSection *section, PrError *error)
{
    Suggestion suggestion = {.typed = section->kind};
    suggest_offer(&suggestion, "report");
    for (size_t i = 0; i < PR_COUNT(TYPES); i++) {
        if (text_equal(TYPES[i]->kind, section->kind)) {
            return TYPES[i];
        }
        suggest_offer(&suggestion, TYPES[i]->kind);
    }
    error_at(error, section->place, "unknown section [%s]%s", section->kind,
             suggest_hint(&suggestion));
    return NULL;
}

static const char *scoped_name(const Definition *definition)
{
    if (definition->scope == NULL || definition->type == &SOURCE_BLOCK) {
        return definition->local_name;
    }
    return intern_format("%s.%s", definition->scope->name, definition->local_name);
}

static bool choose_name(const Plan *plan, Definition *definition, const char *given, PrError *error)
{
    const char *kind = definition->type->kind;
    bool is_referred_to = definition->type == &TABLE_BLOCK || definition->type == &SOURCE_BLOCK;
    if (is_referred_to && (given == NULL || strpbrk(given, ".,") != NULL)) {
        return error_at(error, definition->place,
                        "a [%s] needs a name without dots or commas, as in [%s daily]", kind, kind);
    }
    definition->local_name =
        given != NULL ? given : intern_format("%s-%zu", kind, definition->index);
    definition->name = scoped_name(definition);
    const Definition *earlier = plan_find_definition(plan, kind, definition->name);
    if (earlier != NULL) {
        return error_at(error, definition->place,
                        "[%s %s] is defined twice; the first is at %s:%lld", kind,
                        definition->local_name,
                        earlier->place.file != NULL ? earlier->place.file : "the command line",
                        (long long)earlier->place.line);
    }
    return true;
}

static bool take_entry(Definition *definition, const ConfigSection *section,
                       const ConfigEntry *entry, PrError *error)
{
    if (options_find(&definition->options, entry->key) != NULL) {
        return options_set(&definition->options, entry, error);
    }
    if (definition->type->reads_rows && stage_is_key(entry->key)) {
        if (entry->value[0] != '\0') {
            definition->lines =
                mem_append(definition->lines, definition->line_count, sizeof *entry);
            definition->lines[definition->line_count++] = *entry;
        }
        return true;
    }
    Suggestion suggestion = {.typed = entry->key};
    options_offer_names(&definition->options, &suggestion);
    if (definition->type->reads_rows) {
        stage_offer_keys(&suggestion);
    }
    return options_refuse_key(section, entry, &suggestion, error);
}

static bool fill(const Plan *plan, Definition *definition, const ConfigSection *section,
                 PrError *error)
{
    options_declare(&definition->options, definition->type->options);
    if (definition->type->reads_rows) {
        options_declare(&definition->options, ROW_OPTIONS);
    }
    bool ok = choose_name(plan, definition, section->name, error);
    for (size_t i = 0; ok && i < section->count; i++) {
        ok = take_entry(definition, section, &section->entries[i], error);
    }
    return ok && options_complete(&definition->options, section->place, error);
}

bool plan_add_definition(Plan *plan, const ConfigSection *section, const SourcePlan *scope,
                         PrError *error)
{
    if (plan->definition_count >= MAX_DEFINITIONS) {
        return error_at(error, section->place, "more sections than the limit of %d",
                        MAX_DEFINITIONS);
    }
    const BlockType *type = find_type(section, error);
    if (type == NULL) {
        return false;
    }
    Definition *definition = mem_allocate(1, sizeof *definition);
    *definition = (Definition){
        .type = type, .scope = scope, .place = section->place, .index = plan->definition_count};
    if (!fill(plan, definition, section, error)) {
        definition_destroy(definition);
        return false;
    }
    dict_add(plan->definition_names, name_key(type->kind, definition->name));
    plan->definitions = mem_append(plan->definitions, definition->index, sizeof(Definition *));
    plan->definitions[plan->definition_count++] = definition;
    return true;
}
