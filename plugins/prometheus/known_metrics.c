#include "prometheus/known_metrics.h"

typedef struct Known {
    const char *name;
    Meaning meaning;
} Known;

#define GAUGE(words, measure)                                   \
    {                                                           \
        .title = (words), .unit = (measure), .kind = KIND_GAUGE \
    }
#define COUNTER(words, measure)                                   \
    {                                                             \
        .title = (words), .unit = (measure), .kind = KIND_COUNTER \
    }

static const char DCGM_PREFIX[] = "DCGM_FI_";
static const char VLLM_PREFIX[] = "vllm:";
static const char SGLANG_PREFIX[] = "sglang:";

/* A newer name follows the one that it replaces, and has its title but often another unit. */
static const Known DCGM[] = {
    {"DEV_GPU_UTIL", GAUGE("GPU utilization", "%")},
    {"DEV_GPU_UTIL_RATIO", GAUGE("GPU utilization", "ratio")},
    {"DEV_MEM_COPY_UTIL", GAUGE("Memory utilization", "%")},
    {"DEV_MEMORY_UTIL_RATIO", GAUGE("Memory utilization", "ratio")},
    {"DEV_ENC_UTIL", GAUGE("Encoder utilization", "%")},
    {"DEV_ENC_UTIL_RATIO", GAUGE("Encoder utilization", "ratio")},
    {"DEV_DEC_UTIL", GAUGE("Decoder utilization", "%")},
    {"DEV_DEC_UTIL_RATIO", GAUGE("Decoder utilization", "ratio")},
    {"PROF_GR_ENGINE_ACTIVE", GAUGE("Engine activity", "ratio")},
    {"PROF_GR_ENGINE_UTIL_RATIO", GAUGE("Engine activity", "ratio")},
    {"PROF_PIPE_TENSOR_ACTIVE", GAUGE("Tensor activity", "ratio")},
    {"PROF_TENSOR_UTIL_RATIO", GAUGE("Tensor activity", "ratio")},
    {"PROF_DRAM_ACTIVE", GAUGE("Memory activity", "ratio")},
    {"PROF_DRAM_UTIL_RATIO", GAUGE("Memory activity", "ratio")},
    {"PROF_SM_ACTIVE", GAUGE("SM activity", "ratio")},
    {"PROF_SM_UTIL_RATIO", GAUGE("SM activity", "ratio")},
    {"PROF_SM_OCCUPANCY", GAUGE("SM occupancy", "ratio")},
    {"PROF_SM_OCCUPANCY_RATIO", GAUGE("SM occupancy", "ratio")},
    {"DEV_SM_CLOCK", GAUGE("SM clock", "MHz")},
    {"DEV_SM_CLOCK_HERTZ", GAUGE("SM clock", "Hz")},
    {"DEV_MEM_CLOCK", GAUGE("Memory clock", "MHz")},
    {"DEV_MEMORY_CLOCK_HERTZ", GAUGE("Memory clock", "Hz")},
    {"DEV_GPU_TEMP", GAUGE("GPU temperature", "°C")},
    {"DEV_GPU_TEMP_CELSIUS", GAUGE("GPU temperature", "°C")},
    {"DEV_MEMORY_TEMP", GAUGE("Memory temperature", "°C")},
    {"DEV_MEMORY_TEMP_CELSIUS", GAUGE("Memory temperature", "°C")},
    {"DEV_POWER_USAGE", GAUGE("Power", "W")},
    {"DEV_BOARD_POWER_WATTS", GAUGE("Power", "W")},
    {"DEV_TOTAL_ENERGY_CONSUMPTION", COUNTER("Energy", "mJ")},
    {"DEV_GPU_ENERGY_JOULES_TOTAL", COUNTER("Energy", "J")},
    {"DEV_FB_USED", GAUGE("Memory used", "MiB")},
    {"DEV_FB_USED_BYTES", GAUGE("Memory used", "B")},
    {"DEV_FB_FREE", GAUGE("Memory free", "MiB")},
    {"DEV_FB_FREE_BYTES", GAUGE("Memory free", "B")},
    {"DEV_FB_RESERVED", GAUGE("Memory reserved", "MiB")},
    {"DEV_FB_RESERVED_BYTES", GAUGE("Memory reserved", "B")},
    {"DEV_FB_CAPACITY_BYTES", GAUGE("Memory capacity", "B")},
    {"DEV_NVLINK_THROUGHPUT_BYTES_PER_SECOND", GAUGE("NVLink throughput", "B/s")},
    {"PROF_PCIE_TX_BYTES", GAUGE("PCIe sent", "B/s")},
    {"PROF_PCIE_RX_BYTES", GAUGE("PCIe received", "B/s")},
    {"DEV_PCIE_REPLAY_COUNTER", COUNTER("PCIe replays", NULL)},
    {"DEV_PCIE_REPLAY_TOTAL", COUNTER("PCIe replays", NULL)},
    {"DEV_PCIE_LINK_GEN", GAUGE("PCIe generation", NULL)},
    {"DEV_PCIE_LINK_WIDTH", GAUGE("PCIe width", NULL)},
    {"DEV_PCIE_MAX_LINK_GEN", GAUGE("Highest PCIe generation", NULL)},
    {"DEV_PCIE_MAX_LINK_WIDTH", GAUGE("Greatest PCIe width", NULL)},
    {"DEV_NVLINK_BANDWIDTH_TOTAL", COUNTER("NVLink traffic", NULL)},
    {"DEV_NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL", COUNTER("NVLink flow-control CRC errors", NULL)},
    {"DEV_NVLINK_CRC_FLIT_ERROR_TOTAL", COUNTER("NVLink flow-control CRC errors", NULL)},
    {"DEV_NVLINK_CRC_DATA_ERROR_COUNT_TOTAL", COUNTER("NVLink data CRC errors", NULL)},
    {"DEV_NVLINK_CRC_DATA_ERROR_TOTAL", COUNTER("NVLink data CRC errors", NULL)},
    {"DEV_NVLINK_REPLAY_ERROR_COUNT_TOTAL", COUNTER("NVLink replays", NULL)},
    {"DEV_NVLINK_REPLAY_ERROR_TOTAL", COUNTER("NVLink replays", NULL)},
    {"DEV_NVLINK_RECOVERY_ERROR_COUNT_TOTAL", COUNTER("NVLink recoveries", NULL)},
    {"DEV_NVLINK_RECOVERY_ERROR_TOTAL", COUNTER("NVLink recoveries", NULL)},
    {"DEV_THERMAL_VIOLATION", COUNTER("Time throttled by heat", "ns")},
    {"DEV_POWER_VIOLATION", COUNTER("Time throttled by power", "ns")},
    {"DEV_CLOCKS_EVENT_REASONS", {.title = "Clock event reasons", .kind = KIND_CODE}},
    {"DEV_CLOCK_THROTTLE_REASONS", {.title = "Clock event reasons", .kind = KIND_CODE}},
    {"DEV_VGPU_LICENSE_STATUS", {.title = "vGPU licence status", .kind = KIND_CODE}},
    {"DEV_XID_ERRORS", {"Latest XID error", NULL, KIND_CODE, FAULT_XID}},
    {"DEV_XID_ERROR", {"Latest XID error", NULL, KIND_CODE, FAULT_XID}},
    {"DEV_UNCORRECTABLE_REMAPPED_ROWS",
     {"Rows remapped, uncorrectable", NULL, KIND_COUNTER, FAULT_REMAPPED_ROWS}},
    {"DEV_ROW_REMAP_UNCORRECTABLE_TOTAL",
     {"Rows remapped, uncorrectable", NULL, KIND_COUNTER, FAULT_REMAPPED_ROWS}},
    {"DEV_CORRECTABLE_REMAPPED_ROWS", COUNTER("Rows remapped, correctable", NULL)},
    {"DEV_ROW_REMAP_CORRECTABLE_TOTAL", COUNTER("Rows remapped, correctable", NULL)},
    {"DEV_ROW_REMAP_FAILURE", {"Row remapping failure", NULL, KIND_GAUGE, FAULT_REMAP_FAILURE}},
    {"DEV_ROW_REMAP_FAILED", {"Row remapping failure", NULL, KIND_GAUGE, FAULT_REMAP_FAILURE}},
    {"DEV_ECC_SBE_VOL_TOTAL", COUNTER("Single-bit ECC errors", NULL)},
    {"DEV_ECC_DBE_VOL_TOTAL", {"Double-bit ECC errors", NULL, KIND_COUNTER, FAULT_ECC}},
    {0},
};

