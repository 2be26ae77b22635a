#include "iotrace/tables/schemas.h"

/* clang-format off */
#define KEY(id, title) {.name = (id), .type = PR_TEXT, .label = (title), .role = PR_ROLE_KEY}
#define TEXT(id, title) {.name = (id), .type = PR_TEXT, .label = (title)}
#define FLAG(id, title) {.name = (id), .type = PR_BOOL, .label = (title)}
#define COUNT(id, title) {.name = (id), .type = PR_INT, .label = (title)}
#define BYTES(id, title) {.name = (id), .type = PR_INT, .label = (title), .unit = "B"}
#define REAL(id, title, in) {.name = (id), .type = PR_REAL, .label = (title), .unit = (in)}
#define COST(id, title) \
    {.name = (id), .type = PR_REAL, .label = (title), .unit = "s", .better = PR_BETTER_LOWER}
#define TABLE(id, list, text) \
    {.name = (id), .summary = (text), .columns = (list), .column_count = PR_COUNT(list)}
#define BULK_TABLE(id, list, text) \
    {.name = (id), .summary = (text), .columns = (list), .column_count = PR_COUNT(list), .bulk = true}

/* What all groups of calls have. */
#define MEASURE_COLUMNS \
    COST("time", "I/O time"), \
    COST("read_time", "Reading"), \
    COST("write_time", "Writing"), \
    COST("meta_time", "Metadata"), \
    COUNT("ops", "Calls"), \
    COUNT("reads", "Reads"), \
    COUNT("writes", "Writes"), \
    COUNT("meta_ops", "Metadata calls"), \
    BYTES("bytes_read", "Read"), \
    BYTES("bytes_written", "Written")

static const PrColumn JOBS[] = {
    COUNT("rank", "Rank"),
    KEY("job", "Job"),
    TEXT("user", "User"),
    TEXT("application", "Application"),
    {.name = "start", .type = PR_TIME, .label = "Start"},
    COST("runtime", "Runtime"),
    COUNT("processes", "Processes"),
    COST("io_time", "I/O time"),
    REAL("io_share", "Share", "ratio"),
    REAL("process_hours", "Process-hours", NULL),
    REAL("io_hours", "Process-hours in I/O", NULL),
    BYTES("io_size", "Moved"),
    COUNT("files", "Files"),
    TEXT("problem", "Main cause"),
    FLAG("partial", "Partial"),
    TEXT("log", "First log"),
    {.name = "end", .type = PR_TIME, .label = "End", .role = PR_ROLE_TIME},
};

static const PrColumn SUMMARY[] = {
    COST("runtime", "Runtime"),
    COUNT("processes", "Processes"),
    COUNT("files", "Files"),
    COST("io_time", "I/O time"),
    COUNT("ops", "I/O operations"),
    BYTES("io_size", "I/O size"),
    REAL("io_share", "I/O share of runtime", "ratio"),
    {.name = "bandwidth", .type = PR_REAL, .label = "Bandwidth", .unit = "B/s",
     .better = PR_BETTER_HIGHER},
    COST("read_time", "Reading"),
    COST("write_time", "Writing"),
    COST("meta_time", "Metadata"),
    COST("compute_time", "Compute time"),
    BYTES("bytes_read", "Read"),
    BYTES("bytes_written", "Written"),
    COUNT("shared_files", "Shared files"),
    COUNT("nodes", "Nodes"),
    COUNT("apps", "Applications"),
    COUNT("time_periods", "Periods"),
    COUNT("calls", "Calls of every layer"),
    COUNT("jobs", "Jobs"),
    FLAG("partial", "Partial"),
    TEXT("tracer", "Tracer"),
    TEXT("job", "Job"),
    TEXT("user", "User"),
    {.name = "start", .type = PR_TIME, .label = "Start"},
    TEXT("command", "Command"),
    COST("storage_time", "Time in storage calls"),
};

