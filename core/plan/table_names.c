/* What a table's name refers to. */
#include "base/intern.h"
#include "host/descriptor.h"
#include "plan/history_table.h"
#include "plan/review.h"
#include "stages/pipeline.h"
#include "text/text.h"

/* A source whose plugin is not known may have any table. */
static bool find_in_source(const Plan *plan, const SourcePlan *source, const char *table,
                           const Definition *asker, TableName *found)
{
    Definition *derived =
        plan_find_definition(plan, "table", intern_format("%s.%s", source->name, table));
    if (derived != NULL && derived != asker) {
        *found = (TableName){.definition = derived};
        return true;
    }
    *found = (TableName){source, intern_string(table), NULL};
    return source->plugin == NULL ||
           descriptor_find_table(source->plugin->descriptor, table) != NULL;
}

static bool find_qualified(const Plan *plan, const char *name, TableName *found)
{
    PrText table = pr_text_of(name);
    PrText source = pr_text_cut(&table, '.');
    if (text_equal(name, "report.history") &&
        options_text(&plan->settings.options, "history") != NULL) {
        *found = (TableName){&HISTORY_SOURCE, intern_string(HISTORY_SOURCE.name), NULL};
        return true;
    }
    for (size_t i = 0; table.size > 0 && i < plan->source_count; i++) {
        if (pr_text_is(source, plan->sources[i]->name)) {
            return find_in_source(plan, plan->sources[i], table.data, NULL, found);
        }
    }
    return false;
}

static const char *main_table(const SourcePlan *source)
{
    return source->plugin != NULL ? descriptor_table(source->plugin->descriptor, 0)->name : "rows";
}

static bool refuse_name(const Plan *plan, const char *name, PrError *error)
{
    Suggestion suggestion = {.typed = name};
    bool is_bare = plan->source_count == 1 && strchr(name, '.') == NULL;
    for (size_t i = 0; i < plan->definition_count; i++) {
        const Definition *definition = plan->definitions[i];
        if (definition_is(definition, "table") && definition->scope == NULL) {
            suggest_offer(&suggestion, definition->name);
        }
    }
    for (size_t s = 0; s < plan->source_count; s++) {
        const SourcePlan *source = plan->sources[s];
        const PrTableSpec *table = NULL;
        for (size_t i = 0;
             source->plugin != NULL && (table = descriptor_table(source->plugin->descriptor, i));
             i++) {
            suggest_offer(&suggestion, is_bare ? table->name
                                               : intern_format("%s.%s", source->name, table->name));
        }
    }
    return error_set(error, "unknown table '%s'%s", name, suggest_hint(&suggestion));
}

/* The one source that has such a table; else a source of that name, meaning its first table.
 * A reviewer's table comes before the others', since it takes them into account. */
static bool find_bare(const Plan *plan, const char *name, TableName *found, PrError *error)
{
    const SourcePlan *owner = NULL;
    const SourcePlan *fallback = NULL;
    for (size_t i = 0; i < plan->source_count; i++) {
        const SourcePlan *source = plan->sources[i];
        TableName candidate;
        if (text_equal(source->name, name) || (source->plugin == NULL && fallback == NULL)) {
            fallback = source;
        }
        if (source->plugin == NULL || !find_in_source(plan, source, name, NULL, &candidate)) {
            continue;
        }
        if (owner != NULL && source_is_reviewer(owner) && !source_is_reviewer(source)) {
            continue;
        }
        if (owner != NULL && source_is_reviewer(owner) == source_is_reviewer(source)) {
            return error_set(error, "several sources have a table '%s'; write %s.%s or %s.%s", name,
                             owner->name, name, source->name, name);
        }
        owner = source;
        *found = candidate;
    }
    bool has_history = options_text(&plan->settings.options, "history") != NULL;
    if (owner == NULL && fallback == NULL && has_history && text_equal(name, HISTORY_SOURCE.name)) {
        fallback = &HISTORY_SOURCE;
    }
    if (owner == NULL && fallback != NULL) {
        *found = (TableName){fallback, intern_string(main_table(fallback)), NULL};
    }
    return owner != NULL || fallback != NULL || refuse_name(plan, name, error);
}

