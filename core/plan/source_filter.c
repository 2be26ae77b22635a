/* The source is read into a graph of its own, since only then is it known which of its tables have
 * the filter's columns, and whether the plugin can make the others anew. */
#include "plan/source_filter.h"

#include "base/dict.h"
#include "base/intern.h"
#include "plan/reading.h"
#include "plan/replay.h"
#include "table/unit.h"
#include "text/text.h"
#include <perfreport/kit.h>

typedef struct Filtering {
    Wiring *wiring;
    SourceRecord *record;
    SourceRecording recording;
    PrDict *kinds;       /* the key columns of the tables that were filtered */
    PrDict *survivors;   /* what those held in the rows that passed, as PrEntity */
    SourceRecord passed; /* counts the rows of the first such table */
    const Schema *schema;
    bool is_counting;
    Node *root;
} Filtering;

static Pipeline *parse(const Plan *plan, const SourcePlan *source, PrError *error)
{
    size_t count = 0;
    const char *const *conditions = options_list(&source->options, "filter", &count);
    ConfigEntry *lines = mem_allocate(count, sizeof *lines);
    for (size_t i = 0; i < count; i++) {
        lines[i] = (ConfigEntry){"filter", conditions[i],
                                 .place = options_place(&source->options, "filter")};
    }
    StageSettings settings = {plan->settings.zone, plan->settings.period.now};
    Pipeline *pipeline = pipeline_parse(lines, count, &settings, error);
    free(lines);
    return pipeline;
}

bool source_filter_check(const Plan *plan, const SourcePlan *source, PrError *error)
{
    Pipeline *pipeline = parse(plan, source, error);
    bool ok = pipeline != NULL;
    pipeline_destroy(pipeline);
    return ok;
}

static PrText entity_key(const PrEntity *entity)
{
    return (PrText){(const char *)entity, sizeof *entity};
}

static void note_survivors(Filtering *filtering, const PrColumn *column, const PrValue *values,
                           size_t count)
{
    for (size_t row = 0; row < count; row++) {
        if (row == 0 || values[row].text != values[row - 1].text) {
            dict_add(filtering->survivors, entity_key(&(PrEntity){column->name, values[row].text}));
        }
    }
}

static bool is_key(const PrColumn *column)
{
    return column->type == PR_TEXT && column->role == PR_ROLE_KEY;
}

static bool take_passed(void *context, const Batch *batch, PrError *error)
{
    (void)error;
    Filtering *filtering = context;
    const Schema *schema = filtering->schema;
    for (size_t i = 0; i < schema->count; i++) {
        if (is_key(&schema->columns[i])) {
            note_survivors(filtering, &schema->columns[i], batch->columns[i], batch->rows);
        }
    }
    if (filtering->is_counting) {
        record_count_rows(&filtering->passed, schema, batch,
                          &filtering->wiring->plan->settings.period);
    }
    node_push(filtering->root, batch);
    return true;
}

/* Fails with PR_ERROR_UNKNOWN_COLUMN, having fed nothing, if the table lacks a column. */
static bool filter_table(Filtering *filtering, size_t table, PrError *error)
{
    Recording *rows = filtering->recording.tables[table];
    const SourcePlan *source = filtering->recording.source;
    filtering->schema = recording_schema(rows);
    filtering->root =
        wiring_root(filtering->wiring, source, source_recording_name(&filtering->recording, table));
    Pipeline *pipeline = parse(filtering->wiring->plan, source, error);
    bool ok = pipeline_bind(pipeline, filtering->schema, (Sink){filtering, take_passed}, error);
    if (ok) {
        node_open(filtering->root, filtering->schema);
    }
    for (size_t i = 0; ok && i < filtering->schema->count; i++) {
        if (is_key(&filtering->schema->columns[i])) {
            dict_add(filtering->kinds, pr_text_of(filtering->schema->columns[i].name));
        }
    }
    for (size_t i = 0; ok && i < recording_batch_count(rows); i++) {
        Batch batch;
        ok = recording_read(rows, i, &batch, error) && pipeline_push(pipeline, &batch, error);
    }
    ok = ok && pipeline_finish(pipeline, error);
    if (ok) {
        node_finish(filtering->root);
    }
    pipeline_destroy(pipeline);
    return ok;
}

