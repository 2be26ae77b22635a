/* Any table: CSV and its kin, JSON, JSON Lines, text logs and Parquet. */
#include "lib/rows/rows.h"
#include "table/repeats/repeats.h"
#include "table/tables/deliver.h"

#include <sys/stat.h>

static const unsigned char REPORT[] = {
#include "plugins/lib/rows/report.conf.inc"
};

/* A folder or an archive holds all sorts of files, but a glob or a pattern says which are meant. */
static PrFileChoice choose_files(const Settings *settings)
{
    size_t count = 0;
    const char *const *paths = pr_paths(settings->source, &count);
    bool is_described = settings->format != FORMAT_UNKNOWN || settings->records != NULL;
    bool has_glob = false;
    for (size_t i = 0; !is_described && i < count; i++) {
        struct stat status;
        if (stat(paths[i], &status) == 0 && S_ISDIR(status.st_mode)) {
            return PR_FILES_CLAIMED;
        }
        has_glob = has_glob || strpbrk(paths[i], "*?[{") != NULL;
    }
    return is_described || has_glob ? PR_FILES_ALL : PR_FILES_CLAIMED;
}

static bool read_tables(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    if (rows_review(source)) {
        return true;
    }
    Settings settings;
    const PrFile *files = NULL;
    size_t count = 0;
    Input *inputs = NULL;
    FirstPass found = {0};
    Plan plan = {0};
    bool ok = settings_read(source, &settings, error) &&
              pr_files(source, choose_files(&settings), &files, &count, error);
    settings.compares_rows = count > 1 && settings.file_column == NULL;
    ok = ok && inputs_survey(&settings, files, count, &inputs, error) &&
         first_pass_run(&settings, inputs, count, &found, error) &&
         plan_make(&found, &plan, error) &&
         (!settings.compares_rows || repeats_find(&found, &plan, inputs, count, error)) &&
         deliver_rows(&found, &plan, inputs, count, error);
    plan_release(&plan);
    first_pass_release(&found);
    inputs_release(inputs, count);
    settings_release(&settings);
    return ok;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "table",
    .summary = "Any CSV, TSV, JSON, JSON Lines or Parquet file, or a text log through a pattern",
    .options = TABLE_OPTIONS,
    .tables = ROWS_TABLES,
    .probe = input_probe,
    .is_generic = true,
    .read = read_tables,
    .report = (const char *)REPORT,
};
