/* Feeding one team's job. Nothing reaches it that is not known to be the team's. */
#include "base/intern.h"
#include "plan/review.h"
#include "report/blocks/source_silence.h"
#include "teams/shares.h"
#include "teams/team_findings.h"
#include "teams/team_plan.h"
#include "text/text.h"

typedef struct Team {
    Teams *teams;
    size_t number;
    PrEntity entity;
    Job *job;
} Team;

static const SharedSource *find_source(const Teams *teams, const SourcePlan *plan)
{
    const SharedSource *source = teams->sources;
    while (source->recording.source != plan) {
        source++;
    }
    return source;
}

static bool is_silent(const Teams *teams, const SharedSource *source)
{
    PrArena arena = {0};
    Finding unused;
    bool is = source_silence(teams->whole->wiring.plan, source->recording.source, source->record,
                             &arena, &unused);
    arena_release(&arena);
    return is;
}

/* A source that failed or is silent may be hiding the team's rows, so the team is told. */
static bool has_source(const Team *team, const SharedSource *source)
{
    bool has_clues = false;
    for (size_t i = 0; i < source->recording.count; i++) {
        has_clues |= source->tables[i].clues.count > 0;
        if (share_of(&source->tables[i], team->number).is_in_period) {
            return true;
        }
    }
    return source->record->health.failure != NULL || (has_clues && is_silent(team->teams, source));
}

static Presence has_table(const void *context, const SourcePlan *plan, const char *table)
{
    const Team *team = context;
    const SharedSource *source = find_source(team->teams, plan);
    if (!has_source(team, source)) {
        return PRESENCE_NONE;
    }
    if (table == NULL || source->record->health.failure != NULL ||
        source_is_remade(plan, source->record) || text_equal(table, "findings")) {
        return PRESENCE_ROWS;
    }
    for (size_t i = 0; i < source->recording.count; i++) {
        const SharedTable *shared = &source->tables[i];
        if (shared->clues.count > 0 &&
            text_equal(source_recording_name(&source->recording, i), table)) {
            return share_of(shared, team->number).is_in_period ? PRESENCE_ROWS : PRESENCE_EMPTY;
        }
    }
    return PRESENCE_NONE;
}

static bool feed_table(const Team *team, const SharedSource *source, size_t index,
                       SourceRecord *counted, PrError *error)
{
    Recording *rows = source->recording.tables[index];
    const SharedTable *table = &source->tables[index];
    const Schema *schema = recording_schema(rows);
    Wiring *wiring = &team->job->wiring;
    Node *root = wiring_root(wiring, source->recording.source,
                             source_recording_name(&source->recording, index));
    node_open(root, schema);
    Share share = share_of(table, team->number);
    for (size_t b = 0; b < share.count; b++) {
        Batch batch;
        Owners owners[BATCH_ROWS];
        bool keeps[BATCH_ROWS] = {0};
        if (!recording_read(rows, share.batches[b], &batch, error)) {
            return false;
        }
        membership_of_rows(&team->teams->membership, schema, table->clues, &batch, owners);
        for (size_t row = 0; row < batch.rows; row++) {
            keeps[row] = owners_include(owners[row], team->number);
        }
        recording_keep(rows, keeps, &batch);
        if (counted != NULL) {
            record_count_rows(counted, schema, &batch, &wiring->plan->settings.period);
        }
        node_push(root, &batch);
    }
    node_finish(root);
    return true;
}

/* Names of files and places of faults may be another team's, so only their sum is told. How fresh
 * the source is does not depend on when the team last used it. */
static void copy_health(SourceRecord *record, const SourceRecord *whole)
{
    const SourceHealth *health = &whole->health;
    record->health.first = health->first;
    record->health.last = health->last;
    record->rows_in_period = whole->rows_in_period;
    record->health.rows = whole->rows_in_period > 0 ? record->health.rows : health->rows;
    bool has_warning = health->skipped_rows > 0;
    for (size_t i = 0; i < health->remark_count; i++) {
        has_warning |= health->remarks[i].severity >= PR_WARNING;
    }
    if (has_warning) {
        const char *message =
            intern_format("some of its data was skipped or is in doubt; %s", SEE_WHOLE_REPORT);
        record_add_remark(record, (Remark){PR_WARNING, .message = message});
    }
}

/* `record` is NULL for a source that the team's report leaves out. A review may still read it. */
static bool feed_source(const Team *team, const SharedSource *source, SourceRecord *record,
                        PrError *error)
{
    Wiring *wiring = &team->job->wiring;
    const SourceRecording *recording = &source->recording;
    if (source->record->health.failure != NULL && record != NULL) {
        record->health.failure = SEE_WHOLE_REPORT;
        replay_end(recording, wiring, SEE_WHOLE_REPORT);
        return true;
    }
    bool is_remade = record != NULL && source_is_remade(recording->source, source->record);
    if (is_remade) {
        node_keep(wiring_root(wiring, recording->source, source_recording_name(recording, 0)),
                  SIZE_MAX);
    }
    for (size_t i = 0; i < recording->count; i++) {
        SourceRecord *counted = record != NULL && record->health.rows == 0 ? record : NULL;
        if (source->tables[i].clues.count > 0 && !feed_table(team, source, i, counted, error)) {
            return false;
        }
    }
    if (record != NULL) {
        copy_health(record, source->record);
    }
    if (is_remade) {
        replay_remake(wiring, recording->source, record);
        return true;
    }
    if (record != NULL) {
        Audience audience = {team->entity, &team->teams->whole->wiring.relations,
                             &wiring->plan->settings.period, &record->facts.arena};
        replay_findings(recording, &source->record->facts, audience_is_told, &audience, wiring,
                        &record->facts);
    }
    replay_end(recording, wiring, NULL);
    return true;
}

bool teams_start_job(Teams *teams, size_t index, Job *job, PrError *error)
{
    const Wiring *whole = &teams->whole->wiring;
    size_t number = teams->reported[index];
    Team team = {teams, number, {teams->membership.kind, teams->membership.names[number]}, job};
    arena_release(&teams->job_arena);
    const Plan *plan = team_plan(whole->plan, team.entity, has_table, &team, &teams->job_arena);
    if (!job_start(job, plan, error) || !reviews_wire(&job->wiring, error)) {
        return false;
    }
    job_tolerate_bad_data(job);
    relations_narrow(&whole->relations, team.entity, &job->wiring.relations);
    for (size_t i = 0, own = 0; i < whole->plan->source_count; i++) {
        bool is_own = own < plan->source_count && plan->sources[own] == whole->plan->sources[i];
        if (!feed_source(&team, &teams->sources[i], is_own ? &job->records[own++] : NULL, error)) {
            return false;
        }
    }
    return reviews_run(&job->wiring, job->records) ||
           error_set(error, "%s", job->wiring.graph.halt.message);
}
