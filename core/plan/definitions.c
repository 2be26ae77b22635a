/* The sections of a config that become parts of the document. */
#include "base/dict.h"
#include "base/intern.h"
#include "plan/plan.h"
#include "stages/pipeline.h"
#include "text/text.h"

enum { MAX_DEFINITIONS = 20000 };

static const PrOption ROW_OPTIONS[] = {
    {.name = "from", .type = PR_OPTION_LIST},
    {.name = "period", .choices = "report, all"},
    {.name = "optional", .type = PR_OPTION_FLAG},
    {0},
};

bool definition_is(const Definition *definition, const char *kind)
{
    return text_equal(definition->type->kind, kind);
}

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
    plan = plan->whole != NULL ? plan->whole : plan;
    size_t index = dict_find(plan->definition_names, name_key(kind, name));
    return index != PR_NOT_FOUND ? plan->definitions[index] : NULL;
}

static const SectionType *find_type(const Plan *plan, const ConfigSection *section, PrError *error)
{
    Suggestion suggestion = {.typed = section->kind};
    suggest_offer(&suggestion, "report");
    for (const SectionType *const *type = plan->runner->types; *type != NULL; type++) {
        if (text_equal((*type)->kind, section->kind)) {
            return *type;
        }
        suggest_offer(&suggestion, (*type)->kind);
    }
    error_at(error, section->place, "unknown section [%s]%s", section->kind,
             suggest_hint(&suggestion));
    return NULL;
}

static const char *scoped_name(const Definition *definition)
{
    if (definition->scope == NULL || definition_is(definition, "source")) {
        return definition->local_name;
    }
    return intern_format("%s.%s", definition->scope->name, definition->local_name);
}

static bool choose_name(const Plan *plan, Definition *definition, const char *given, PrError *error)
{
    const char *kind = definition->type->kind;
    bool is_referred_to = definition_is(definition, "table") || definition_is(definition, "source");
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
    const SectionType *type = find_type(plan, section, error);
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
