#include "report/job.h"

#include "base/intern.h"
#include "explain/page_one.h"
#include "host/descriptor.h"
#include "report/blocks/source_silence.h"
#include "report/compose/recipe.h"
#include "text/log.h"

static const SourceRecord *record_of(const Job *job, const SourcePlan *source)
{
    const Plan *plan = job->wiring.plan;
    for (size_t i = 0; i < plan->source_count; i++) {
        if (plan->sources[i] == source) {
            return &job->records[i];
        }
    }
    return NULL;
}

/* A run that writes one picture need not compute the rest of a default report. */
static bool is_needed(const Plan *plan, const Definition *definition)
{
    size_t format_count = 0;
    options_list(&plan->settings.options, "formats", &format_count);
    bool is_one_picture = format_count == 1 && settings_has_format(&plan->settings, "png") &&
                          plan->settings.figure != NULL && !plan->settings.style.png_charts;
    bool is_shown = definition_is(definition, "chart") || definition_is(definition, "tile") ||
                    definition_is(definition, "table");
    return !is_one_picture || !is_shown || definition->scope == NULL ||
           plan_is_figure(plan, definition);
}

bool job_start(Job *job, const Plan *plan, PrError *error)
{
    *job = (Job){.wiring = {.plan = plan},
                 .records = mem_allocate(plan->source_count, sizeof(SourceRecord)),
                 .parts = mem_allocate(plan->definition_count, sizeof(Part))};
    for (size_t i = 0; i < plan->source_count; i++) {
        const SourcePlan *source = plan->sources[i];
        record_init(&job->records[i], source->name,
                    source->plugin != NULL ? source->plugin->name : NULL);
    }
    for (size_t i = 0; i < plan->definition_count; i++) {
        const Definition *definition = plan->definitions[i];
        if (!is_needed(plan, definition)) {
            continue;
        }
        Part *part = &job->parts[job->part_count++];
        *part = (Part){definition, record_of(job, definition->scope),
                       .state = mem_allocate(1, block_type(definition)->state_size)};
        if (block_type(definition)->start != NULL &&
            !block_type(definition)->start(part, &job->wiring, error)) {
            return false;
        }
    }
    return true;
}

void job_release(Job *job)
{
    for (size_t i = 0; i < job->part_count; i++) {
        Part *part = &job->parts[i];
        if (block_type(part->definition)->release != NULL) {
            block_type(part->definition)->release(part);
        }
        free(part->state);
    }
    for (size_t i = 0; i < job->wiring.plan->source_count; i++) {
        record_release(&job->records[i]);
    }
    wiring_release(&job->wiring);
    free(job->parts);
    free(job->records);
}

/* With one source there is no other to save, so sound rows put the blame on the config. */
void job_tolerate_bad_data(Job *job)
{
    const Plan *plan = job->wiring.plan;
    for (size_t s = 0; s < plan->source_count; s++) {
        const SourcePlan *source = plan->sources[s];
        const PrTableSpec *table = NULL;
        for (size_t i = 0;
             source->plugin != NULL && (table = descriptor_table(source->plugin->descriptor, i));
             i++) {
            if (table->columns == NULL) {
                node_set_blame(wiring_root(&job->wiring, source, table->name),
                               plan->source_count > 1 ? BLAME_DATA : BLAME_CONFIG_IF_SOUND);
            }
        }
    }
}

/* NULL if the part has not failed. *is_own is false if the fault is its source's. */
static const char *part_failure(const Part *part, bool *is_own)
{
    *is_own = true;
    return part->end != NULL ? node_failure(part->end, is_own) : part->failure;
}

const char *job_own_failure(const Job *job)
{
    if (job->wiring.graph.is_halted) {
        return intern_string(job->wiring.graph.halt.message);
    }
    for (size_t i = 0; i < job->part_count; i++) {
        bool is_own = false;
        const char *failure = part_failure(&job->parts[i], &is_own);
        if (failure != NULL && is_own) {
            return failure;
        }
    }
    return NULL;
}

/* A block that the user asked for is missing, so the report is not all well. */
static void add_failed_block(const Definition *definition, Composer *composer, const char *message)
{
    Finding finding = finding_plain((PrFinding){
        PR_WARNING, "block-failed", .subject = definition->local_name, .message = message});
    finding.about = entities_keep(&composer->document->arena, NULL,
                                  (PrEntity){definition->type->kind, definition->name});
    finding.has_ended = true;
    composer_add_finding(composer,
                         definition->input_count > 0 ? definition_source(definition)->name
                                                     : definition->name,
                         finding);
}

/* A failed source has its own notice, which stands for the whole of its default report. */
static void report_failure(const Part *part, Composer *composer)
{
    const Definition *definition = part->definition;
    bool is_own = false;
    const char *reason = part_failure(part, &is_own);
    const char *title = intern_format("The %s %s could not be made", definition->type->kind,
                                      definition->local_name);
    if (is_own) {
        composer->has_failure = true;
        log_line(LOG_ERROR, "[%s %s]: %s", definition->type->kind, definition->name, reason);
        composer_add_notice(composer, definition, PR_CRITICAL, title, reason);
        if (block_type(definition)->compose_missing == NULL) {
            add_failed_block(definition, composer, intern_format("%s: %s", title, reason));
        }
    } else if (definition->scope == NULL) {
        composer_add_notice(composer, definition, PR_WARNING, title,
                            intern_format("Its source failed: %s", reason));
    }
}

void job_compose(Job *job, Composer *composer, const Memory *memory)
{
    memory_feed_table(memory, &job->wiring, job->parts, job->part_count);
    composer->history = memory->user.folder != NULL ? &memory->history : NULL;
    Document *document = composer->document;
    document->source_count = job->wiring.plan->source_count;
    document->sources =
        arena_allocate(&document->arena, document->source_count, sizeof(SourceHealth));
    for (size_t i = 0; i < document->source_count; i++) {
        document->sources[i] = job->records[i].health;
        Finding unused;
        document->sources[i].is_silent =
            source_silence(job->wiring.plan, job->wiring.plan->sources[i], &job->records[i],
                           &document->arena, &unused);
    }
    for (size_t i = 0; i < job->part_count; i++) {
        Part *part = &job->parts[i];
        NodeState state = part->end != NULL ? node_state(part->end) : NODE_DONE;
        state = part->failure != NULL ? NODE_FAILED : state;
        if (state == NODE_DONE) {
            block_type(part->definition)->compose(part, composer);
        } else if (state == NODE_FAILED) {
            report_failure(part, composer);
        }
        if (state != NODE_DONE && block_type(part->definition)->compose_missing != NULL) {
            block_type(part->definition)->compose_missing(part, composer);
        }
    }
    recipe_write(job->wiring.plan, document);
    composer_finish(composer);
    findings_conclude(composer, memory);
    for (Part *part = job->parts; part < job->parts + job->part_count; part++) {
        if (block_type(part->definition)->finish != NULL) {
            block_type(part->definition)->finish(part, composer);
        }
    }
    page_one_compose(document, &job->wiring.relations);
}
