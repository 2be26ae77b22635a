/* The engine that runs the warehouse's SQL on a Trino cluster, over the same Parquet files. */
#ifndef LIB_WAREHOUSE_TRINO_TRINO_H
#define LIB_WAREHOUSE_TRINO_TRINO_H

#include "lib/warehouse/query/engine.h"

/* clang-format off */
#define TRINO_OPTIONS \
    {.name = "trino_url", .environment = "TRINO_URL", \
     .help = "The coordinator's address, for engine = trino."}, \
    {.name = "trino_user", .environment = "TRINO_USER", .fallback = "perfreport", \
     .help = "Whom Trino runs the queries as."}, \
    {.name = "trino_password", .environment = "TRINO_PASSWORD", .secret = true, \
     .help = "That user's password."}, \
    {.name = "trino_token", .environment = "TRINO_TOKEN", .secret = true, \
     .help = "A bearer token, in place of a password."}, \
    {.name = "trino_catalog", .fallback = "hive", \
     .help = "A catalog with the Hive connector."}, \
    {.name = "trino_schema", \
     .help = "Where the tables are registered; by default a name made from the root."}, \
    {.name = "trino_register", .type = PR_OPTION_FLAG, .fallback = "yes", \
     .help = "Create missing tables and synchronise their partitions."}, \
    {.name = "trino_timeout", .type = PR_OPTION_DURATION, .fallback = "1h", .min = 0.1, \
     .max = 604800, .help = "Cancel a statement that takes longer."}
/* clang-format on */

/* Reads the source's TRINO_OPTIONS. Nothing is sent yet. NULL on failure. */
Engine *trino_open(PrSource *source, PrError *error);

#endif