/* `asker` is passed over, so that [table jobs] can say "from = jobs" and mean the source's. */
static bool find_table(const Plan *plan, const SourcePlan *scope, const Definition *asker,
                       const char *name, TableName *found, PrError *error)
{
    if (strchr(name, '.') != NULL) {
        return find_qualified(plan, name, found) || refuse_name(plan, name, error);
    }
    if (scope != NULL) {
        return find_in_source(plan, scope, name, asker, found) || refuse_name(plan, name, error);
    }
    *found = (TableName){.definition = plan_find_definition(plan, "table", name)};
    return (found->definition != NULL && found->definition != asker) ||
           find_bare(plan, name, found, error);
}

bool plan_find_table(const Plan *plan, const SourcePlan *scope, const char *name, TableName *found,
                     PrError *error)
{
    return find_table(plan->whole != NULL ? plan->whole : plan, scope, NULL, name, found, error);
}

static bool link_inputs(const Plan *plan, Definition *definition, PrError *error)
{
    size_t count = 0;
    const char *const *names = options_list(&definition->options, "from", &count);
    definition->input_count = count > 0 ? count : 1;
    definition->inputs = mem_allocate(definition->input_count, sizeof(TableName));
    if (count == 0 && definition->scope == NULL && plan->source_count > 1) {
        return error_at(error, definition->place, "'from' is missing; it names the table to read");
    }
    if (count == 0) {
        const SourcePlan *source = definition->scope != NULL ? definition->scope : plan->sources[0];
        definition->inputs[0] = (TableName){source, intern_string(main_table(source)), NULL};
    }
    for (size_t i = 0; i < count; i++) {
        TableName *input = &definition->inputs[i];
        if (!find_table(plan, definition->scope, definition, names[i], input, error)) {
            return error_locate(error, options_place(&definition->options, "from"));
        }
        if (input->definition != NULL) {
            input->definition->is_read = true;
        }
    }
    return true;
}

static bool link_side(const Plan *plan, Definition *definition, SideInput side, PrError *error)
{
    if (side.table == NULL) {
        return plan->settings.period.is_set || definition->scope != NULL ||
               options_flag(&definition->options, "optional") ||
               error_at(error, side.place,
                        "there is no previous period to compare with; set 'period' in [report], or "
                        "name a baseline");
    }
    TableName found = {0};
    if (!plan_find_table(plan, definition->scope, side.table, &found, error)) {
        return error_locate(error, side.place);
    }
    if (found.definition != NULL) {
        found.definition->is_read = true;
    }
    definition->sides = mem_append(definition->sides, definition->side_count, sizeof found);
    definition->sides[definition->side_count++] = found;
    return true;
}

bool plan_link_definition(Plan *plan, Definition *definition, PrError *error)
{
    const SectionType *type = definition->type;
    if (!type->reads_rows ||
        (type->needs_from && options_text(&definition->options, "from") == NULL)) {
        return true;
    }
    if (!link_inputs(plan, definition, error)) {
        return false;
    }
    StageSettings settings = {plan->settings.zone, plan->settings.period.now};
    Pipeline *pipeline =
        pipeline_parse(definition->lines, definition->line_count, &settings, error);
    bool ok = pipeline != NULL;
    for (size_t i = 0; ok && i < pipeline_side_count(pipeline); i++) {
        ok = link_side(plan, definition, pipeline_side(pipeline, i), error);
    }
    pipeline_destroy(pipeline);
    return ok;
}

const SourcePlan *definition_source(const Definition *definition)
{
    while (definition->input_count > 0 && definition->inputs[0].definition != NULL) {
        definition = definition->inputs[0].definition;
    }
    return definition->input_count > 0 ? definition->inputs[0].source : definition->scope;
}