/* An older name has the title of the one that replaced it. Histograms go by their family's name. */
static const Known VLLM[] = {
    {"time_to_first_token_seconds", GAUGE("Time to first token", "s")},
    {"e2e_request_latency_seconds", GAUGE("Request latency", "s")},
    {"request_queue_time_seconds", GAUGE("Queue time", "s")},
    {"request_prefill_time_seconds", GAUGE("Prefill time", "s")},
    {"request_decode_time_seconds", GAUGE("Decode time", "s")},
    {"inter_token_latency_seconds", GAUGE("Inter-token latency", "s")},
    {"time_per_output_token_seconds", GAUGE("Inter-token latency", "s")},
    {"num_requests_running", GAUGE("Requests running", NULL)},
    {"num_requests_waiting", GAUGE("Requests waiting", NULL)},
    {"kv_cache_usage_perc", GAUGE("KV cache used", "ratio")},
    {"gpu_cache_usage_perc", GAUGE("KV cache used", "ratio")},
    {"prompt_tokens_total", COUNTER("Prompt tokens", NULL)},
    {"generation_tokens_total", COUNTER("Generated tokens", NULL)},
    {"num_preemptions_total", COUNTER("Preemptions", NULL)},
    {"request_success_total", COUNTER("Finished requests", NULL)},
    {0},
};