static const PrColumn LAYERS[] = {
    KEY("layer", "Layer"),
    COUNT("files", "Files"),
    COUNT("reads", "Reads"),
    COUNT("writes", "Writes"),
    BYTES("bytes_read", "Read"),
    BYTES("bytes_written", "Written"),
    COST("read_time", "Reading"),
    COST("write_time", "Writing"),
    COST("meta_time", "Metadata"),
    COST("time_by_slowest", "Slowest process"),
    REAL("bandwidth", "Bandwidth", "B/s"),
    COUNT("processes", "Processes"),
    COUNT("meta_ops", "Metadata calls"),
    COUNT("opens", "Opens"),
    COUNT("seeks", "Seeks"),
    COUNT("stats", "Stats"),
    COUNT("coll_reads", "Collective reads"),
    COUNT("coll_writes", "Collective writes"),
    COUNT("records", "Records"),
    COUNT("shared_records", "Shared records"),
    COST("time_beneath", "In the layers beneath"),
};

static const PrColumn SIZES[] = {
    KEY("layer", "Layer"),
    KEY("size", "Request size"),
    COUNT("reads", "Reads"),
    COUNT("writes", "Writes"),
};

static const PrColumn ACCESS[] = {
    KEY("layer", "Layer"),
    KEY("operation", "Operation"),
    COUNT("consecutive", "Consecutive"),
    COUNT("forward", "Skipping forward"),
    COUNT("first", "First after open"),
    COUNT("random", "Random"),
    COUNT("unknown", "Unknown"),
};

static const PrColumn MODULES[] = {
    KEY("module", "Module"),
    COUNT("version", "Version"),
    FLAG("partial", "Partial"),
    FLAG("used", "Used"),
};

static const PrColumn SPANS[] = {
    KEY("category", "Category"),
    KEY("name", "Span"),
    COUNT("calls", "Calls"),
    COST("time", "Time, all processes"),
};

static const PrColumn FILES[] = {
    KEY("file", "File"),
    MEASURE_COLUMNS,
    COUNT("processes", "Processes"),
    COUNT("stripe_count", "Stripes"),
    BYTES("stripe_size", "Stripe size"),
};

static const PrColumn HOTSPOTS[] = {
    KEY("pattern", "Files"),
    MEASURE_COLUMNS,
    COUNT("files", "Count"),
    COUNT("flagged", "Flagged"),
    TEXT("cause", "Mostly"),
};

static const PrColumn MOUNTS[] = {
    KEY("mount", "Mount"),
    MEASURE_COLUMNS,
    COUNT("files", "Files"),
    TEXT("type", "Type"),
};

static const PrColumn PROCESSES[] = {
    KEY("process", "Process"),
    MEASURE_COLUMNS,
    COUNT("files", "Files"),
    COST("compute_time", "Compute time"),
    TEXT("label", "Process"),
    TEXT("node", "Node"),
};

static const PrColumn PERIODS[] = {
    REAL("start", "Time since start", "s"),
    MEASURE_COLUMNS,
    COUNT("processes", "Processes"),
    COUNT("period", "Period"),
};

static const PrColumn HEAT_MAP[] = {
    KEY("layer", "Layer"),
    KEY("ranks", "Rank"),
    REAL("start", "Time since start", "s"),
    REAL("bytes", "Read and written", "B"),
};

static const PrColumn BANDWIDTH[] = {
    KEY("layer", "Layer"),
    REAL("start", "Time since start", "s"),
    REAL("width", "Width", "s"),
    REAL("read", "Read", "B/s"),
    REAL("write", "Written", "B/s"),
};

static const PrColumn BUSY[] = {
    REAL("start", "Time since start", "s"),
    REAL("in_io", "In I/O", NULL),
    REAL("computing", "Computing", NULL),
};

