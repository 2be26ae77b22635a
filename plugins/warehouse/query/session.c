#include "warehouse/query/session.h"

#include "warehouse/ingest.h"
#include "warehouse/query/inventory.h"
#include "warehouse/query/spec.h"
#include "warehouse/query/statement.h"
#include "warehouse/trino/trino.h"

#include <stdlib.h>
#include <unistd.h>

struct Session {
    Context context;
    Warehouse warehouse; /* without a store if there are only files */
    Inventory inventory;
    Engine *engine;
    bool is_local;
};

/* The runs that a probe names. */
typedef struct Probe {
    const PrDictApi *dict;
    PrDict *ids;
} Probe;

static bool is_root(Context *context, const char *path)
{
    return strstr(path, "://") != NULL ||
           access(keep_format(context, "%s/" LAYOUT_KEY, path), F_OK) == 0;
}

static bool open_engine(Session *session, bool has_files)
{
    Context *context = &session->context;
    const PrHost *host = context->host;
    session->is_local = !same(option(context, "engine"), "trino");
    if (!session->is_local && has_files) {
        return fail(context, "Trino reads only the warehouse's tables, not the files under `path`");
    }
    const PrFile *files = NULL;
    size_t count = 0;
    if (has_files &&
        !host->source->files(context->source, PR_FILES_ALL, &files, &count, context->error)) {
        return false;
    }
    session->engine = session->is_local ? embedded_open(host, files, count)
                                        : trino_open(host, context->source, context->error);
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

static Session *open_session(const PrHost *host, PrSource *source, bool takes_paths, PrError *error)
{
    Session *session = host->memory->allocate(1, sizeof *session);
    Context *context = &session->context;
    *context = context_open(host, source, error);
    size_t count = 0;
    const char *const *paths = takes_paths ? host->source->paths(source, &count) : NULL;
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

Session *session_open(const PrHost *host, PrSource *source, PrError *error)
{
    return open_session(host, source, false, error);
}

Session *session_open_paths(const PrHost *host, PrSource *source, PrError *error)
{
    return open_session(host, source, true, error);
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
            spec_add_parameter(context, spec, query->parameters[given]);
        } else {
            ok = fail(context, "the SQL has $%s, but no param gives it a value", names.items[i]);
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

static bool open_probe(void *probe, const char *table, const PrColumn *columns, size_t count,
                       PrError *error)
{
    (void)probe;
    (void)table;
    (void)error;
    return count == 1 && columns[0].type == PR_TEXT;
}

static bool take_probed(void *argument, const char *table, const PrValue *const *values,
                        size_t count, PrError *error)
{
    (void)table;
    (void)error;
    Probe *probe = argument;
    for (size_t i = 0; i < count; i++) {
        if (values[0][i].text != NULL) {
            probe->dict->add(probe->ids, pr_text_of(values[0][i].text));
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

/* Without a probe that works, every run that the tables held counts as an input. */
static void record_input_runs(Session *session, const SessionQuery *query, const char *sql)
{
    Context *context = &session->context;
    const PrHost *host = context->host;
    Probe probe = {host->dict, host->dict->create()};
    QuerySpec spec = {.sql = query->run_count == 0 ? statement_run_probe(context, sql) : NULL};
    bool is_probed =
        spec.sql != NULL && names_table(sql, 0, TABLE_SOFTWARE) &&
        bind_parameters(context, query, &spec) &&
        execute(session, &spec, query->table, &(PrReceiver){&probe, open_probe, take_probed});
    for (size_t i = 0; i < session->inventory.count; i++) {
        const KnownRun *run = &session->inventory.runs[i];
        if (run->is_chosen &&
            (!is_probed || host->dict->find(probe.ids, pr_text_of(run->name.id)) != PR_NOT_FOUND)) {
            host->source->provenance(context->source, query->table, PROVENANCE_RUN,
                                     keep_format(context, "%s %s", run->name.id, run->name.digest));
        }
    }
    spec_release(&spec);
    host->dict->destroy(probe.ids);
}

static bool publish(Session *session, const SessionQuery *query, const QuerySpec *spec)
{
    Context *context = &session->context;
    const PrSourceApi *source = context->host->source;
    Store *store = session->warehouse.store;
    const char *record = spec_record(context, spec);
    const char *digest = digest_text(context, record);
    if (digest == NULL) {
        return false;
    }
    source->provenance(context->source, query->table, PROVENANCE_QUERY, digest);
    if (store == NULL || source->settings(context->source)->no_files) {
        return true;
    }
    /* Looking first lets one who may only read repeat a recorded query. */
    const char *key = spec_key(context, digest);
    const char *known = NULL;
    bool taken = false;
    if (session->warehouse.exists &&
        (!store_get_text(store, key, &known) ||
         (known == NULL && !store_put_text(store, key, record, &taken)))) {
        warn(context, "the query is not recorded, so its figures cannot be traced: %s",
             context->error->message);
    }
    if (names_table(spec->sql, 0, TABLE_COUNT)) {
        record_input_runs(session, query, spec->sql);
    }
    return true;
}

static bool choose_runs(Session *session, const SessionQuery *query, QuerySpec *spec)
{
    for (size_t i = 0; i < query->run_count; i++) {
        names_add(&session->context, &spec->runs, query->runs[i]);
    }
    if (session->warehouse.store == NULL) {
        return query->run_count == 0 ||
               fail(&session->context, "`runs` needs a warehouse's `root`");
    }
    return inventory_choose(&session->inventory, query->runs, query->run_count,
                            statement_names(spec->sql, table_name(TABLE_LINEAGE)));
}

bool session_query(Session *session, const SessionQuery *query, const PrReceiver *receiver,
                   PrError *error)
{
    Context *context = &session->context;
    context->error = error;
    QuerySpec spec = {.sql = statement_accept(context, query->sql)};
    bool ok = spec.sql != NULL && bind_parameters(context, query, &spec) &&
              choose_runs(session, query, &spec) &&
              execute(session, &spec, query->table, receiver) &&
              (!query->is_published || publish(session, query, &spec));
    spec_release(&spec);
    if (ok) {
        error->message[0] = '\0';
    }
    return ok;
}
