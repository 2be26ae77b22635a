/* Case and punctuation do not count in a name, so "Utilization GPU" is utilization.gpu. */
#include "field_names.h"

#define REASON(name) "clocks_event_reasons." name "|clocks_throttle_reasons." name "|" name
#define COUNTER(name) "clocks_event_reasons_counters." name

#define RATIO 100
#define BYTES 0x1p-20
#define MEGABYTES_PER_SECOND 1e6
#define MILLIJOULES 1e-3

static const FieldName COMMON[] = {
    {FIELD_TIME, "timestamp|datetime|time", 1},
    {FIELD_DATE, "date", 1},
    {FIELD_UUID, "uuid|gpu_uuid", 1},
    {FIELD_GPU, "gpu|entity|device", 1},
    {FIELD_INDEX, "index|gpu_index|gpu_id", 1},
    {FIELD_BUS, "pci.bus_id|gpu_bus_id", 1},
    {FIELD_SERIAL, "serial|gpu_serial", 1},
    {FIELD_MODEL, "name|gpu_name|Card series", 1},
    {FIELD_NODE, "node|nodename|hostname|host", 1},
    {FIELD_MIG_MODE, "mig.mode.current", 1},
    {FIELD_PROCESS, "pid", 1},
};

static const FieldName NVIDIA_SMI[] = {
    {FIELD_UTILIZATION, "utilization.gpu|gpu_utilization|gpu_util", 1},
    {FIELD_MEMORY_UTILIZATION, "utilization.memory", 1},
    {FIELD_MEMORY_USED, "memory.used", 1},
    {FIELD_MEMORY_TOTAL, "memory.total", 1},
    {FIELD_MEMORY_FREE, "memory.free", 1},
    {FIELD_MEMORY_RESERVED, "memory.reserved", 1},
    {FIELD_TEMPERATURE, "temperature.gpu", 1},
    {FIELD_MEMORY_TEMPERATURE, "temperature.memory", 1},
    {FIELD_POWER, "power.draw", 1},
    {FIELD_POWER_AVERAGE, "power.draw.average|gpu.power.draw.average", 1},
    {FIELD_POWER_INSTANT, "power.draw.instant|gpu.power.draw.instant", 1},
    {FIELD_POWER_LIMIT, "power.limit|gpu.power.requested_limit", 1},
    {FIELD_ENFORCED_LIMIT, "enforced.power.limit|gpu.power.current_limit", 1},
    {FIELD_CLOCK_SM, "clocks.current.sm|clocks.sm", 1},
    {FIELD_CLOCK_GRAPHICS, "clocks.current.graphics|clocks.gr|clocks.graphics", 1},
    {FIELD_CLOCK_MEMORY, "clocks.current.memory|clocks.mem|clocks.memory", 1},
    {FIELD_CLOCK_VIDEO, "clocks.current.video|clocks.video", 1},
    {FIELD_CLOCK_MAX_SM, "clocks.max.sm", 1},
    {FIELD_FAN, "fan.speed", 1},
    {FIELD_ENCODER, "utilization.encoder", 1},
    {FIELD_DECODER, "utilization.decoder", 1},
    {FIELD_JPEG, "utilization.jpeg", 1},
    {FIELD_OPTICAL_FLOW, "utilization.ofa", 1},
    {FIELD_REASONS, "clocks_event_reasons.active|clocks_throttle_reasons.active|clock_reasons", 1},
    {FIELD_SW_THERMAL, REASON("sw_thermal_slowdown"), 1},
    {FIELD_SW_POWER_CAP, REASON("sw_power_cap"), 1},
    {FIELD_HW_SLOWDOWN, REASON("hw_slowdown"), 1},
    {FIELD_HW_THERMAL, REASON("hw_thermal_slowdown"), 1},
    {FIELD_HW_POWER_BRAKE, REASON("hw_power_brake_slowdown"), 1},
    {FIELD_GPU_IDLE, REASON("gpu_idle"), 1},
    {FIELD_APPLICATION_CLOCKS, REASON("applications_clocks_setting"), 1},
    {FIELD_SYNC_BOOST, REASON("sync_boost"), 1},
    {FIELD_POWER_CAP_COUNTER, COUNTER("sw_power_cap") "|" COUNTER("sw_power_capping"), 1},
    {FIELD_THERMAL_COUNTER, COUNTER("sw_thermal_slowdown"), 1},
    {FIELD_HW_THERMAL_COUNTER, COUNTER("hw_thermal_slowdown"), 1},
    {FIELD_POWER_BRAKE_COUNTER, COUNTER("hw_power_brake_slowdown") "|" COUNTER("hw_power_braking"),
     1},
    {FIELD_ECC_CORRECTED,
     "ecc.errors.corrected.volatile.total|ecc.errors.corrected.aggregate.total", 1},
    {FIELD_ECC_UNCORRECTED,
     "ecc.errors.uncorrected.volatile.total|ecc.errors.uncorrected.aggregate.total", 1},
};