static const PrColumn BOTTLENECKS[] = {
    KEY("view", "View"),
    KEY("subject", "Subject"),
    COUNT("count", "Calls"),
    COST("time", "Time"),
    REAL("slope", "Slope", NULL),
    TEXT("severity", "Severity"),
    TEXT("rules", "Rules"),
    COST("time_lost", "Time lost"),
    REAL("io_share", "Share of I/O time", "ratio"),
    COUNT("processes", "Processes"),
    COUNT("files", "Files"),
    COUNT("periods", "Periods"),
    TEXT("label", "Where"),
    TEXT("reasons", "Why"),
};

static const PrColumn VIEWS[] = {
    KEY("view", "View"),
    COUNT("rows", "Rows"),
    COUNT("bottlenecks", "Bottlenecks"),
    COUNT("critical", "Critical"),
    TEXT("label", "View"),
};

static const PrColumn CHECKS[] = {
    KEY("check", "Name"),
    TEXT("title", "Check"),
    FLAG("flagged", "Flagged"),
    COST("time_lost", "At stake"),
    TEXT("subject", "Subject"),
    TEXT("detail", "What the trace shows"),
    TEXT("advice", "Advice"),
    TEXT("caused_by", "Caused by"),
};

static const PrColumn STORAGE_TARGETS[] = {
    KEY("target", "Storage target"),
    COUNT("files", "Files"),
    BYTES("bytes", "Moved"),
    REAL("speed", "Speed of one file", "B/s"),
    FLAG("slow", "Slow"),
};

static const PrColumn COMPARISON[] = {
    KEY("measure", "Measure"),
    REAL("before", "Baseline", NULL),
    REAL("after", "This run", NULL),
    TEXT("unit", "Unit"),
    REAL("change", "Change", "ratio"),
    TEXT("verdict", "Verdict"),
};
/* clang-format on */

const PrTableSpec IOTRACE_TABLES[] = {
    TABLE("jobs", JOBS, "A row per job, ranked by the process-hours that went to I/O"),
    TABLE("summary", SUMMARY, "The run's headline figures; for several jobs, their sums"),
    TABLE("layers", LAYERS, "Totals of each I/O interface, with times summed over processes"),
    TABLE("dxt", LAYERS, "The same from Darshan's DXT modules, which repeat that traffic"),
    TABLE("sizes", SIZES, "Requests by size"),
    TABLE("access", ACCESS, "Requests by where they lie after the one before"),
    TABLE("checks", CHECKS, "Each check that the trace can answer, ranked by time lost"),
    TABLE("hotspots", HOTSPOTS, "Files folded together where their names differ only in digits"),
    TABLE("bottlenecks", BOTTLENECKS, "Every view's bottlenecks, by rising slope"),
    TABLE("top_bottlenecks", BOTTLENECKS, "The three that lose most time in each simple view"),
    TABLE("views", VIEWS, "How many bottlenecks each view has"),
    BULK_TABLE("files", FILES, "A row per file"),
    BULK_TABLE("processes", PROCESSES, "A row per process or thread"),
    BULK_TABLE("periods", PERIODS, "A row per period with I/O"),
    TABLE("mounts", MOUNTS, "A row per mount point, or per top folder if the trace lists none"),
    BULK_TABLE("heat_map", HEAT_MAP, "Bytes by rank and time"),
    TABLE("bandwidth", BANDWIDTH, "Bytes per second over time"),
    TABLE("busy", BUSY, "How many processes are in I/O and computing, over time"),
    TABLE("spans", SPANS, "The application's own spans"),
    TABLE("modules", MODULES, "The modules in the Darshan logs"),
    TABLE("storage_targets", STORAGE_TARGETS, "The speed of each Lustre OST, slowest first"),
    TABLE("comparison", COMPARISON, "This run beside the baseline"),
    {0},
};

PrRow *table_open(const Context *context, const char *name)
{
    const PrTableSpec *spec = IOTRACE_TABLES;
    while (strcmp(spec->name, name) != 0) {
        spec++;
    }
    /* The first table also tells the host what was read. */
    bool is_wanted = spec == IOTRACE_TABLES || pr_table_is_wanted(context->source, name);
    return is_wanted ? pr_row_open(context->source, spec) : NULL;
}
