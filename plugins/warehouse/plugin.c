/* The performance warehouse: write-once runs, curated tables, and SQL with lineage. */
#include "lib/warehouse/options.h"
#include "warehouse/commands/commands.h"
#include "warehouse/publication/publication.h"

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

static const unsigned char REPORT[] = {
#include "plugins/warehouse/report.conf.inc"
};

static const PrOption QUERY_OPTIONS[] = {
    {.name = "sql", .help = "The query: one statement that only reads."},
    {.name = "sql_file", .type = PR_OPTION_PATH, .help = "A file that holds the query."},
    {.name = "query",
     .choices = "runs, serving, training, telemetry",
     .help = "A bundled query; runs, if no SQL is given."},
    {.name = "param",
     .type = PR_OPTION_LINES,
     .help = "NAME=TEXT or NAME:TYPE=VALUE, bound to $NAME; may be repeated."},
    {.name = "runs", .type = PR_OPTION_LIST, .help = "The tables hold only these runs."},
    {.name = "candidate",
     .help = "The run that the default report is about; the newest serving run."},
    {.name = "baseline", .help = "The run to compare it with; the one before it of the same case."},
    SESSION_OPTIONS,
    {0},
};

static const PrOption INGEST_OPTIONS[] = {
    {.name = "run_id", .required = true, .help = "The run's name, which can never be reused."},
    STORE_OPTIONS,
    {0},
};

static const PrOption PRUNE_OPTIONS[] = {
    {.name = "delete", .type = PR_OPTION_FLAG, .help = "Delete what is listed."},
    {.name = "spare_published",
     .type = PR_OPTION_FLAG,
     .fallback = "yes",
     .help = "Keep the raw files that a published report rests on."},
    STORE_OPTIONS,
    {0},
};

static const PrOption VERIFY_OPTIONS[] = {
    {.name = "rerun",
     .type = PR_OPTION_FLAG,
     .fallback = "yes",
     .help = "Recompute a report's figures from the raw files, and compare them."},
    {.name = "strict",
     .type = PR_OPTION_FLAG,
     .help = "Fail a report that can be verified only in part."},
    ENGINE_OPTIONS,
    {0},
};

static const PrOption ROOT_OPTIONS[] = {STORE_OPTIONS, {0}};

typedef struct Usage {
    bool (*run)(Context *context, Names arguments);
    size_t least;
    size_t most;
    const char *expected;
} Usage;

static int dispatch(PrSource *source, PrError *error, Usage usage)
{
    Context context = {source, .error = error};
    Names arguments = {0};
    arguments.items = (const char **)pr_paths(source, &arguments.count);
    int status = STATUS_USAGE;
    if (arguments.count < usage.least || arguments.count > usage.most) {
        pr_fail(context.error, "expected %s, but got %s; see --help", usage.expected,
                pr_counted((int64_t)arguments.count, "argument"));
    } else {
        status = usage.run(&context, arguments) ? STATUS_OK : STATUS_FAILED;
    }
    if (status == STATUS_OK) {
        error->message[0] = '\0';
    }
    context_close(&context);
    return status;
}

#define SUBCOMMAND(name, least, most, expected)                                         \
    static int run_##name(const PrHost *host, PrSource *source, PrError *error)         \
    {                                                                                   \
        pr_kit_start(host);                                                             \
        return dispatch(source, error, (Usage){command_##name, least, most, expected}); \
    }

SUBCOMMAND(check, 1, SIZE_MAX, "a file to check")
SUBCOMMAND(contract, 0, 0, "no argument")
SUBCOMMAND(budget, 1, 1, "a contract")
SUBCOMMAND(ingest, 1, 1, "the folder of one run")
SUBCOMMAND(rebuild, 0, 0, "only options")
SUBCOMMAND(prune, 0, 0, "only options")
SUBCOMMAND(hold, 1, SIZE_MAX, "a run or a JSON report")
SUBCOMMAND(release, 1, SIZE_MAX, "a run or a JSON report")
SUBCOMMAND(query, 0, 1, "the SQL as one argument")
SUBCOMMAND(trace, 1, 2, "a JSON report, and perhaps a figure's name")
SUBCOMMAND(verify, 0, 1, "at most one JSON report")

static const PrCommand COMMANDS[] = {
    {"check", "FILE...", "List the faults of contracts and BenchmarkRun documents", NULL,
     run_check},
    {"contract", "", "Print the default contract", NULL, run_contract},
    {"budget", "CONTRACT", "Print the labels and series that a contract allows, as JSON", NULL,
     run_budget},
    {"ingest", "RUN_DIR", "Store a run's files once, and add it to the tables", INGEST_OPTIONS,
     run_ingest},
    {"rebuild", "", "Recreate the tables from the raw files", ROOT_OPTIONS, run_rebuild},
    {"prune", "", "List what is past its retention tier, or delete it", PRUNE_OPTIONS, run_prune},
    {"hold", "RUN|REPORT.json...", "Keep prune away from runs", ROOT_OPTIONS, run_hold},
    {"release", "RUN|REPORT.json...", "End a hold, or withdraw a report", ROOT_OPTIONS,
     run_release},
    {"query", "[SQL]", "Print a query's result as CSV", QUERY_OPTIONS, run_query},
    {"trace", "REPORT.json [FIGURE]", "Show the query, runs and raw files behind a figure",
     ROOT_OPTIONS, run_trace},
    {"verify", "[REPORT.json]", "Re-hash the warehouse, or recompute a report from raw files",
     VERIFY_OPTIONS, run_verify},
    {0},
};

static const PrTableSpec TABLES[] = {
    {.name = "rows", .summary = "The query's result"},
    {.name = POINTS_TABLE,
     .summary = "Without a query: each point of the candidate's and the baseline's sweeps"},
    {.name = TRIALS_TABLE, .summary = "The same for each trial"},
    {.name = CHANGES_TABLE,
     .summary = "Each point and metric of the candidate, beside the baseline's"},
    {0},
};

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    Context context = {source, .error = error};
    bool ok = source_fill(&context);
    context_close(&context);
    return ok;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "warehouse",
    .summary = "SQL over a performance warehouse or Parquet files, with lineage",
    .options = QUERY_OPTIONS,
    .tables = TABLES,
    .read = read_source,
    .commands = COMMANDS,
    .report = (const char *)REPORT,
};
