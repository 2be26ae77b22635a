/* GPU telemetry: nvidia-smi, nvidia-smi dmon, dcgmi dmon, amd-smi and rocm-smi.
 *
 * Each file's start is surveyed for how it is written (survey.c). Workers then turn its chunks
 * into blocks of columns (block.c), which are put in order on one clock, assigned to GPUs and
 * tallied (reader.c). The tallies give the `gpus` table and the findings. */
#include "findings.h"
#include "reader.h"
#include "recognize.h"
#include "summary.h"

#include <stdlib.h>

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
    {0},
};

static PrClaim probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    return recognize(sample->head).claim;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    Options options;
    Logs logs = {0};
    Roster roster = {.options = &options};
    bool ok = options_read(source, &options, error) && logs_survey(&options, &logs, error) &&
              read_samples(&options, &logs, &roster, error);
    if (ok) {
        summary_add_gpus(&roster);
        findings_on_faults(&roster, &logs);
        findings_on_use(&roster);
    }
    roster_release(&roster);
    free(logs.items);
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
