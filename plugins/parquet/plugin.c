/* Parquet files, read through DuckDB. */
#include "lib/rows/rows.h"
#include "parquet/reader.h"

static const unsigned char REPORT[] = {
#include "plugins/lib/rows/report.conf.inc"
};

static const PrOption OPTIONS[] = {
    {.name = "columns",
     .type = PR_OPTION_LIST,
     .help = "The columns to read, in this order; by default all."},
    {.name = "time",
     .type = PR_OPTION_TEXT,
     .help = "The column that says when a row happened, or none; by default the likeliest."},
    ROWS_OPTIONS,
    {0},
};

static PrClaim probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    /* A page's header follows the mark, whereas text could start with the same four letters. */
    bool is_parquet = pr_text_starts(sample->head, "PAR1\x15");
    /* Dask's and Spark's _metadata files are Parquet without rows. */
    return is_parquet && !pr_text_ends(pr_text_of(sample->path), "_metadata") ? PR_CLAIM_GENERIC
                                                                              : PR_CLAIM_NO;
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "parquet",
    .summary = "Any Parquet files, through DuckDB",
    .options = OPTIONS,
    .tables = ROWS_TABLES,
    .probe = probe,
    .read = parquet_read,
    .report = (const char *)REPORT,
};
