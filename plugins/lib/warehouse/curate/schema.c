#include "lib/warehouse/curate/schema.h"

#define TEXT(column)                      \
    {                                     \
        .name = (column), .type = PR_TEXT \
    }
#define TIME(column)                      \
    {                                     \
        .name = (column), .type = PR_TIME \
    }
#define FLAG(column)                      \
    {                                     \
        .name = (column), .type = PR_BOOL \
    }
#define WHOLE(column)                    \
    {                                    \
        .name = (column), .type = PR_INT \
    }
#define POINT(column)                                         \
    {                                                         \
        .name = (column), .type = PR_INT, .role = PR_ROLE_KEY \
    }
#define REAL(column)                      \
    {                                     \
        .name = (column), .type = PR_REAL \
    }
#define LOW(column, title, in)                                      \
    {                                                               \
        (column), PR_REAL, (title), (in), .better = PR_BETTER_LOWER \
    }
#define HIGH(column, title, in)                                      \
    {                                                                \
        (column), PR_REAL, (title), (in), .better = PR_BETTER_HIGHER \
    }
/* Where the contract's row keys or dimension columns go. */
#define FROM_CONTRACT \
    {                 \
        .name = NULL  \
    }

typedef struct Outline {
    const char *name;
    const PrColumn *columns;
    size_t count;
} Outline;

static const PrColumn RUN[] = {
    TIME("started_at"),
    TIME("finished_at"),
    TEXT("workload_type"),
    TEXT("purpose"),
    TEXT("cadence"),
    TEXT("scheduler_path"),
    TEXT("grade"),
    FLAG("complete"),
    TEXT("missing_artifacts"),
    TEXT("software_version_key"),
    TEXT("hardware_topology_key"),
    TEXT("cluster_region_key"),
    TEXT("source_file"),
    TEXT("missing_telemetry"),
    WHOLE("missing_files"),
    WHOLE("required_trials"),
    TEXT("unmet_artifacts"),
    FLAG("requires_signature"),
};

static const PrColumn SERVING[] = {
    TEXT("workload_point"),
    POINT("concurrency_point"),
    POINT("trial"),
    TEXT("basis"),
    WHOLE("request_count"),
    LOW("error_rate", "Errors", "ratio"),
    LOW("ttft_ms", "TTFT", "ms"),
    LOW("p99_ttft_ms", "p99 TTFT", "ms"),
    LOW("tpot_ms", "TPOT", "ms"),
    LOW("inter_token_ms", "Inter-token delay", "ms"),
    LOW("mean_latency_ms", "Mean latency", "ms"),
    LOW("p50_latency_ms", "p50 latency", "ms"),
    LOW("p95_latency_ms", "p95 latency", "ms"),
    LOW("p99_latency_ms", "p99 latency", "ms"),
    LOW("jitter_ms", "Jitter", "ms"),
    LOW("queue_ms", "Queue delay", "ms"),
    LOW("p99_queue_ms", "p99 queue delay", "ms"),
    HIGH("tokens_per_second", "Throughput", "tokens/s"),
    HIGH("requests_per_second", "Request rate", "requests/s"),
    HIGH("request_goodput", "Goodput", "requests/s"),
    LOW("cost_per_request_usd", "Cost per request", "USD"),
    LOW("cost_per_token_usd", "Cost per token", "USD"),
    HIGH("gpu_utilization_pct", "GPU utilization", "%"),
    TEXT("source_file"),
    TEXT("telemetry_file"),
};

static const PrColumn TRAINING[] = {
    TEXT("phase"),
    POINT("scale_point"),
    WHOLE("step_count"),
    LOW("step_time_ms", "Step time", "ms"),
    LOW("p99_step_time_ms", "p99 step time", "ms"),
    HIGH("tokens_per_second", "Throughput", "tokens/s"),
    LOW("time_to_train_hours", "Time to train", "h"),
    HIGH("mfu_pct", "MFU", "%"),
    HIGH("scaling_efficiency_pct", "Scaling efficiency", "%"),
    HIGH("training_reliability_pct", "Reliability", "%"),
    HIGH("gpu_utilization_pct", "GPU utilization", "%"),
    TEXT("source_file"),
    TEXT("telemetry_file"),
};

/* staging_add_slice fills these in this order. */
static const PrColumn TELEMETRY[] = {
    TIME("window_start"),
    TIME("window_end"),
    TEXT("source"),
    TEXT("scope"),
    FROM_CONTRACT,
    TEXT("workload_point"),
    POINT("concurrency_point"),
    POINT("step"),
    TEXT("labels"),
    TEXT("metric"),
    TEXT("unit"),
    WHOLE("sample_count"),
    REAL("min"),
    REAL("mean"),
    REAL("max"),
    REAL("last"),
    REAL("increase"),
    TEXT("source_file"),
};