static const Known SGLANG[] = {
    {"time_to_first_token_seconds", GAUGE("Time to first token", "s")},
    {"e2e_request_latency_seconds", GAUGE("Request latency", "s")},
    {"queue_time_seconds", GAUGE("Queue time", "s")},
    {"inter_token_latency_seconds", GAUGE("Inter-token latency", "s")},
    {"num_running_reqs", GAUGE("Requests running", NULL)},
    {"num_queue_reqs", GAUGE("Requests waiting", NULL)},
    {"token_usage", GAUGE("KV cache used", "ratio")},
    {"prompt_tokens_total", COUNTER("Prompt tokens", NULL)},
    {"generation_tokens_total", COUNTER("Generated tokens", NULL)},
    {0},
};

/* The exporter's own, which it works out from DCGM's fields. */
static const Known DCGM_EXPORTER[] = {
    {"XID_ERRORS_COUNT", {"Recent XID errors", NULL, KIND_GAUGE, FAULT_XID_COUNT}},
    {"XID_ERRORS_TOTAL", {"XID errors", NULL, KIND_COUNTER, FAULT_XID_COUNT}},
    {0},
};

static const Known *find_known(PrText name, const char *prefix, const Known *list)
{
    if (!pr_text_starts(name, prefix)) {
        return NULL;
    }
    while (list->name != NULL && !pr_text_is(pr_text_after(name, strlen(prefix)), list->name)) {
        list++;
    }
    return list->name != NULL ? list : NULL;
}

static bool cut_suffix(PrText *name, const char *suffix)
{
    bool has_it = pr_text_ends(*name, suffix);
    name->size -= has_it ? strlen(suffix) : 0;
    return has_it;
}

static const char *conventional_unit(PrText name)
{
    if (pr_text_ends(name, "_start_time_seconds") || pr_text_ends(name, "_timestamp_seconds")) {
        return NULL; /* a moment, which would print as a span of decades */
    }
    /* Elsewhere a ratio may be any quotient, but Prometheus keeps the word for shares. */
    return pr_text_ends_any_case(name, pr_text_of("_ratio"))
               ? "ratio"
               : pr_unit_of_name(pr_intern(name), NULL);
}

Meaning metric_meaning(const char *metric, Kind declared)
{
    PrText name = pr_text_of(metric);
    PrText field = name;
    cut_suffix(&field, "_total"); /* which OpenTelemetry's collector adds to DCGM's counters */
    const Known *known = find_known(field, DCGM_PREFIX, DCGM);
    known = known != NULL ? known : find_known(field, "DCGM_EXP_", DCGM_EXPORTER);
    known = known != NULL ? known : find_known(name, SGLANG_PREFIX, SGLANG);
    known = known != NULL ? known : find_known(name, VLLM_PREFIX, VLLM);
    if (known != NULL) {
        return known->meaning;
    }
    if (pr_text_is(name, "node_netstat_Tcp_RetransSegs")) {
        return (Meaning){.kind = KIND_COUNTER}; /* the node exporter leaves it untyped */
    }
    bool accumulates = cut_suffix(&name, "_total") || cut_suffix(&name, "_sum") ||
                       pr_text_ends(name, "_count") || pr_text_ends(name, "_bucket");
    Kind by_name = accumulates ? KIND_COUNTER : KIND_GAUGE;
    return (Meaning){.unit = conventional_unit(name),
                     .kind = declared != KIND_UNKNOWN ? declared : by_name};
}

/* Each marker is followed by a few codes for the reason. A real counter may lie above one. */
enum { MARKER_32_BITS, MARKER_FLOAT, MARKER_64_BITS };
static const double MARKERS[] = {0x7ffffff0, 0x1p47, 0x1p63};

double metric_least_marker(const char *metric)
{
    Meaning meaning = metric_meaning(metric, KIND_UNKNOWN);
    if (meaning.title == NULL || !pr_text_starts(pr_text_of(metric), DCGM_PREFIX)) {
        return NAN;
    }
    if (meaning.kind == KIND_COUNTER) {
        return MARKERS[MARKER_64_BITS];
    }
    bool is_large = pr_word_is_among(pr_text_of(meaning.unit), "B B/s Hz");
    return MARKERS[is_large ? MARKER_FLOAT : MARKER_32_BITS];
}

bool metric_is_no_reading(const char *metric, double value)
{
    enum { CODES = 15 };
    if (value == 0) {
        /* The card has no such sensor. */
        return strcmp(metric, "DCGM_FI_DEV_MEMORY_TEMP") == 0 ||
               strcmp(metric, "DCGM_FI_DEV_MEMORY_TEMP_CELSIUS") == 0;
    }
    for (size_t i = 0; i < PR_COUNT(MARKERS); i++) {
        if (value >= MARKERS[i] && value <= MARKERS[i] + CODES) {
            return strstr(metric, DCGM_PREFIX) != NULL;
        }
    }
    return false;
}

const char *kind_name(Kind kind)
{
    static const char *const NAMES[] = {
        [KIND_GAUGE] = "gauge", [KIND_COUNTER] = "counter", [KIND_CODE] = "code"};
    return NAMES[kind];
}
