#include "options.h"

enum { MOST_GPUS_IN_SWEEP = 1024, SECONDS_PER_YEAR = 365 * 86400 };

#define PERCENT .type = PR_OPTION_NUMBER, .min = 0, .max = 100
#define DURATION .type = PR_OPTION_DURATION, .min = 0, .max = SECONDS_PER_YEAR

const PrOption GPUSTATS_OPTIONS[] = {
    {.name = "name_pattern",
     .type = PR_OPTION_TEXT,
     .help = "A pattern for the files' paths, with a group (?<job>...), (?<node>...) or both."},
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
     .help = "Has no effect: every header is found."},
    {.name = "unused_below",
     PERCENT,
     .fallback = "1",
     .help = "A GPU whose mean utilization is below this percentage is unused."},
    {.name = "low_use_up_to",
     PERCENT,
     .fallback = "15",
     .help = "A GPU whose mean utilization is at most this percentage did little work."},
    {.name = "imbalance_from",
     PERCENT,
     .fallback = "20",
     .help = "A GPU that is this many points below the others of its job lags behind."},
    {.name = "judge_after",
     DURATION,
     .fallback = "5min",
     .help = "Low use and imbalance are judged once a GPU has been logged for this long."},
    {.name = "idle_after",
     DURATION,
     .fallback = "24h",
     .help = "A GPU that does no work for this long at a stretch is idle."},
    {.name = "stopped_after",
     DURATION,
     .fallback = "10min",
     .help = "A node's log has stopped if it ends this long before those of other nodes."},
    {.name = "thermal_above",
     PERCENT,
     .fallback = "0.5",
     .help = "Report a GPU that heat slowed for more than this percentage of the time."},
    {.name = "throttled_above",
     PERCENT,
     .fallback = "5",
     .help =
         "Report a GPU that amd-smi calls throttled for more than this percentage of the time."},
    {.name = "power_cap_above",
     PERCENT,
     .fallback = "2",
     .help = "Report a GPU that was at its power cap for more than this percentage of the time."},
    {.name = "memory_full_from",
     PERCENT,
     .fallback = "95",
     .help = "Report a GPU whose memory in use reached this percentage."},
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

static Thresholds read_thresholds(const PrSource *source)
{
    return (Thresholds){
        .unused = pr_option_number(source, "unused_below"),
        .low_use = pr_option_number(source, "low_use_up_to"),
        .imbalance = pr_option_number(source, "imbalance_from"),
        .judged_after = pr_option_number(source, "judge_after"),
        .idle_after = pr_option_number(source, "idle_after"),
        .stopped_after = pr_option_number(source, "stopped_after"),
        .thermal = pr_option_number(source, "thermal_above"),
        .throttled = pr_option_number(source, "throttled_above"),
        .power_cap = pr_option_number(source, "power_cap_above"),
        .memory_full = pr_option_number(source, "memory_full_from"),
    };
}

bool options_read(PrSource *source, Options *options, PrError *error)
{
    double gpu_count = pr_option_number(source, "gpus");
    *options = (Options){
        .source = source,
        .zone = pr_zone(source),
        .period = *pr_period(source),
        .sample_demand = pr_table_demand(source, "samples"),
        .name_pattern = pr_option_text(source, "name_pattern"),
        .thresholds = read_thresholds(source),
        .time_format = pr_option_text(source, "time_format"),
        .gpu_count = isnan(gpu_count) ? 0 : (size_t)gpu_count,
        .start = PR_NULL_INT,
        .one_node = pr_option_flag(source, "one_node"),
    };
    options->interval = span_option(options, "interval");
    options->max_gap = span_option(options, "max_gap");
    return pr_check_time_format(options->time_format, error) && read_columns(options, error) &&
           read_start(options, error);
}
