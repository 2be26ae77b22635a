#include "options.h"

#include <stdlib.h>

enum { MOST_GPUS_IN_SWEEP = 1024, SECONDS_PER_YEAR = 365 * 86400 };

const PrOption GPUSTATS_OPTIONS[] = {
    {.name = "columns",
     .type = PR_OPTION_LIST,
     .help = "The fields of a log without a header, as given to --query-gpu."},
    {.name = "time_format",
     .type = PR_OPTION_TEXT,
     .help = "How times are written: day-first, month-first, epoch, or a strptime pattern."},
    {.name = "gpus",
     .type = PR_OPTION_INTEGER,
     .help = "How many GPUs a log covers whose rows do not name them; by default inferred.",
     .min = 1,
     .max = MOST_GPUS_IN_SWEEP},
    {.name = "interval",
     .type = PR_OPTION_DURATION,
     .help = "The time between samples in a log without times.",
     .min = 1e-6,
     .max = 86400},
    {.name = "start", .type = PR_OPTION_TEXT, .help = "When a log without dates begins."},
    {.name = "max_gap",
     .type = PR_OPTION_DURATION,
     .help = "A longer pause is a gap; by default five intervals, and at least 30 s.",
     .min = 1e-6,
     .max = SECONDS_PER_YEAR},
    {.name = "one_node",
     .type = PR_OPTION_FLAG,
     .help = "All files come from one machine, so GPU 0 is the same in each."},
    {.name = "scan_all_headers",
     .type = PR_OPTION_FLAG,
     .help = "Search large logs to their end for headers that add columns."},
    {0},
};

static PrTime span_option(const Options *options, const char *name)
{
    double seconds = pr_option_number(options->source, name);
    return isnan(seconds) ? 0 : llround(seconds * PR_SECOND);
}

static bool read_columns(Options *options, PrError *error)
{
    size_t count;
    const char *const *items = pr_option_list(options->source, "columns", &count);
    PrText *names = pr_allocate(count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        names[i] = pr_text_of(items[i]);
    }
    bool ok = count == 0 || layout_from_names(names, count, &options->columns);
    free(names);
    return ok || pr_fail(error, "`columns` names no reading of a GPU; use the names of "
                                "--query-gpu, such as timestamp,utilization.gpu");
}

static bool read_start(Options *options, PrError *error)
{
    const char *text = pr_option_text(options->source, "start");
    return text == NULL || pr_parse_time(pr_text_of(text), NULL, options->zone, &options->start) ||
           pr_fail(error, "`start` is \"%s\"; write a time such as 2026-03-02 08:15", text);
}

bool options_read(PrSource *source, Options *options, PrError *error)
{
    double gpu_count = pr_option_number(source, "gpus");
    *options = (Options){
        .source = source,
        .zone = pr_zone(source),
        .time_format = pr_option_text(source, "time_format"),
        .gpu_count = isnan(gpu_count) ? 0 : (size_t)gpu_count,
        .start = PR_NULL_INT,
        .one_node = pr_option_flag(source, "one_node"),
        .scan_all_headers = pr_option_flag(source, "scan_all_headers"),
    };
    options->interval = span_option(options, "interval");
    options->max_gap = span_option(options, "max_gap");
    return pr_check_time_format(options->time_format, error) && read_columns(options, error) &&
           read_start(options, error);
}
