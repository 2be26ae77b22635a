/* Rows for option tables, shared by the source, the subcommands and the playbooks. */
#ifndef LIB_WAREHOUSE_OPTIONS_H
#define LIB_WAREHOUSE_OPTIONS_H

#include "lib/warehouse/trino/trino.h"

/* clang-format off */
#define STORE_OPTIONS                                                                              \
    {.name = "root", .type = PR_OPTION_PATH,                                                       \
     .help = "The warehouse: a folder, or s3://BUCKET/PREFIX."},                                   \
    {.name = "contract", .type = PR_OPTION_PATH,                                                   \
     .help = "A contract file; by default the one that the warehouse keeps."},                     \
    {.name = "s3_endpoint", .environment = "AWS_ENDPOINT_URL_S3, AWS_ENDPOINT_URL",                \
     .help = "The address of the S3 service."},                                                    \
    {.name = "s3_region", .environment = "AWS_REGION, AWS_DEFAULT_REGION",                         \
     .fallback = "us-east-1", .help = "The region that requests are signed for."},                 \
    {.name = "s3_access_key", .environment = "AWS_ACCESS_KEY_ID", .help = "The S3 key's id."},     \
    {.name = "s3_secret_key", .environment = "AWS_SECRET_ACCESS_KEY", .secret = true,              \
     .help = "The S3 key's secret."},                                                              \
    {.name = "s3_session_token", .environment = "AWS_SESSION_TOKEN", .secret = true,               \
     .help = "The token of a temporary S3 key."},                                                  \
    {.name = "s3_part_size", .type = PR_OPTION_INTEGER, .fallback = "16", .min = 5, .max = 1024,   \
     .help = "Larger files go to S3 in parts of this many MiB."}

#define ENGINE_OPTIONS                                                                             \
    STORE_OPTIONS,                                                                                 \
    {.name = "engine", .fallback = "duckdb", .choices = "duckdb, trino",                           \
     .help = "What runs the SQL."},                                                                \
    TRINO_OPTIONS

#define SESSION_OPTIONS                                                                            \
    ENGINE_OPTIONS,                                                                                \
    {.name = "record", .type = PR_OPTION_FLAG, .fallback = "yes",                                  \
     .help = "Record the queries and their runs, for verify, trace and prune."},                   \
    {.name = "ingest", .type = PR_OPTION_PATH,                                                     \
     .help = "A run's folder, or a glob of them, to ingest first under the folder's name."}
/* clang-format on */

#endif
