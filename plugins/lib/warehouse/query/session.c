#include "lib/warehouse/query/session.h"

#include "lib/warehouse/ingest.h"
#include "lib/warehouse/query/inventory.h"
#include "lib/warehouse/query/spec.h"
#include "lib/warehouse/query/statement.h"
#include "lib/warehouse/trino/trino.h"

#include <stdlib.h>
#include <unistd.h>

struct Session {
    Context context;
    Warehouse warehouse; /* without a store if there are only files */
    Inventory inventory;
    Engine *engine;
    bool is_local;
};

/* Collects the values of a result's column run_id, and passes the result on. */
typedef struct Watch {
    PrReceiver next;
    PrDict *ids;
    size_t column; /* or PR_NOT_FOUND */
} Watch;

static bool is_root(Context *context, const char *path)
{
    return strstr(path, "://") != NULL ||
           access(pr_keep_format(context->source, "%s/" LAYOUT_KEY, path), F_OK) == 0;
}

static bool open_engine(Session *session, bool has_files)
{
    Context *context = &session->context;
    session->is_local = !same(option(context, "engine"), "trino");
    if (!session->is_local && has_files) {
        return pr_fail(context->error,
                       "Trino reads only the warehouse's tables, not the files under `path`");
    }
    const PrFile *files = NULL;
    size_t count = 0;
    if (has_files && !pr_files(context->source, PR_FILES_ALL, &files, &count, context->error)) {
        return false;
    }
    session->engine = session->is_local ? embedded_open(context->source, files, count)
                                        : trino_open(context->source, context->error);
    return session->engine != NULL;
}

static bool open_warehouse(Session *session, const char *root)
{
    Warehouse *warehouse = &session->warehouse;
    const char *pattern = option(&session->context, "ingest");
    return warehouse_open(&session->context, root,
                          pattern != NULL ? OPEN_OR_PREPARE : OPEN_EXISTING, warehouse) &&
           (pattern == NULL || ingest_matching(warehouse, pattern)) &&
           inventory_open(warehouse, &session->inventory);
}

static Session *open_session(PrSource *source, bool takes_paths, PrError *error)
{
    Session *session = pr_allocate(1, sizeof *session);
    Context *context = &session->context;
    *context = (Context){source, .error = error};
    size_t count = 0;
    const char *const *paths = takes_paths ? pr_paths(source, &count) : NULL;
    const char *root = option(context, "root");
    if (root == NULL && count == 1 && is_root(context, paths[0])) {
        root = paths[0];
        count = 0;
    }
    bool ok = (root == NULL && count > 0) || open_warehouse(session, root);
    if (!ok || !open_engine(session, count > 0)) {
        session_close(session);
        return NULL;
    }
    return session;
}

Session *session_open(PrSource *source, PrError *error)
{
    return open_session(source, false, error);
}

Session *session_open_paths(PrSource *source, PrError *error)
{
    return open_session(source, true, error);
}

void session_close(Session *session)
{
    if (session == NULL) {
        return;
    }
    if (session->engine != NULL) {
        session->engine->close(session->engine);
    }
    inventory_release(&session->inventory);
    warehouse_close(&session->warehouse);
    context_close(&session->context);
    free(session);
}

/* Takes the parameters that spec->sql names. */
static bool bind_parameters(Context *context, const SessionQuery *query, QuerySpec *spec)
{
    Names names = {0};
    statement_parameters(context, spec->sql, &names);
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        size_t given = 0;
        while (given < query->parameter_count &&
               !same(query->parameters[given].name, names.items[i])) {
            given++;
        }
        if (given < query->parameter_count) {
            spec_add_parameter(spec, query->parameters[given]);
        } else {
            ok = pr_fail(context->error, "the SQL has $%s, but no param gives it a value",
                         names.items[i]);
        }
    }
    free(names.items);
    return ok;
}

static bool execute(Session *session, const QuerySpec *spec, const char *result,
                    const PrReceiver *receiver)
{
    EngineTable tables[TABLE_COUNT];
    EngineQuery query = {spec->sql, spec->parameters, spec->parameter_count, tables,
                         .result = result};
    bool needs_runs = false;
    /* Backwards, since the conditions of the others may name the first. */
    for (TableId table = TABLE_COUNT; session->warehouse.store != NULL && table-- > 0;) {
        if (!statement_names(spec->sql, table_name(table)) && !(table == TABLE_RUN && needs_runs)) {
            continue;
        }
        EngineTable *added = &tables[query.table_count++];
        if (!inventory_table(&session->inventory, table, session->is_local, added)) {
            return false;
        }
        needs_runs |= statement_names(added->condition, table_name(TABLE_RUN));
    }
    return session->engine->query(session->engine, &query, receiver, session->context.error);
}

static bool watch_columns(void *argument, const char *table, const PrColumn *columns, size_t count,
                          PrError *error)
{
    Watch *watch = argument;
    for (size_t i = 0; i < count; i++) {
        watch->column =
            columns[i].type == PR_TEXT && same(columns[i].name, "run_id") ? i : watch->column;
    }
    return watch->next.open == NULL ||
           watch->next.open(watch->next.context, table, columns, count, error);
}