static void tell_left_out(Filtering *filtering, const char *const *tables, size_t count)
{
    const char *message = intern_format("the filter's columns are not in %s, so %s left out",
                                        pr_listed(tables, count, count),
                                        count == 1 ? "that table is" : "those tables are");
    record_add_remark(filtering->record, (Remark){PR_INFO, .message = message});
}

/* A table that lacks the filter's columns would go on summing up all rows, so it is left out. */
static bool filter_tables(Filtering *filtering, size_t table_count, PrError *error)
{
    const char **left_out = mem_allocate(table_count, sizeof *left_out);
    size_t count = 0;
    bool ok = true;
    filtering->is_counting = true;
    for (size_t i = 0; ok && i < table_count; i++) {
        const Recording *rows = filtering->recording.tables[i];
        PrError fault;
        if (rows == NULL || recording_state(rows) != NODE_DONE) {
            continue;
        }
        if (filter_table(filtering, i, &fault)) {
            filtering->is_counting = false;
            continue;
        }
        ok = fault.kind == PR_ERROR_UNKNOWN_COLUMN;
        *error = count == 0 || !ok ? fault : *error;
        left_out[count++] = source_recording_name(&filtering->recording, i);
    }
    ok = ok && (count == 0 || !filtering->is_counting);
    if (ok && count > 0) {
        tell_left_out(filtering, left_out, count);
    }
    free(left_out);
    return ok;
}

/* The widest entity that the tables know decides. A finding of which they cannot tell stays. */
static bool is_about_survivor(void *context, Finding *finding)
{
    const Filtering *filtering = context;
    for (const PrEntity *entity = finding->about; entity != NULL && entity->kind != NULL;
         entity++) {
        if (dict_find(filtering->kinds, pr_text_of(entity->kind)) != PR_NOT_FOUND) {
            PrEntity key = {intern_string(entity->kind), intern_string(entity->name)};
            return dict_find(filtering->survivors, entity_key(&key)) != PR_NOT_FOUND;
        }
    }
    return true;
}

static void count_passed(SourceRecord *record, const SourceRecord *passed)
{
    const char *message =
        intern_format("the filter keeps %s", pr_counted(passed->health.rows, "row"));
    record_add_remark(record, (Remark){PR_INFO, .message = message});
    if (passed->rows_in_period == 0) {
        record->health.rows = passed->health.rows;
        record->health.first = passed->health.first;
        record->health.last = passed->health.last;
        record->rows_in_period = 0;
    }
}

static void replay(Filtering *filtering)
{
    Wiring *wiring = filtering->wiring;
    SourceRecord *record = filtering->record;
    const SourceRecording *recording = &filtering->recording;
    const SourcePlan *source = recording->source;
    bool is_remade = source_is_remade(source, record);
    if (is_remade) {
        node_keep(wiring_root(wiring, source, source_recording_name(recording, 0)), SIZE_MAX);
    }
    PrError error;
    if (!filter_tables(filtering, is_remade ? 1 : recording->count, &error)) {
        graph_halt(&wiring->graph, &error);
        return;
    }
    count_passed(record, &filtering->passed);
    Facts all = record->facts;
    record->facts = (Facts){.arena = all.arena};
    if (is_remade) {
        replay_remake(wiring, source, record);
    } else {
        replay_findings(recording, &all, is_about_survivor, filtering, wiring, &record->facts);
        replay_end(recording, wiring, NULL);
    }
}

void source_filter_read(Wiring *wiring, const SourcePlan *source, SourceRecord *record)
{
    if (source_yielding_text(source, "filter") == NULL) {
        reading_run(wiring, source, record);
        return;
    }
    Wiring whole = {.plan = wiring->plan, .relations = wiring->relations};
    Filtering filtering = {wiring, record, .kinds = dict_create(), .survivors = dict_create()};
    record_init(&filtering.passed, NULL, NULL);
    source_recording_start(&filtering.recording, source, &whole, wiring, true);
    reading_run(&whole, source, record);
    wiring->relations = whole.relations;
    whole.relations = (Relations){0};
    if (record->health.failure == NULL) {
        record->health.failure = source_recording_failure(&filtering.recording);
    }
    if (record->health.failure == NULL) {
        replay(&filtering);
    } else {
        replay_end(&filtering.recording, wiring, record->health.failure);
    }
    source_recording_release(&filtering.recording);
    record_release(&filtering.passed);
    dict_destroy(filtering.kinds);
    dict_destroy(filtering.survivors);
    wiring_release(&whole);
}
