/* A query with its parameters, as options give it and as the warehouse records it. */
#ifndef LIB_WAREHOUSE_QUERY_SPEC_H
#define LIB_WAREHOUSE_QUERY_SPEC_H

#include "lib/warehouse/query/engine.h"
#include "lib/warehouse/warehouse.h"

/* The keys of a report's provenance. An input run's value is its id, a blank and its digest. */
#define PROVENANCE_QUERY "query_spec_digest"
#define PROVENANCE_RUN "input_run"
#define PROVENANCE_PRUNED_RUN "pruned_run" /* it had only its lineage row */

/* Its strings last as long as the context. */
typedef struct QuerySpec {
    const char *sql;
    EngineParameter *parameters;
    size_t parameter_count;
    Names runs;
} QuerySpec;

/* `sql` may be NULL to take it from the options too. Release the spec either way. */
bool spec_from_options(Context *context, const char *sql, QuerySpec *spec);
void spec_add_parameter(QuerySpec *spec, EngineParameter parameter);
void spec_release(QuerySpec *spec);
/* As the `param` option would give it. */
const char *parameter_text(Context *context, EngineParameter parameter);

/* The text whose digest is query_spec_digest. */
const char *spec_record(Context *context, const QuerySpec *spec);
const char *spec_key(Context *context, const char *digest);
/* Fails unless the record is there and has that digest. Release the spec either way. */
bool spec_load(const Warehouse *warehouse, const char *digest, QuerySpec *spec);

#endif
