/* Queries over a warehouse or Parquet files, with their lineage. */
#ifndef LIB_WAREHOUSE_QUERY_SESSION_H
#define LIB_WAREHOUSE_QUERY_SESSION_H

#include "lib/warehouse/query/engine.h"

typedef struct Session Session;

typedef struct SessionQuery {
    const char *table; /* the receiver is given this name, and provenance is recorded under it */
    const char *sql;
    const EngineParameter *parameters; /* those that the SQL does not name are passed over */
    size_t parameter_count;
    const char *const *runs; /* the tables hold only these, each of which must exist; none is all */
    size_t run_count;
    bool is_published; /* store the query, and record its digest and input runs for the report */
} SessionQuery;

/* Reads the source's SESSION_OPTIONS (warehouse/options.h). NULL on failure. */
Session *session_open(PrSource *source, PrError *error);
/* The same, and the source's paths are Parquet files that SQL may read, or else the root. */
Session *session_open_paths(PrSource *source, PrError *error);
/* Accepts NULL. */
void session_close(Session *session);

/* May fail after some rows were received. */
bool session_query(Session *session, const SessionQuery *query, const PrReceiver *receiver,
                   PrError *error);

#endif
