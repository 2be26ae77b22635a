#include "plan/review.h"

#include "base/intern.h"
#include "host/descriptor.h"
#include "plan/reading.h"
#include "text/log.h"

static const PrOption *review_option(const SourcePlan *source)
{
    const PrOption *option = source->plugin != NULL ? source->plugin->descriptor->options : NULL;
    for (; option != NULL && option->name != NULL; option++) {
        if (option->type == PR_OPTION_TABLES) {
            return option;
        }
    }
    return NULL;
}

bool source_is_reviewer(const SourcePlan *source)
{
    return review_option(source) != NULL;
}

bool reviewer_is_consulted(Wiring *wiring, const SourcePlan *source)
{
    for (size_t i = 0; i < source->reviewed_count; i++) {
        const SourcePlan *reviewed = source->reviewed[i].source;
        if (reviewed != NULL && reading_is_needed(wiring, reviewed)) {
            return true;
        }
    }
    return false;
}

static void add_reviewed(SourcePlan *reviewer, TableName name)
{
    reviewer->reviewed = mem_append(reviewer->reviewed, reviewer->reviewed_count, sizeof name);
    reviewer->reviewed[reviewer->reviewed_count++] = name;
    if (name.definition != NULL) {
        name.definition->is_read = true;
    }
}

static void add_from_every_source(const Plan *plan, SourcePlan *reviewer, const char *table)
{
    for (size_t i = 0; i < plan->source_count; i++) {
        const SourcePlan *source = plan->sources[i];
        if (source->plugin != NULL && !source_is_reviewer(source) &&
            descriptor_find_table(source->plugin->descriptor, table) != NULL) {
            add_reviewed(reviewer, (TableName){source, intern_string(table), NULL});
        }
    }
}

static bool link_reviewer(const Plan *plan, SourcePlan *reviewer, PrError *error)
{
    const char *option = review_option(reviewer)->name;
    size_t count = 0;
    const char *const *names = options_list(&reviewer->options, option, &count);
    for (size_t i = 0; i < count; i++) {
        TableName name;
        if (pr_text_starts(pr_text_of(names[i]), "*.")) {
            add_from_every_source(plan, reviewer, names[i] + strlen("*."));
        } else if (plan_find_table(plan, NULL, names[i], &name, error)) {
            add_reviewed(reviewer, name);
        } else {
            return error_locate(error, options_place(&reviewer->options, option));
        }
    }
    return true;
}

bool plan_link_reviews(Plan *plan, PrError *error)
{
    plan->reading_order = mem_allocate(plan->source_count, sizeof(size_t));
    size_t placed = 0;
    for (size_t i = 0; i < plan->source_count; i++) {
        if (source_is_reviewer(plan->sources[i])) {
            plan->reading_order[placed++] = i;
            if (!link_reviewer(plan, plan->sources[i], error)) {
                return false;
            }
        }
    }
    for (size_t i = 0; i < plan->source_count; i++) {
        if (!source_is_reviewer(plan->sources[i])) {
            plan->reading_order[placed++] = i;
        }
    }
    return true;
}

/* Input 0 is the reviewer's own first table. */
static Node *wire_input(Wiring *wiring, const SourcePlan *source, size_t index, PrError *error)
{
    const char *first = intern_string(descriptor_table(source->plugin->descriptor, 0)->name);
    TableName name = index > 0 ? source->reviewed[index - 1] : (TableName){source, first, NULL};
    return wiring_table(wiring, name, SPAN_ALL, error);
}

static bool is_needed(Wiring *wiring, const SourcePlan *source)
{
    const PrTableSpec *table = NULL;
    for (size_t i = 1;
         source_is_reviewer(source) && (table = descriptor_table(source->plugin->descriptor, i));
         i++) {
        if (node_is_used(wiring_root(wiring, source, table->name))) {
            return true;
        }
    }
    return false;
}

bool reviews_wire(Wiring *wiring, PrError *error)
{
    for (size_t s = 0; s < wiring->plan->source_count; s++) {
        const SourcePlan *source = wiring->plan->sources[s];
        for (size_t i = 0; is_needed(wiring, source) && i <= source->reviewed_count; i++) {
            Node *input = wire_input(wiring, source, i, error);
            if (input == NULL) {
                return false;
            }
            node_keep(input, SIZE_MAX);
        }
    }
    return true;
}

PrRows review_rows(const Table *table)
{
    return (PrRows){table->schema.columns, table->schema.count,
                    (const PrValue *const *)table->columns, table->rows};
}

static bool find_rows(Wiring *wiring, const SourcePlan *source, size_t index, PrRows *rows)
{
    PrError unused; /* reviews_wire has made the node */
    const Table *table = node_table(wire_input(wiring, source, index, &unused));
    if (table != NULL) {
        *rows = review_rows(table);
    }
    return table != NULL;
}

static void run_review(Wiring *wiring, const SourcePlan *source, SourceRecord *record)
{
    PrRows *others = mem_allocate(source->reviewed_count, sizeof *others);
    PrReview review = {.others = others};
    for (size_t i = 1; i <= source->reviewed_count; i++) {
        review.other_count += find_rows(wiring, source, i, &others[review.other_count]);
    }
    reading_review(wiring, source, find_rows(wiring, source, 0, &review.own) ? &review : NULL,
                   record);
    free(others);
    if (record->health.failure != NULL && !wiring->graph.is_halted) {
        log_line(LOG_ERROR, "%s: %s", source->name, record->health.failure);
    }
}

bool reviews_run(Wiring *wiring, SourceRecord *records)
{
    const Plan *plan = wiring->plan;
    for (size_t i = 0; i < plan->source_count && !wiring->graph.is_halted; i++) {
        if (is_needed(wiring, plan->sources[i]) && records[i].health.failure == NULL) {
            run_review(wiring, plan->sources[i], &records[i]);
        }
    }
    return !wiring->graph.is_halted;
}