static const PrColumn LINEAGE[] = {
    TIME("finished_at"), TEXT("raw_location"),
    WHOLE("file_count"), {.name = "byte_count", .type = PR_INT, .label = "Size", .unit = "B"},
    FLAG("complete"),    TEXT("missing_artifacts"),
    FLAG("signed"),      TEXT("tier"),
};

static const PrColumn SOFTWARE[] = {TEXT("software_version_key"), FROM_CONTRACT};
static const PrColumn HARDWARE[] = {TEXT("hardware_topology_key"), FROM_CONTRACT};
static const PrColumn CLUSTER[] = {TEXT("cluster_region_key"), FROM_CONTRACT};
static const PrColumn WORKLOAD[] = {TEXT("workload_spec_digest"), FROM_CONTRACT,
                                    TEXT("workload_spec")};

static const Outline OUTLINES[TABLE_COUNT] = {
    {"benchmark_run_fact", RUN, PR_COUNT(RUN)},
    {"serving_outcome_fact", SERVING, PR_COUNT(SERVING)},
    {"training_outcome_fact", TRAINING, PR_COUNT(TRAINING)},
    {"telemetry_slice_fact", TELEMETRY, PR_COUNT(TELEMETRY)},
    {"artifact_lineage_dim", LINEAGE, PR_COUNT(LINEAGE)},
    {"software_version_dim", SOFTWARE, PR_COUNT(SOFTWARE)},
    {"hardware_topology_dim", HARDWARE, PR_COUNT(HARDWARE)},
    {"cluster_region_dim", CLUSTER, PR_COUNT(CLUSTER)},
    {"workload_dim", WORKLOAD, PR_COUNT(WORKLOAD)},
};

const char *table_name(TableId table)
{
    return OUTLINES[table].name;
}

static void add_column(Columns *columns, PrColumn column)
{
    columns->items = pr_array_append(columns->items, columns->count, sizeof column);
    columns->items[columns->count++] = column;
}

static void add_named(Columns *columns, Names names, TableId table)
{
    for (size_t i = 0; i < names.count; i++) {
        bool is_count = !table_is_per_run(table) && same(names.items[i], "gpu_count");
        add_column(columns, (PrColumn){names.items[i], .type = is_count ? PR_INT : PR_TEXT});
    }
}

Columns schema_columns(const Contract *contract, TableId table)
{
    Columns columns = {0};
    bool is_per_run = table_is_per_run(table);
    if (is_per_run) {
        add_named(&columns, contract->run_keys, table);
    }
    for (size_t i = 0; i < OUTLINES[table].count; i++) {
        if (OUTLINES[table].columns[i].name != NULL) {
            add_column(&columns, OUTLINES[table].columns[i]);
        } else {
            add_named(&columns,
                      is_per_run ? contract->row_keys
                                 : contract->dimensions[table - TABLE_SOFTWARE],
                      table);
        }
    }
    if (is_per_run) {
        add_column(&columns, (PrColumn)TEXT("run_date"));
    }
    return columns;
}

static const PrColumn *find_column(TableId table, const char *name)
{
    for (size_t i = 0; i < OUTLINES[table].count; i++) {
        if (same(OUTLINES[table].columns[i].name, name)) {
            return &OUTLINES[table].columns[i];
        }
    }
    return NULL;
}

size_t schema_later_count(TableId table)
{
    const PrColumn *first = find_column(table, "source_file");
    return first != NULL ? (size_t)(OUTLINES[table].columns + OUTLINES[table].count - first) : 0;
}

bool schema_reserves(TableId table, const char *name)
{
    return find_column(table, name) != NULL || (table_is_per_run(table) && same(name, "run_date"));
}

void schema_describe(PrColumn *column)
{
    static const char *const LABELS[][2] = {
        {"run_id", "Run"},
        {"benchmark_case_id", "Case"},
        {"started_at", "Started"},
        {"finished_at", "Finished"},
        {"workload_type", "Type"},
        {"grade", "Grade"},
        {"file_count", "Files"},
        {"missing_artifacts", "Lacks"},
        {"workload_point", "Workload"},
        {"concurrency_point", "Concurrency"},
        {"phase", "Phase"},
        {"scale_point", "Ranks"},
    };
    for (TableId table = 0; table < TABLE_COUNT; table++) {
        const PrColumn *known = find_column(table, column->name);
        if (known != NULL && known->type == column->type) {
            *column = *known;
        }
    }
    for (size_t i = 0; i < PR_COUNT(LABELS); i++) {
        column->label = same(column->name, LABELS[i][0]) ? LABELS[i][1] : column->label;
    }
}
