/* Slurm's accounting, as sacct prints it.
 *
 * Reading (read/) turns the files into runs of jobs. The review (review/) comes once the other
 * sources have been read: it books each run's hours, sets the GPU logs beside them, and judges. */
#include "slurm/read/json.h"
#include "slurm/read/text.h"
#include "slurm/review/findings.h"
#include "slurm/review/measured_use.h"
#include "slurm/review/tables.h"

static const unsigned char REPORT[] = {
#include "plugins/slurm/report.conf.inc"
};

static const PrOption OPTIONS[] = {
    {.name = "cost_per_gpu_hour",
     .type = PR_OPTION_NUMBER,
     .max = 1e9,
     .help = "The price of holding one GPU for an hour."},
    {.name = "currency", .fallback = "USD", .help = "Of that price."},
    {.name = "columns",
     .type = PR_OPTION_LIST,
     .help = "The fields of output without a header, as given to sacct --format."},
    {.name = "time_format",
     .help = "How times are written, if not as by sacct: day-first, month-first, or a strptime "
             "pattern."},
    {.name = "gpu_use",
     .type = PR_OPTION_TABLES,
     .fallback = "*.usage",
     .help = "The tables that tell how busy each job's GPUs were."},
    {.name = "idle_gpu_hours",
     .type = PR_OPTION_NUMBER,
     .fallback = "24",
     .max = 1e12,
     .help = "Report a user whose jobs waste this many GPU-hours in the period."},
    {.name = "low_gpu_use",
     .type = PR_OPTION_NUMBER,
     .fallback = "25",
     .max = 100,
     .help = "Report a user whose mean GPU utilization is at most this, in percent."},
    {.name = "low_cpu_use",
     .type = PR_OPTION_NUMBER,
     .fallback = "60",
     .max = 100,
     .help = "Report a user whose jobs without GPUs use at most this percentage of their cores."},
    {.name = "low_memory_use",
     .type = PR_OPTION_NUMBER,
     .fallback = "35",
     .max = 100,
     .help = "Report a user who uses at most this percentage of the memory asked for."},
    {.name = "low_time_use",
     .type = PR_OPTION_NUMBER,
     .fallback = "20",
     .max = 100,
     .help = "Report a user who needs at most this percentage of the time asked for."},
    {0},
};

static bool is_json(PrText head)
{
    return pr_text_starts(pr_text_trim(head), "{");
}

static PrClaim probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    PrText head = sample->head;
    while (!sample->is_whole && !is_json(head) && head.size > 0 && !pr_text_ends(head, "\n")) {
        head.size--;
    }
    return is_json(head) ? json_probe(head) : text_probe(head);
}

static bool read_file(Accounting *accounting, const PrFile *file, PrError *error)
{
    PrStream *stream = pr_stream_open(file->path, PR_READ_TEXT, error);
    PrChunk first = {0};
    if (stream == NULL) {
        return false;
    }
    pr_stream_next_chunk(stream, &first);
    accounting->file = file->name;
    bool ok = is_json(first.text) ? json_read(accounting, file, error)
                                  : text_read(accounting, file, first.text, error);
    return pr_stream_close(stream, ok ? error : NULL) && ok;
}

static bool read_files(PrSource *source, PrError *error)
{
    const PrFile *files = NULL;
    size_t count = 0;
    Accounting accounting = {.source = source};
    bool ok = pr_check_time_format(pr_option_text(source, "time_format"), error) &&
              pr_files(source, PR_FILES_CLAIMED, &files, &count, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_file(&accounting, &files[i], error);
    }
    if (ok) {
        accounting_publish(&accounting);
    }
    accounting_release(&accounting);
    return ok;
}

static bool review_runs(PrSource *source, const PrReview *review, PrError *error)
{
    Ledger ledger = {.source = source};
    ledger_book(&ledger, &review->own);
    bool ok = measured_use_add(&ledger, review->others, review->other_count, error);
    if (ok) {
        tables_write(&ledger);
        findings_report(&ledger, review->other_count > 0);
    }
    ledger_release(&ledger);
    return ok;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    pr_kit_start(host);
    const PrReview *review = pr_review(source);
    return review != NULL ? review_runs(source, review, error) : read_files(source, error);
}

const PrPlugin perfreport_plugin = {
    PR_PLUGIN_HEAD,
    .name = "slurm",
    .summary = "Slurm accounting from sacct: hours, waste and cost by job, user, account and node",
    .options = OPTIONS,
    .tables = SLURM_TABLES,
    .probe = probe,
    .read = read_source,
    .report = (const char *)REPORT,
};