static const FieldName DMON[] = {
    {FIELD_UTILIZATION, "sm", 1},
    {FIELD_MEMORY_UTILIZATION, "mem", 1},
    {FIELD_MEMORY_USED, "fb", 1},
    {FIELD_TEMPERATURE, "gtemp|temp", 1},
    {FIELD_MEMORY_TEMPERATURE, "mtemp", 1},
    {FIELD_POWER, "pwr", 1},
    {FIELD_CLOCK_SM, "pclk", 1},
    {FIELD_CLOCK_MEMORY, "mclk", 1},
    {FIELD_ENCODER, "enc", 1},
    {FIELD_DECODER, "dec", 1},
    {FIELD_JPEG, "jpg", 1},
    {FIELD_OPTICAL_FLOW, "ofa", 1},
    {FIELD_SW_POWER_CAP, "pviol", 1},
    {FIELD_SW_THERMAL, "tviol", 1},
    {FIELD_PCIE_TX, "txpci", MEGABYTES_PER_SECOND},
    {FIELD_PCIE_RX, "rxpci", MEGABYTES_PER_SECOND},
    {FIELD_ECC_CORRECTED, "sbecc", 1},
    {FIELD_ECC_UNCORRECTED, "dbecc", 1},
};

static const FieldName DCGMI[] = {
    {FIELD_UTILIZATION, "GPUTL", 1},
    {FIELD_MEMORY_UTILIZATION, "MCUTL", 1},
    {FIELD_MEMORY_USED, "FBUSD", 1},
    {FIELD_MEMORY_TOTAL, "FBTTL", 1},
    {FIELD_MEMORY_FREE, "FBFRE", 1},
    {FIELD_TEMPERATURE, "TMPTR", 1},
    {FIELD_MEMORY_TEMPERATURE, "MMTMP", 1},
    {FIELD_POWER, "POWER", 1},
    {FIELD_POWER_INSTANT, "POWINST", 1},
    {FIELD_ENERGY_COUNTER, "TOTEC", MILLIJOULES},
    {FIELD_CLOCK_SM, "SMCLK", 1},
    {FIELD_CLOCK_MEMORY, "MMCLK", 1},
    {FIELD_REASONS, "DVCCTR", 1},
    {FIELD_ENGINE_ACTIVE, "GRACT", RATIO},
    {FIELD_SM_ACTIVE, "SMACT", RATIO},
    {FIELD_SM_OCCUPANCY, "SMOCC", RATIO},
    {FIELD_TENSOR_ACTIVE, "TENSO", RATIO},
    {FIELD_DRAM_ACTIVE, "DRAMA", RATIO},
    {FIELD_FP64_ACTIVE, "FP64A", RATIO},
    {FIELD_FP32_ACTIVE, "FP32A", RATIO},
    {FIELD_FP16_ACTIVE, "FP16A", RATIO},
    {FIELD_PCIE_TX, "PCITX", 1},
    {FIELD_PCIE_RX, "PCIRX", 1},
    {FIELD_NVLINK_TX, "NVLTX", 1},
    {FIELD_NVLINK_RX, "NVLRX", 1},
};

