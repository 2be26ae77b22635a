/* GPU telemetry: nvidia-smi, nvidia-smi dmon, dcgmi dmon, amd-smi and rocm-smi.
 *
 * read/     surveys each file's start, names its job and node, and has workers turn its chunks into
 *           blocks of columns. Files that the cache shows to lie far from the period stay unread.
 * analyse/  takes the blocks in order, gives each sample its GPU and the time it stands for, and
 *           keeps totals for each GPU in each job. The findings come from those.
 * tables/   turns the blocks and the totals into rows. */
#include "analyse/findings.h"
#include "analyse/gpu_names.h"
#include "read/log_cache.h"
#include "read/reader.h"
#include "read/recognize.h"
#include "tables/summaries.h"

static const unsigned char REPORT[] = {
#include "plugins/gpustats/report.conf.inc"
};

static const PrTableSpec TABLES[] = {
    {.name = "samples",
     .summary = "A row for each sample of each GPU, with the columns that the logs have",
     .columns = SAMPLE_COLUMNS,
     .column_count = SAMPLE_FIELDS,
     .bulk = true},
    {.name = "gpus",
     .summary = "A row for each GPU, over the report's period",
     .columns = GPU_COLUMNS,
     .column_count = GPU_COLUMN_COUNT},
    {.name = "jobs",
     .summary = "A row for each job that a file's name gives, over the report's period",
     .columns = JOB_COLUMNS,
     .column_count = JOB_COLUMN_COUNT},
    {.name = "nodes",
     .summary = "A row for each node, over the report's period",
     .columns = NODE_COLUMNS,
     .column_count = NODE_COLUMN_COUNT},
    {.name = "usage",
     .summary = "Use by job and node over time, in the report's period and the one before",
     .columns = USAGE_COLUMNS,
     .column_count = USAGE_COLUMN_COUNT,
     .bulk = true},
    {.name = "activity",
     .summary = "What the default chart draws: the samples of a few GPUs, or a summary of many",
     .bulk = true},
    {0},
};

static PrClaim probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    return recognize(sample->head).claim;
}

static bool read_surveyed(const Options *options, Logs *logs, PrError *error)
{
    Cluster cluster;
    cluster_start(&cluster, options, logs);
    name_surveyed_gpus(&cluster);
    SampleTables tables = samples_open(&cluster);
    bool ok = read_logs(&cluster, logs, &tables, error);
    if (ok) {
        log_cache_save(logs->cache, logs);
        cluster_finish(&cluster);
        findings_on_hardware(&cluster);
        findings_on_vanishing(&cluster);
        findings_on_logs(&cluster);
        findings_on_use(&cluster);
        add_totals(&cluster);
        add_usage(&cluster);
    }
    if (ok && tables.activity == NULL && pr_table_is_wanted(options->source, "activity")) {
        add_crowd_activity(&cluster);
    }
    cluster_release(&cluster);
    return ok;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    Options options;
    Logs logs = {0};
    bool ok = options_read(source, &options, error) && logs_survey(&options, &logs, error) &&
              (logs.count == 0 || read_surveyed(&options, &logs, error));
    logs_release(&logs);
    return ok;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "gpustats",
    .summary = "GPU telemetry from nvidia-smi, dcgmi, amd-smi and rocm-smi",
    .options = GPUSTATS_OPTIONS,
    .tables = TABLES,
    .probe = probe,
    .read = read_source,
    .report = (const char *)REPORT,
};
