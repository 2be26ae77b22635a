#include "plan/outside_period.h"

#include "stages/pipeline.h"
#include "text/text.h"

enum { DEEPEST = 8 };

static bool names_any(const TableName *names, size_t count, TableName wanted)
{
    for (size_t i = 0; i < count; i++) {
        if (names[i].source == wanted.source && names[i].definition == wanted.definition) {
            return true;
        }
    }
    return false;
}

static bool has_line(const Definition *definition, bool (*matches)(const char *key))
{
    for (size_t i = 0; i < definition->line_count; i++) {
        if (matches(definition->lines[i].key)) {
            return true;
        }
    }
    return false;
}

static bool is_join(const char *key)
{
    return text_equal(key, "join");
}

/* `depth` ends the search among tables that depend on each other. */
static bool is_only_read_outside(const Plan *plan, TableName table, int depth)
{
    bool is_read = false;
    for (size_t i = 0; i < plan->definition_count; i++) {
        Definition *reader = plan->definitions[i];
        bool is_input = names_any(reader->inputs, reader->input_count, table);
        bool is_side = names_any(reader->sides, reader->side_count, table);
        if ((!is_input && !is_side) || (table.source != NULL && reader->scope == table.source)) {
            continue;
        }
        is_read = true;
        bool is_outside =
            text_equal(options_text(&reader->options, "period"), "all") ||
            (is_input ? depth < DEEPEST && !has_line(reader, stage_gathers_rows) &&
                            is_only_read_outside(plan, (TableName){.definition = reader}, depth + 1)
                      : has_line(reader, is_join));
        if (!is_outside) {
            return false;
        }
    }
    return is_read;
}

bool source_stands_outside_period(const Plan *plan, const SourcePlan *source,
                                  const SourceHealth *health)
{
    /* A table whose rows all bear one date is a list, and no log that has stopped. */
    bool is_list = source->plugin != NULL && source->plugin->descriptor->is_generic &&
                   health->first == health->last;
    return (source->report.count == 0 || is_list) &&
           is_only_read_outside(plan, (TableName){.source = source}, 0);
}
