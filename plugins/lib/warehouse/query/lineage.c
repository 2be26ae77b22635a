#include "lib/warehouse/query/lineage.h"

#include "lib/warehouse/query/narrow.h"
#include "lib/warehouse/query/statement.h"
#include "lib/warehouse/raw/holds.h"

#include <stdlib.h>

/* How often a query may be repeated to find its runs. Each time costs Trino a second or so. */
enum { LOCAL_BUDGET = 48, CLUSTER_BUDGET = 8 };

static bool watch_columns(void *argument, const char *table, const PrColumn *columns, size_t count,
                          PrError *error)
{
    Watch *watch = argument;
    watch->types = pr_allocate(count, sizeof(PrType));
    watch->column_count = count;
    for (size_t i = 0; i < count; i++) {
        watch->types[i] = columns[i].type;
        if (columns[i].type == PR_TEXT && same(columns[i].name, "run_id")) {
            watch->id_column = i;
        }
    }
    return watch->next.open == NULL ||
           watch->next.open(watch->next.context, table, columns, count, error);
}

/* Text is interned, so its address stands for it. */
static uint64_t fingerprint_row(const Watch *watch, const PrValue *const *values, size_t row)
{
    uint64_t fingerprint = 0;
    for (size_t i = 0; i < watch->column_count; i++) {
        PrValue value = values[i][row];
        uint64_t bits =
            watch->types[i] == PR_TEXT ? (uintptr_t)value.text : (uint64_t)value.integer;
        fingerprint = watch->types[i] == PR_REAL ? fingerprint_number(fingerprint, value.real)
                                                 : fingerprint_bits(fingerprint, bits);
    }
    return fingerprint;
}

static bool watch_rows(void *argument, const char *table, const PrValue *const *values,
                       size_t count, PrError *error)
{
    Watch *watch = argument;
    const PrValue *ids = watch->id_column != PR_NOT_FOUND ? values[watch->id_column] : NULL;
    for (size_t i = 0; !watch->is_idle && i < count; i++) {
        watch->fingerprint += fingerprint_row(watch, values, i);
        if (ids != NULL && ids[i].text != NULL && (i == 0 || ids[i].text != ids[i - 1].text)) {
            pr_dict_add(watch->ids, pr_text_of(ids[i].text));
        }
    }
    return watch->next.rows == NULL ||
           watch->next.rows(watch->next.context, table, values, count, error);
}

Watch watch_open(PrReceiver next)
{
    return (Watch){next, .id_column = PR_NOT_FOUND, .ids = pr_dict_create()};
}

bool watch_execute(Session *session, const QuerySpec *spec, const char *result, Watch *watch)
{
    return session_execute(session, spec, result, &(PrReceiver){watch, watch_columns, watch_rows});
}

void watch_close(Watch *watch)
{
    pr_dict_destroy(watch->ids);
    free(watch->types);
}

static bool has_seen(const Watch *watch, const KnownRun *run)
{
    return pr_dict_find(watch->ids, pr_text_of(run->name.id)) != PR_NOT_FOUND;
}

static bool names_table(const char *sql, TableId first, TableId end)
{
    while (first < end && !statement_names(sql, table_name(first))) {
        first++;
    }
    return first < end;
}

/* The runs that the tables held for a query, those that its result names first. */
typedef struct Suspects {
    Session *session;
    const QuerySpec *spec;
    KnownRun **runs;
    size_t count;
    size_t named;
} Suspects;

static void add_suspects(Suspects *suspects, const Watch *result, bool are_named)
{
    Inventory *inventory = &suspects->session->inventory;
    for (KnownRun *run = inventory->runs; run < inventory->runs + inventory->count; run++) {
        if (run->is_chosen && has_seen(result, run) == are_named) {
            suspects->runs[suspects->count++] = run;
        }
    }
}

static void choose(const Suspects *suspects, const bool *chosen)
{
    suspects->session->inventory.has_choice = true;
    for (size_t i = 0; i < suspects->count; i++) {
        suspects->runs[i]->is_chosen = chosen[i];
    }
}

static uint64_t run_over(void *argument, const bool *chosen)
{
    const Suspects *suspects = argument;
    Watch watch = watch_open((PrReceiver){0});
    choose(suspects, chosen);
    bool ok = watch_execute(suspects->session, suspects->spec, "trial", &watch);
    watch_close(&watch);
    return watch.fingerprint + !ok;
}

