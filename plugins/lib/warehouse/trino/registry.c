#include "lib/warehouse/trino/registry.h"

#include "lib/duckdb/duck.h"
#include "lib/warehouse/trino/statement.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { DIGEST_DIGITS = 16, RACE_ATTEMPTS = 3 };

static const char LOCAL_SCHEME[] = "file://";
/* Trino's errorName for a change that another client may have made first. */
static const char RACE_FAILURES[] = "ALREADY_EXISTS SCHEMA_ALREADY_EXISTS TABLE_ALREADY_EXISTS "
                                    "HIVE_PATH_ALREADY_EXISTS HIVE_METASTORE_ERROR";

static bool digest_of(PrText text, PrDigestText *digest, PrError *error)
{
    PrDigest *hash = pr_digest_open(PR_SHA256, error);
    if (hash != NULL) {
        pr_digest_add(hash, text);
        *digest = pr_digest_close(hash);
        digest->hex[DIGEST_DIGITS] = '\0';
    }
    return hash != NULL;
}

/* By default each warehouse has a schema of its own, so that none replaces another's tables. */
static bool choose_schema(Registry *registry, const EngineTable *table, PrError *error)
{
    const char *given = pr_option_text(registry->cluster->source, "trino_schema");
    if (given != NULL) {
        registry->schema = given;
        return given[strspn(given, "abcdefghijklmnopqrstuvwxyz0123456789_")] == '\0' ||
               pr_fail(error, "trino_schema takes lower-case letters, digits and _");
    }
    PrText folder = pr_text_of(table->location);
    folder.size -= pr_text_ends(folder, "/") ? 1 : 0;
    while (folder.size > 0 && !pr_text_ends(folder, "/")) {
        folder.size--;
    }
    PrDigestText digest;
    if (!digest_of(folder, &digest, error)) {
        return false;
    }
    registry->schema = pr_intern_format("perfreport_%s", digest.hex);
    return true;
}

/* Of the table, or of the schema if that is NULL. */
static const char *full_name(const Registry *registry, const char *schema, const char *table)
{
    PrBuffer name = {0};
    sql_add_name(&name, registry->cluster->catalog);
    pr_append(&name, pr_text_of("."));
    sql_add_name(&name, schema);
    if (table != NULL) {
        pr_append(&name, pr_text_of("."));
        sql_add_name(&name, table);
    }
    return pr_buffer_intern(&name);
}

/* Runs `sql` and frees it. Another perfreport may be making the same change at the same moment,
 * after which a repeat finds nothing left to do. */
static bool change(const Registry *registry, char *sql, PrError *error)
{
    Cluster *cluster = registry->cluster;
    bool ok = false;
    bool may_be_race = true;
    for (int attempt = 0; !ok && may_be_race && attempt < RACE_ATTEMPTS; attempt++) {
        ok = cluster_run(cluster, &(Request){.sql = sql}, error);
        may_be_race = pr_word_is_among(pr_text_of(cluster->failure), RACE_FAILURES);
    }
    free(sql);
    return ok;
}

static Registration *find_or_add(Registry *registry, const char *table)
{
    table = pr_intern(pr_text_of(table));
    for (size_t i = 0; i < registry->count; i++) {
        if (registry->tables[i].table == table) {
            return &registry->tables[i];
        }
    }
    registry->tables = pr_array_append(registry->tables, registry->count, sizeof(Registration));
    registry->tables[registry->count].table = table;
    return &registry->tables[registry->count++];
}

static bool check_listing(void *context, const char *table, const PrColumn *columns, size_t count,
                          PrError *error)
{
    (void)context;
    (void)table;
    return (count == 2 && columns[0].type == PR_TEXT && columns[1].type == PR_TEXT) ||
           pr_fail(error, "Trino's list of tables has another form");
}

static bool take_listing(void *context, const char *table, const PrValue *const *values,
                         size_t row_count, PrError *error)
{
    (void)table;
    (void)error;
    for (size_t row = 0; row < row_count; row++) {
        const char *comment = values[1][row].text;
        find_or_add(context, values[0][row].text)->comment = comment != NULL ? comment : "";
    }
    return true;
}

static bool list_tables(Registry *registry, PrError *error)
{
    PrBuffer sql = {0};
    pr_append(&sql, pr_text_of("SELECT table_name, comment FROM "
                               "system.metadata.table_comments WHERE catalog_name = "));
    sql_add_text(&sql, registry->cluster->catalog);
    pr_append(&sql, pr_text_of(" AND schema_name = "));
    sql_add_text(&sql, registry->schema);
    PrReceiver receiver = {registry, check_listing, take_listing};
    bool ok = cluster_run(registry->cluster, &(Request){sql.data, .receiver = &receiver}, error);
    free(sql.data);
    if (ok && registry->count == 0) {
        const char *schema = full_name(registry, registry->schema, NULL);
        ok = change(registry, pr_format("CREATE SCHEMA IF NOT EXISTS %s", schema), error);
    }
    registry->is_listed = ok;
    return ok;
}

/* A table of ours over the same files is made anew when the contract has changed its columns.
 * Any other is left alone. */
static bool create_table(const Registry *registry, const EngineTable *table, const char *name,
                         const char *present, PrError *error)
{
    char *shape = statement_for_table(table, "", "");
    PrDigestText digest;
    bool ok = digest_of(pr_text_of(shape), &digest, error);
    free(shape);
    if (!ok) {
        return false;
    }
    char *mark = pr_format("perfreport table over %s, layout ", table->location);
    const char *comment = pr_intern_format("%s%s", mark, digest.hex);
    bool is_ours = pr_text_starts(pr_text_of(present), mark);
    free(mark);
    if (present == comment) {
        return true;
    }
    if (present != NULL && !is_ours) {
        return pr_fail(error,
                       "Trino has a table %s that is not this warehouse's; choose "
                       "another trino_schema",
                       name);
    }
    if (is_ours && !change(registry, pr_format("DROP TABLE IF EXISTS %s", name), error)) {
        return false;
    }
    return change(registry, statement_for_table(table, name, comment), error);
}

/* Until this is done a query succeeds, and misses the new days' rows. */
static bool sync_partitions(const Registry *registry, const EngineTable *table, PrError *error)
{
    char *sql = pr_format("CALL %s('%s', '%s', 'FULL')",
                          full_name(registry, "system", "sync_partition_metadata"),
                          registry->schema, table->name);
    return change(registry, sql, error);
}

static bool has_no_folder(const EngineTable *table)
{
    return pr_text_starts(pr_text_of(table->location), LOCAL_SCHEME) &&
           access(table->location + strlen(LOCAL_SCHEME), F_OK) != 0 && errno == ENOENT;
}

bool registry_prepare(Registry *registry, const EngineTable *table, const char **name,
                      PrError *error)
{
    const Cluster *cluster = registry->cluster;
    if (registry->schema == NULL && !choose_schema(registry, table, error)) {
        return false;
    }
    *name = has_no_folder(table) ? NULL : full_name(registry, registry->schema, table->name);
    if (*name == NULL || !pr_option_flag(cluster->source, "trino_register")) {
        return true;
    }
    if (!registry->is_listed && !list_tables(registry, error)) {
        return false;
    }
    Registration *known = find_or_add(registry, table->name);
    known->is_current =
        known->is_current || (create_table(registry, table, *name, known->comment, error) &&
                              (!table->is_partitioned || sync_partitions(registry, table, error)));
    return known->is_current;
}

void registry_release(Registry *registry)
{
    free(registry->tables);
}
