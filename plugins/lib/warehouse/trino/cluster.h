/* Trino's client protocol: submit a statement, follow its pages, and cancel it if need be. */
#ifndef LIB_WAREHOUSE_TRINO_CLUSTER_H
#define LIB_WAREHOUSE_TRINO_CLUSTER_H

#include <perfreport/kit.h>

/* Set `host` and `source`, and start the rest from zeros. */
typedef struct Cluster {
    PrSource *source;
    PrHttpClient *client;
    PrHttpClient *hasty_client; /* for cancelling: one short attempt */
    const char *catalog;
    const char *failure; /* the errorName of the latest statement, or NULL. Interned */
} Cluster;

typedef struct Request {
    const char *sql;
    const char *schema;         /* of bare table names; may be NULL */
    const char *result;         /* the table name that the receiver is given */
    const PrReceiver *receiver; /* NULL drops the rows */
} Request;

bool cluster_open(Cluster *cluster, PrError *error);
/* Also after a failed open. */
void cluster_close(Cluster *cluster);

/* The statement must be safe to repeat. It may fail after some rows were received. */
bool cluster_run(Cluster *cluster, const Request *request, PrError *error);

#endif