static const FieldName AMD_METRIC[] = {
    {FIELD_UTILIZATION, "gfx_activity|gfx_usage", 1},
    {FIELD_MEMORY_UTILIZATION, "umc_activity|mem_usage", 1},
    {FIELD_MEDIA, "mm_activity", 1},
    {FIELD_MEMORY_USED, "used_vram|fb_used", 1},
    {FIELD_MEMORY_TOTAL, "total_vram|fb_total", 1},
    {FIELD_MEMORY_FREE, "free_vram|fb_free", 1},
    {FIELD_POWER, "socket_power|average_socket_power", 1},
    {FIELD_TEMPERATURE, "edge", 1},
    {FIELD_HOTSPOT, "hotspot", 1},
    {FIELD_MEMORY_TEMPERATURE, "mem", 1},
    {FIELD_CLOCK_SM, "gfx_0_clk", 1},
    {FIELD_CLOCK_MEMORY, "mem_0_clk", 1},
    {FIELD_THROTTLED, "throttle_status", 1},
    {FIELD_ECC_CORRECTED, "total_correctable_count", 1},
    {FIELD_ECC_UNCORRECTED, "total_uncorrectable_count", 1},
};

static const FieldName AMD_MONITOR[] = {
    {FIELD_UTILIZATION, "gfx", 1},
    {FIELD_MEMORY_UTILIZATION, "mem", 1},
    {FIELD_MEMORY_USED, "vram_used", 1},
    {FIELD_MEMORY_TOTAL, "vram_total", 1},
    {FIELD_MEMORY_FREE, "vram_free", 1},
    {FIELD_POWER, "power_usage", 1},
    {FIELD_HOTSPOT, "hotspot_temperature", 1},
    {FIELD_MEMORY_TEMPERATURE, "memory_temperature", 1},
    {FIELD_CLOCK_SM, "gfx_clock|gfx_clk", 1},
    {FIELD_CLOCK_MEMORY, "mem_clock|mem_clk", 1},
    {FIELD_SW_POWER_CAP, "pviol", 1},
    {FIELD_SW_THERMAL, "tviol", 1},
};

static const FieldName ROCM_SMI[] = {
    {FIELD_UTILIZATION, "GPU use", 1},
    {FIELD_MEMORY_UTILIZATION, "GPU Memory Read/Write Activity|GPU memory use", 1},
    {FIELD_MEMORY_USED, "VRAM Total Used Memory", BYTES},
    {FIELD_MEMORY_TOTAL, "VRAM Total Memory", BYTES},
    {FIELD_POWER, "Average Graphics Package Power|Current Socket Graphics Package Power", 1},
    {FIELD_ENFORCED_LIMIT, "Max Graphics Package Power", 1},
    {FIELD_TEMPERATURE, "Temperature Sensor edge", 1},
    {FIELD_HOTSPOT, "Temperature Sensor junction", 1},
    {FIELD_MEMORY_TEMPERATURE, "Temperature Sensor memory", 1},
    {FIELD_CLOCK_SM, "sclk clock speed", 1},
    {FIELD_CLOCK_MEMORY, "mclk clock speed", 1},
};

FieldNames names_of_tool(Tool tool)
{
    static const FieldNames NAMES[TOOL_COUNT] = {
        [TOOL_NVIDIA_SMI] = {NVIDIA_SMI, PR_COUNT(NVIDIA_SMI)},
        [TOOL_DMON] = {DMON, PR_COUNT(DMON)},
        [TOOL_DCGMI] = {DCGMI, PR_COUNT(DCGMI)},
        [TOOL_AMD_METRIC] = {AMD_METRIC, PR_COUNT(AMD_METRIC)},
        [TOOL_AMD_MONITOR] = {AMD_MONITOR, PR_COUNT(AMD_MONITOR)},
        [TOOL_ROCM_SMI] = {ROCM_SMI, PR_COUNT(ROCM_SMI)},
    };
    return NAMES[tool];
}

FieldNames names_in_common(void)
{
    return (FieldNames){COMMON, PR_COUNT(COMMON)};
}
