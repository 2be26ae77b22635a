/* What a [source] adds besides its default report: a heading, its findings and its tables. */
#include "base/intern.h"
#include "host/descriptor.h"
#include "host/findings_table.h"
#include "report/blocks/block.h"
#include "report/blocks/source_silence.h"

typedef struct SourceState {
    Node *findings;
    Node **exports; /* for each of the plugin's tables; NULL if it is not exported */
} SourceState;

static size_t count_tables(const SourcePlan *source)
{
    size_t count = 0;
    while (source->plugin != NULL && descriptor_table(source->plugin->descriptor, count) != NULL) {
        count++;
    }
    return count;
}

static bool start(Part *part, Wiring *wiring, PrError *error)
{
    SourceState *state = part->state;
    const SourcePlan *source = part->definition->scope;
    const Settings *settings = &wiring->plan->settings;
    state->findings = wiring_root(wiring, source, FINDINGS_TABLE.name);
    node_keep(state->findings, SIZE_MAX);
    state->exports = mem_allocate(count_tables(source), sizeof(Node *));
    for (size_t i = 0; i < count_tables(source); i++) {
        const PrTableSpec *table = descriptor_table(source->plugin->descriptor, i);
        bool is_wanted = settings_has_format(settings, "csv") ||
                         (settings_has_format(settings, "json") && !table->bulk);
        if (is_wanted) {
            TableName name = {source, .table = intern_string(table->name)};
            state->exports[i] = wiring_table(wiring, name, SPAN_CURRENT, error);
            node_keep(state->exports[i], SIZE_MAX);
        }
    }
    return true;
}

static void add_findings(const Part *part, Composer *composer)
{
    const Table *table = node_table(((const SourceState *)part->state)->findings);
    const Facts *facts = &part->record->facts;
    size_t next = 0;
    for (size_t row = 0; table != NULL && row < table->rows; row++) {
        bool is_fact = next < facts->reported_count && facts->reported[next].row == row;
        composer_add_finding(composer, part->definition->scope->name,
                             is_fact ? facts->reported[next++].finding
                                     : finding_from_row(table, row));
    }
    for (size_t i = 0; table != NULL && i < facts->examination_count; i++) {
        const Examination *done = &facts->examinations[i];
        Identity identity = {part->definition->scope->name, done->rule, done->about};
        examined_add(&composer->examined,
                     (Judgement){identity, done->level, part->record->health.last});
    }
    Finding silence;
    if (source_silence(composer->plan, part->definition->scope, part->record,
                       &composer->document->arena, &silence)) {
        composer_add_finding(composer, part->definition->scope->name, silence);
    }
}

static void add_exports(const SourceState *state, const SourcePlan *source, Composer *composer)
{
    for (size_t i = 0; i < count_tables(source); i++) {
        const PrTableSpec *spec = descriptor_table(source->plugin->descriptor, i);
        const Table *table = state->exports[i] != NULL ? node_table(state->exports[i]) : NULL;
        if (table != NULL) {
            composer_add_data(composer, intern_format("%s.%s", source->name, spec->name), table,
                              spec->bulk);
        }
    }
}

static void compose(Part *part, Composer *composer)
{
    const SourcePlan *source = part->definition->scope;
    composer_start_section(composer, source->title, false);
    if (part->record->health.failure != NULL) {
        composer->has_failure = true;
        composer_add_notice(composer, part->definition, PR_CRITICAL,
                            intern_format("The source %s failed", source->name),
                            part->record->health.failure);
    } else if (part->record->nothing_found != NULL) {
        composer_add_notice(composer, part->definition, PR_INFO, "Nothing to report",
                            part->record->nothing_found);
    }
    add_findings(part, composer);
    add_exports(part->state, source, composer);
}

static void release(Part *part)
{
    free(((SourceState *)part->state)->exports);
}

const BlockType SOURCE_BLOCK = {.section = {.kind = "source"},
                                .state_size = sizeof(SourceState),
                                .start = start,
                                .compose = compose,
                                .release = release};
