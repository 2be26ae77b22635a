#include "plan/replay.h"

#include "base/intern.h"
#include "host/descriptor.h"
#include "host/findings_table.h"
#include "plan/reading.h"
#include "plan/review.h"
#include "text/text.h"

static const PrTableSpec *table_at(const SourcePlan *source, size_t index)
{
    return source->plugin != NULL ? descriptor_table(source->plugin->descriptor, index) : NULL;
}

/* Leaving out rows that nothing reads also spares the plugin making them. */
static Node *wire_needed_rows(Wiring *from, Node *root, const Node *needed)
{
    const PrPeriod *period = &from->plan->settings.period;
    if (!period->is_set || !node_is_used(needed) || !node_is_windowed(needed)) {
        return root;
    }
    return graph_add_window(&from->graph, root,
                            (Window){period->previous_start, period->end, .keeps_timeless = true});
}

void source_recording_start(SourceRecording *recording, const SourcePlan *source, Wiring *from,
                            Wiring *needs, bool with_first)
{
    *recording = (SourceRecording){.source = source};
    for (const PrTableSpec *spec; (spec = table_at(source, recording->count)) != NULL;) {
        size_t i = recording->count++;
        recording->tables = mem_append(recording->tables, i, sizeof(Recording *));
        Node *root = wiring_root(from, source, spec->name);
        const Node *needed = wiring_root(needs, source, spec->name);
        if (i > 0 && source_is_reviewer(source)) {
            continue;
        }
        if (text_equal(spec->name, FINDINGS_TABLE.name)) {
            node_keep(root, SIZE_MAX);
            recording->findings = root;
        } else if (i == 0 && spec->columns == NULL) {
            /* The plugin may offer to make its other tables from all of this one. */
            recording->tables[i] = recording_start(&from->graph, root);
        } else if (node_is_used(needed) || (i == 0 && with_first)) {
            recording->tables[i] =
                recording_start(&from->graph, wire_needed_rows(from, root, needed));
        }
    }
}

void source_recording_release(SourceRecording *recording)
{
    for (size_t i = 0; i < recording->count; i++) {
        recording_destroy(recording->tables[i]);
    }
    free(recording->tables);
}

const char *source_recording_name(const SourceRecording *recording, size_t table)
{
    return table_at(recording->source, table)->name;
}

const char *source_recording_failure(const SourceRecording *recording)
{
    for (size_t i = 0; i < recording->count; i++) {
        if (recording->tables[i] != NULL && recording_state(recording->tables[i]) == NODE_FAILED) {
            return recording_failure(recording->tables[i]);
        }
    }
    return NULL;
}

bool source_is_remade(const SourcePlan *source, const SourceRecord *record)
{
    return source_is_reviewer(source) || record->facts.offers_review;
}

void replay_remake(Wiring *wiring, const SourcePlan *source, SourceRecord *record)
{
    if (source_is_reviewer(source)) {
        return;
    }
    const Table *rows = node_table(wiring_root(wiring, source, table_at(source, 0)->name));
    PrReview review = {.own = rows != NULL ? review_rows(rows) : (PrRows){0}};
    reading_review(wiring, source, rows != NULL ? &review : NULL, record);
}

static bool push_to_root(void *root, const Batch *batch, PrError *error)
{
    (void)error;
    node_push(root, batch);
    return true;
}

Sink root_sink(Node *root)
{
    return (Sink){root, push_to_root};
}

static Table *sieve_findings(const Table *rows, const Facts *facts, FindingSieve sieve,
                             void *context, Facts *kept)
{
    Table *passed = table_create(&rows->schema);
    PrValue *values = mem_allocate(rows->schema.count, sizeof *values);
    for (size_t row = 0, next = 0; row < rows->rows; row++) {
        bool is_fact = next < facts->reported_count && facts->reported[next].row == row;
        Finding finding = is_fact ? facts->reported[next++].finding : finding_from_row(rows, row);
        if (!sieve(context, &finding)) {
            continue;
        }
        for (size_t i = 0; i < rows->schema.count; i++) {
            values[i] = rows->columns[i][row];
        }
        if (is_fact) {
            finding_to_row(&finding, &rows->schema, values);
            facts_add_finding(kept, passed->rows, finding);
        }
        for (size_t i = 0; i < rows->schema.count; i++) {
            bool is_text = rows->schema.columns[i].type == PR_TEXT;
            values[i] = is_text ? pr_text(intern_string(values[i].text)) : values[i];
        }
        table_append_row(passed, values);
    }
    free(values);
    return passed;
}

void replay_findings(const SourceRecording *recording, const Facts *facts, FindingSieve sieve,
                     void *context, Wiring *wiring, Facts *kept)
{
    const Table *rows = recording->findings != NULL ? node_table(recording->findings) : NULL;
    if (rows == NULL) {
        return;
    }
    Table *passed = sieve_findings(rows, facts, sieve, context, kept);
    Node *root = wiring_root(wiring, recording->source, FINDINGS_TABLE.name);
    PrError unused;
    node_open(root, &passed->schema);
    table_replay(passed, root_sink(root), &unused);
    node_finish(root);
    table_destroy(passed);
    for (size_t i = 0; i < facts->examination_count; i++) {
        Finding probe = finding_plain((PrFinding){0});
        probe.about = facts->examinations[i].about;
        if (sieve(context, &probe)) {
            facts_add_examination(kept, facts->examinations[i]);
        }
    }
}

void replay_end(const SourceRecording *recording, Wiring *wiring, const char *failure)
{
    if (recording->source->plugin == NULL) {
        node_fail(wiring_root(wiring, recording->source, NULL), failure);
    }
    for (size_t i = 0; i < recording->count; i++) {
        Node *root = wiring_root(wiring, recording->source, source_recording_name(recording, i));
        if (failure != NULL) {
            node_fail(root, failure);
        } else {
            node_omit(root);
        }
    }
}