static bool watch_rows(void *argument, const char *table, const PrValue *const *values,
                       size_t count, PrError *error)
{
    Watch *watch = argument;
    for (size_t i = 0; watch->column != PR_NOT_FOUND && i < count; i++) {
        const PrValue *ids = values[watch->column];
        if (ids[i].text != NULL && (i == 0 || ids[i].text != ids[i - 1].text)) {
            pr_dict_add(watch->ids, pr_text_of(ids[i].text));
        }
    }
    return watch->next.rows == NULL ||
           watch->next.rows(watch->next.context, table, values, count, error);
}

static Watch watch_open(PrReceiver next)
{
    return (Watch){next, pr_dict_create(), PR_NOT_FOUND};
}

static bool execute_watched(Session *session, const QuerySpec *spec, const char *result,
                            Watch *watch)
{
    return execute(session, spec, result, &(PrReceiver){watch, watch_columns, watch_rows});
}

static bool has_seen(const Watch *watch, const KnownRun *run)
{
    return pr_dict_find(watch->ids, pr_text_of(run->name.id)) != PR_NOT_FOUND;
}

static bool has_seen_all(const Watch *watch, const Inventory *inventory)
{
    for (size_t i = 0; i < inventory->count; i++) {
        if (inventory->runs[i].is_chosen && !has_seen(watch, &inventory->runs[i])) {
            return false;
        }
    }
    return true;
}

static bool names_table(const char *sql, TableId first, TableId end)
{
    while (first < end && !statement_names(sql, table_name(first))) {
        first++;
    }
    return first < end;
}

/* Every run that the tables held counts as an input, unless a probe shows otherwise. None is needed
 * if the result names them all. */
static void record_input_runs(Session *session, const SessionQuery *query, const char *sql,
                              const Watch *result)
{
    Context *context = &session->context;
    Watch probe = watch_open((PrReceiver){0});
    bool may_narrow = query->run_count == 0 && names_table(sql, 0, TABLE_SOFTWARE) &&
                      !has_seen_all(result, &session->inventory);
    QuerySpec spec = {.sql = may_narrow ? statement_run_probe(context, sql) : NULL};
    bool is_probed = spec.sql != NULL && bind_parameters(context, query, &spec) &&
                     execute_watched(session, &spec, query->table, &probe) &&
                     probe.column != PR_NOT_FOUND;
    for (size_t i = 0; i < session->inventory.count; i++) {
        const KnownRun *run = &session->inventory.runs[i];
        if (run->is_chosen && (!is_probed || has_seen(&probe, run))) {
            pr_provenance(context->source, query->table, PROVENANCE_RUN,
                          pr_keep_format(context->source, "%s %s", run->name.id, run->name.digest));
        }
    }
    spec_release(&spec);
    pr_dict_destroy(probe.ids);
}

static bool publish(Session *session, const SessionQuery *query, const QuerySpec *spec,
                    const Watch *result)
{
    Context *context = &session->context;
    Store *store = session->warehouse.store;
    const char *record = spec_record(context, spec);
    const char *digest = digest_text(context, record);
    if (digest == NULL) {
        return false;
    }
    pr_provenance(context->source, query->table, PROVENANCE_QUERY, digest);
    if (store == NULL || pr_settings(context->source)->no_files) {
        return true;
    }
    /* Looking first lets one who may only read repeat a recorded query. */
    const char *key = spec_key(context, digest);
    const char *known = NULL;
    bool taken = false;
    if (session->warehouse.exists &&
        (!store_get_text(store, key, &known) ||
         (known == NULL && !store_put_text(store, key, record, &taken)))) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "the query is not recorded, so its figures cannot be traced: %s",
                context->error->message);
    }
    if (names_table(spec->sql, 0, TABLE_COUNT)) {
        record_input_runs(session, query, spec->sql, result);
    }
    return true;
}

static bool choose_runs(Session *session, const SessionQuery *query, QuerySpec *spec)
{
    for (size_t i = 0; i < query->run_count; i++) {
        names_add(&spec->runs, query->runs[i]);
    }
    if (session->warehouse.store == NULL) {
        return query->run_count == 0 ||
               pr_fail(session->context.error, "`runs` needs a warehouse's `root`");
    }
    return inventory_choose(&session->inventory, query->runs, query->run_count,
                            statement_names(spec->sql, table_name(TABLE_LINEAGE)));
}

bool session_query(Session *session, const SessionQuery *query, const PrReceiver *receiver,
                   PrError *error)
{
    Context *context = &session->context;
    context->error = error;
    Watch result = watch_open(*receiver);
    QuerySpec spec = {.sql = statement_accept(context, query->sql)};
    bool ok = spec.sql != NULL && bind_parameters(context, query, &spec) &&
              choose_runs(session, query, &spec) &&
              execute_watched(session, &spec, query->table, &result) &&
              (!query->is_published || publish(session, query, &spec, &result));
    pr_dict_destroy(result.ids);
    spec_release(&spec);
    if (ok) {
        error->message[0] = '\0';
    }
    return ok;
}
