#include "teams/shares.h"

#include "base/intern.h"
#include "text/text.h"

enum { MOST_TEAMS = 10000 };

Teams *teams_record(Job *whole)
{
    const Plan *plan = whole->wiring.plan;
    const char *kind = options_text(&plan->settings.options, "each");
    if (kind == NULL) {
        return NULL;
    }
    Teams *teams = mem_allocate(1, sizeof *teams);
    teams->whole = whole;
    teams->membership = (Membership){intern_string(kind), .relations = &whole->wiring.relations};
    teams->sources = arena_allocate(&teams->arena, plan->source_count, sizeof(SharedSource));
    for (size_t i = 0; i < plan->source_count; i++) {
        SharedSource *source = &teams->sources[i];
        source_recording_start(&source->recording, plan->sources[i], &whole->wiring, &whole->wiring,
                               false);
        source->record = &whole->records[i];
        source->tables =
            arena_allocate(&teams->arena, source->recording.count, sizeof(SharedTable));
    }
    return teams;
}

void teams_destroy(Teams *teams)
{
    if (teams == NULL) {
        return;
    }
    for (size_t i = 0; i < teams->whole->wiring.plan->source_count; i++) {
        source_recording_release(&teams->sources[i].recording);
    }
    membership_release(&teams->membership);
    arena_release(&teams->arena);
    arena_release(&teams->job_arena);
    free(teams);
}

static void add_to_share(Teams *teams, SharedTable *table, size_t team, size_t batch,
                         bool is_in_period)
{
    while (table->share_count <= team) {
        table->shares =
            arena_append(&teams->arena, table->shares, table->share_count++, sizeof(Share));
    }
    Share *share = &table->shares[team];
    share->is_in_period |= is_in_period;
    if (share->count == 0 || share->batches[share->count - 1] != batch) {
        share->batches = arena_append(&teams->arena, share->batches, share->count, sizeof batch);
        share->batches[share->count++] = batch;
    }
}

static bool is_in_period(const PrPeriod *period, const Schema *schema, size_t column,
                         const Batch *batch, size_t row)
{
    if (column == PR_NOT_FOUND || schema->columns[column].role != PR_ROLE_TIME) {
        return true;
    }
    PrTime time = batch->columns[column][row].integer;
    return time == PR_NULL_INT || (time >= period->start && time < period->end);
}

static bool share_out(Teams *teams, Recording *rows, SharedTable *table, PrError *error)
{
    const PrPeriod *period = &teams->whole->wiring.plan->settings.period;
    const Schema *schema = recording_schema(rows);
    size_t time = schema_time_column(schema);
    table->clues = membership_clues(&teams->membership, schema);
    for (size_t b = 0; table->clues.count > 0 && b < recording_batch_count(rows); b++) {
        Batch batch;
        Owners owners[BATCH_ROWS];
        if (!recording_read(rows, b, &batch, error)) {
            return false;
        }
        membership_of_rows(&teams->membership, schema, table->clues, &batch, owners);
        if (teams->membership.count > MOST_TEAMS) {
            return error_set(error, "`each = %s` gives more reports than the limit of %d",
                             teams->membership.kind, MOST_TEAMS);
        }
        for (size_t row = 0; row < batch.rows; row++) {
            for (size_t i = 0; i < owners[row].count; i++) {
                add_to_share(teams, table, owners[row].teams[i], b,
                             is_in_period(period, schema, time, &batch, row));
            }
        }
    }
    return true;
}

static bool share_source(Teams *teams, SharedSource *source, bool *is_reported, PrError *error)
{
    const SourceRecording *recording = &source->recording;
    if (source->record->health.failure != NULL) {
        return true;
    }
    if (source_recording_failure(recording) != NULL) {
        return error_set(error, "%s", source_recording_failure(recording));
    }
    size_t count = source_is_remade(recording->source, source->record) ? 1 : recording->count;
    for (size_t i = 0; i < count; i++) {
        Recording *rows = recording->tables[i];
        if (rows != NULL && recording_state(rows) == NODE_DONE &&
            !share_out(teams, rows, &source->tables[i], error)) {
            return false;
        }
        for (size_t team = 0; team < source->tables[i].share_count; team++) {
            is_reported[team] |= source->tables[i].shares[team].is_in_period;
        }
    }
    return true;
}

static int compare_teams(const void *a, const void *b, void *membership)
{
    const char *const *names = ((const Membership *)membership)->names;
    return text_compare_natural(names[*(const size_t *)a], names[*(const size_t *)b]);
}

bool teams_find(Teams *teams, size_t *count, PrError *error)
{
    bool is_reported[MOST_TEAMS] = {0};
    for (size_t i = 0; i < teams->whole->wiring.plan->source_count; i++) {
        if (!share_source(teams, &teams->sources[i], is_reported, error)) {
            return false;
        }
    }
    Membership *membership = &teams->membership;
    teams->reported = arena_allocate(&teams->arena, membership->count, sizeof(size_t));
    *count = 0;
    for (size_t team = 0; team < membership->count; team++) {
        if (is_reported[team]) {
            teams->reported[(*count)++] = team;
        }
    }
    qsort_r(teams->reported, *count, sizeof(size_t), compare_teams, membership);
    return *count > 0 ||
           error_set(error,
                     "`each = %s` gives no report: no row of the period has a value in a "
                     "column of that name",
                     membership->kind);
}

const char *const *teams_names(const Teams *teams, size_t *count)
{
    *count = teams->membership.count;
    return teams->membership.names;
}
