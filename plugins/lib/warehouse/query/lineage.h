/* Recording a published query and the runs that it draws on. For session.c alone. */
#ifndef LIB_WAREHOUSE_QUERY_LINEAGE_H
#define LIB_WAREHOUSE_QUERY_LINEAGE_H

#include "lib/warehouse/query/inventory.h"
#include "lib/warehouse/query/session.h"
#include "lib/warehouse/query/spec.h"

struct Session {
    Context context;
    Warehouse warehouse; /* without a store if there are only files */
    Inventory inventory;
    Engine *engine;
    bool is_local;
};

/* Takes note of a result, and passes it on. */
typedef struct Watch {
    PrReceiver next;
    bool is_idle; /* nothing will be recorded, so it only passes it on */
    PrType *types;
    size_t column_count;
    size_t id_column;     /* the one called run_id, or PR_NOT_FOUND */
    PrDict *ids;          /* its values */
    uint64_t fingerprint; /* of the rows, in any order */
} Watch;

/* In session.c. Takes the parameters that spec->sql names. */
bool session_bind(Context *context, const SessionQuery *query, QuerySpec *spec);
bool session_execute(Session *session, const QuerySpec *spec, const char *result,
                     const PrReceiver *receiver);

Watch watch_open(PrReceiver next);
bool watch_execute(Session *session, const QuerySpec *spec, const char *result, Watch *watch);
void watch_close(Watch *watch);

/* After the query has run, and given `result`. */
bool lineage_record(Session *session, const SessionQuery *query, const QuerySpec *spec,
                    const Watch *result);

#endif