/* One query tells which runs pass the WHERE of a plain SELECT. */
static bool probe(const Suspects *suspects, const SessionQuery *query, bool *counts)
{
    Context *context = &suspects->session->context;
    Watch passed = watch_open((PrReceiver){0});
    QuerySpec spec = {.sql = statement_run_probe(context, suspects->spec->sql)};
    bool ok = spec.sql != NULL && session_bind(context, query, &spec) &&
              watch_execute(suspects->session, &spec, query->table, &passed) &&
              passed.id_column != PR_NOT_FOUND;
    for (size_t i = 0; ok && i < suspects->count; i++) {
        counts[i] = has_seen(&passed, suspects->runs[i]);
    }
    spec_release(&spec);
    watch_close(&passed);
    return ok;
}

/* Leaves chosen only the runs that the result draws on, and any that could not be ruled out. */
static void choose_inputs(Session *session, const SessionQuery *query, const QuerySpec *spec,
                          const Watch *result)
{
    Suspects suspects = {session, spec,
                         .runs = pr_allocate(session->inventory.count, sizeof(KnownRun *))};
    add_suspects(&suspects, result, true);
    suspects.named = suspects.count;
    add_suspects(&suspects, result, false);
    bool *counts = pr_allocate(suspects.count, sizeof *counts);
    if (suspects.named < suspects.count) {
        if (!probe(&suspects, query, counts)) {
            narrow((Experiment){&suspects, run_over, suspects.count, suspects.named,
                                result->fingerprint,
                                session->is_local ? LOCAL_BUDGET : CLUSTER_BUDGET},
                   counts);
        }
        choose(&suspects, counts);
    }
    free(counts);
    free(suspects.runs);
}

/* Adds the ids of those whose raw files the figures rest on. */
static void name_inputs(const Session *session, const char *table, Names *ids)
{
    PrSource *source = session->context.source;
    for (size_t i = 0; i < session->inventory.count; i++) {
        const KnownRun *run = &session->inventory.runs[i];
        if (run->is_chosen) {
            pr_provenance(source, table, run->is_warm ? PROVENANCE_RUN : PROVENANCE_PRUNED_RUN,
                          pr_keep_format(source, "%s %s", run->name.id, run->name.digest));
        }
        if (run->is_chosen && run->is_warm) {
            names_add(ids, run->name.id);
        }
    }
}

/* Looking first lets one who may only read repeat a recorded query. */
static bool store_record(const Warehouse *warehouse, const char *record, const char *digest)
{
    const char *key = spec_key(warehouse->context, digest);
    const char *known = NULL;
    bool taken = false;
    return store_get_text(warehouse->store, key, &known) &&
           (known != NULL || store_put_text(warehouse->store, key, record, &taken));
}

bool lineage_record(Session *session, const SessionQuery *query, const QuerySpec *spec,
                    const Watch *result)
{
    Context *context = &session->context;
    const Warehouse *warehouse = &session->warehouse;
    const Contract *contract = &warehouse->contract;
    const char *record = spec_record(context, spec);
    const char *digest = digest_text(context, record);
    if (digest == NULL) {
        return false;
    }
    if (warehouse->store == NULL || contract->has_query_digest) {
        pr_provenance(context->source, query->table, PROVENANCE_QUERY, digest);
    }
    if (result->is_idle || !warehouse->exists || pr_settings(context->source)->no_files) {
        return true;
    }
    Names ids = {0};
    if (query->run_count == 0 && names_table(spec->sql, 0, TABLE_SOFTWARE)) {
        choose_inputs(session, query, spec, result);
    }
    if (names_table(spec->sql, 0, TABLE_COUNT)) {
        name_inputs(session, query->table, &ids);
    }
    if (contract->has_query_digest && !store_record(warehouse, record, digest)) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "the query is not recorded, so its figures cannot be traced: %s",
                context->error->message);
    } else if (contract->is_traceable && !publication_set(warehouse, digest, ids, true)) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "prune will not know that this report rests on its runs: %s",
                context->error->message);
    }
    free(ids.items);
    return true;
}
