#include "lib/warehouse/query/session.h"

#include "lib/warehouse/ingest.h"
#include "lib/warehouse/query/lineage.h"
#include "lib/warehouse/query/statement.h"
#include "lib/warehouse/trino/trino.h"

#include <stdlib.h>
#include <unistd.h>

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

/* A source with the option `playbook` is one. */
static bool check_playbook(const Session *session)
{
    const Context *context = &session->context;
    const char *name = option(context, "playbook");
    Names listed = session->warehouse.contract.playbooks;
    for (size_t i = 0; i < listed.count; i++) {
        if (pr_text_equal_any_case(pr_text_of(listed.items[i]), pr_text_of(name))) {
            return true;
        }
    }
    return name == NULL ||
           pr_fail(context->error, "the contract's scenario_playbooks does not list %s", name);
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
    if (!ok || !check_playbook(session) || !open_engine(session, count > 0)) {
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

bool session_bind(Context *context, const SessionQuery *query, QuerySpec *spec)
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

bool session_execute(Session *session, const QuerySpec *spec, const char *result,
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
    result.is_idle = !query->is_published || !pr_option_flag(context->source, "record");
    QuerySpec spec = {.sql = statement_accept(context, query->sql)};
    bool ok = spec.sql != NULL && session_bind(context, query, &spec) &&
              choose_runs(session, query, &spec) &&
              watch_execute(session, &spec, query->table, &result) &&
              (!query->is_published || lineage_record(session, query, &spec, &result));
    watch_close(&result);
    spec_release(&spec);
    if (ok) {
        error->message[0] = '\0';
    }
    return ok;
}
