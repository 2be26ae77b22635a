#include "lib/duckdb/database.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

enum { NANOSECONDS_PER_MICROSECOND = 1000 };

bool duck_fail(const char *message, PrError *error)
{
    PrBuffer joined = {0};
    PrText rest = pr_text_of(message);
    while (rest.size > 0) {
        PrText line = pr_text_trim(pr_text_cut(&rest, '\n'));
        if (line.size > 0 && !pr_text_is(line, "^")) {
            pr_append(&joined, pr_text_of(joined.size > 0 ? " " : ""));
            pr_append(&joined, line);
        }
    }
    pr_fail(error, "%s", joined.size > 0 ? joined.data : "DuckDB failed and gave no reason");
    /* For a statement that it cannot prepare, DuckDB gives the error's type only as this label. */
    if (pr_text_starts(pr_text_of(message), "Permission Error")) {
        error->kind = PR_ERROR_FORBIDDEN;
    }
    free(joined.data);
    return false;
}

duckdb_timestamp duck_timestamp(PrTime time)
{
    bool rounds_up = time % NANOSECONDS_PER_MICROSECOND < 0;
    return (duckdb_timestamp){time / NANOSECONDS_PER_MICROSECOND - rounds_up};
}

/* DuckDB creates this folder if it must spill; its default would be in the working directory. */
static char *spill_folder(void)
{
    const char *parent = getenv("TMPDIR");
    uint64_t unique = 0;
    if (getrandom(&unique, sizeof unique, 0) != sizeof unique) {
        unique = (uint64_t)getpid();
    }
    return pr_format("%s/perfreport-duckdb-%016" PRIx64,
                     parent != NULL && parent[0] != '\0' ? parent : "/tmp", unique);
}

static bool configure(const Duck *duck, duckdb_config config, PrError *error)
{
    char *threads = pr_format("%zu", pr_worker_count());
    char *spill = spill_folder();
    const char *const settings[][2] = {
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"allow_community_extensions", "false"},
        {"threads", threads},
        {"temp_directory", spill},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < PR_COUNT(settings); i++) {
        if (duck->library.set_config(config, settings[i][0], settings[i][1]) != DuckDBSuccess) {
            ok = pr_fail(error, "DuckDB refuses the setting %s", settings[i][0]);
        }
    }
    free(spill);
    free(threads);
    return ok;
}

static bool start_database(Duck *duck, PrError *error)
{
    const DuckLibrary *library = &duck->library;
    duckdb_config config = NULL;
    if (library->create_config(&config) != DuckDBSuccess) {
        return duck_fail(NULL, error);
    }
    char *message = NULL;
    bool ok = configure(duck, config, error);
    if (ok && (library->open_ext(NULL, &duck->database, config, &message) != DuckDBSuccess ||
               library->connect(duck->database, &duck->connection) != DuckDBSuccess)) {
        ok = duck_fail(message, error);
    }
    library->free(message);
    library->destroy_config(&config);
    return ok;
}

/* A library built without ICU refuses this, and then knows no zone but UTC anyway. */
static void use_utc(Duck *duck)
{
    PrError ignored;
    duck_run(duck, "SET TimeZone = 'UTC'", &ignored);
}

static void add_list_setting(PrBuffer *sql, const char *name, const char *const *items,
                             size_t count)
{
    pr_append_format(sql, "SET %s = [", name);
    for (size_t i = 0; i < count; i++) {
        pr_append(sql, pr_text_of(i > 0 ? ", " : ""));
        sql_add_text(sql, items[i]);
    }
    pr_append(sql, pr_text_of("];"));
}

static bool confine(Duck *duck, const DuckConfinement *to, PrError *error)
{
    PrBuffer sql = {0};
    add_list_setting(&sql, "allowed_directories", to->folders, to->folder_count);
    add_list_setting(&sql, "allowed_paths", to->files, to->file_count);
    pr_append(&sql,
              pr_text_of("SET enable_external_access = false; SET lock_configuration = true"));
    bool ok = duck_run(duck, sql.data, error);
    free(sql.data);
    return ok;
}

Duck *duck_open(const DuckConfinement *confinement, PrError *error)
{
    Duck *duck = pr_allocate(1, sizeof *duck);
    if (duck_library_load(&duck->library, error) && start_database(duck, error)) {
        use_utc(duck);
        if (confinement == NULL || confine(duck, confinement, error)) {
            return duck;
        }
    }
    duck_close(duck);
    return NULL;
}

void duck_close(Duck *duck)
{
    if (duck == NULL) {
        return;
    }
    if (duck->connection != NULL) {
        duck->library.disconnect(&duck->connection);
    }
    if (duck->database != NULL) {
        duck->library.close(&duck->database);
    }
    free(duck);
}

bool duck_run(Duck *duck, const char *sql, PrError *error)
{
    duckdb_result result = {0};
    bool ok = duck->library.query(duck->connection, sql, &result) == DuckDBSuccess ||
              duck_fail(duck->library.result_error(&result), error);
    duck->library.destroy_result(&result);
    return ok;
}
