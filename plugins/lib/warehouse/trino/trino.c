#include "lib/warehouse/trino/trino.h"

#include "lib/warehouse/trino/registry.h"
#include "lib/warehouse/trino/statement.h"

#include <stdlib.h>

typedef struct Trino {
    Engine engine;
    Cluster cluster;
    Registry registry;
} Trino;

static bool run_query(Engine *engine, const EngineQuery *query, const PrReceiver *receiver,
                      PrError *error)
{
    Trino *trino = (Trino *)engine;
    const char **names = pr_allocate(query->table_count + 1, sizeof *names);
    bool ok = true;
    for (size_t i = 0; ok && i < query->table_count; i++) {
        ok = registry_prepare(&trino->registry, &query->tables[i], &names[i], error);
    }
    char *sql = ok ? statement_for_query(query, names, error) : NULL;
    Request request = {sql, trino->registry.schema, query->result, receiver};
    ok = sql != NULL && cluster_run(&trino->cluster, &request, error);
    free(sql);
    free(names);
    return ok;
}

static void close_engine(Engine *engine)
{
    Trino *trino = (Trino *)engine;
    registry_release(&trino->registry);
    cluster_close(&trino->cluster);
    free(trino);
}

Engine *trino_open(PrSource *source, PrError *error)
{
    Trino *trino = pr_allocate(1, sizeof *trino);
    trino->engine = (Engine){.query = run_query, .close = close_engine};
    trino->cluster = (Cluster){.source = source};
    trino->registry.cluster = &trino->cluster;
    if (!cluster_open(&trino->cluster, error)) {
        close_engine(&trino->engine);
        return NULL;
    }
    return &trino->engine;
}
