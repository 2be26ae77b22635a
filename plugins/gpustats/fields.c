#include "fields.h"

#include "gpustats/read/ascii.h"

const PrColumn SAMPLE_COLUMNS[BLOCK_FIELDS] = {
    [FIELD_TIME] = {"time", PR_TIME, "Time", .role = PR_ROLE_TIME},
    [FIELD_GPU] = {"gpu", PR_TEXT, "GPU", .role = PR_ROLE_KEY},
    [FIELD_UTILIZATION] = {"utilization_gpu", PR_REAL, "GPU utilization", "%",
                           .better = PR_BETTER_HIGHER},
    [FIELD_MEMORY_UTILIZATION] = {"utilization_memory", PR_REAL, "Memory utilization", .unit = "%"},
    [FIELD_MEMORY_USED] = {"memory_used", PR_REAL, "Memory used", .unit = "MiB"},
    [FIELD_MEMORY_TOTAL] = {"memory_total", PR_REAL, "Memory size", .unit = "MiB"},
    [FIELD_TEMPERATURE] = {"temperature_gpu", PR_REAL, "Temperature", "°C",
                           .better = PR_BETTER_LOWER},
    [FIELD_CLOCK_SM] = {"clocks_sm", PR_REAL, "SM clock", "MHz", .better = PR_BETTER_HIGHER},
    [FIELD_POWER] = {"power_draw", PR_REAL, "Power", .unit = "W"},
    [FIELD_SW_THERMAL] = {"sw_thermal_slowdown", PR_BOOL, .label = "Software thermal slowdown"},
    [FIELD_SW_POWER_CAP] = {"sw_power_cap", PR_BOOL, .label = "At the power cap"},
    [FIELD_HW_SLOWDOWN] = {"hw_slowdown", PR_BOOL, .label = "Hardware slowdown"},
    [FIELD_HW_THERMAL] = {"hw_thermal_slowdown", PR_BOOL, .label = "Hardware thermal slowdown"},
    [FIELD_HW_POWER_BRAKE] = {"hw_power_brake_slowdown", PR_BOOL, .label = "Power brake"},
    [FIELD_GPU_IDLE] = {"gpu_idle", PR_BOOL, .label = "Clocked down while idle"},
    [FIELD_APPLICATION_CLOCKS] = {"applications_clocks_setting", PR_BOOL, .label = "Clocks fixed"},
    [FIELD_SYNC_BOOST] = {"sync_boost", PR_BOOL, .label = "Sync boost"},
    [FIELD_DISPLAY_CLOCKS] = {"display_clock_setting", PR_BOOL, .label = "Display clocks"},
    [FIELD_THROTTLED] = {"throttled", PR_BOOL, .label = "Throttled"},
    [FIELD_REASONS] = {"clock_reasons", PR_INT, .label = "Clock event mask"},
    [FIELD_POWER_CAP_COUNTER] = {"sw_power_cap_time", PR_REAL, "Time at the power cap",
                                 .unit = "us"},
    [FIELD_THERMAL_COUNTER] = {"sw_thermal_time", PR_REAL, "Time in thermal slowdown",
                               .unit = "us"},
    [FIELD_HW_THERMAL_COUNTER] = {"hw_thermal_time", PR_REAL, "Time overheated", .unit = "us"},
    [FIELD_POWER_BRAKE_COUNTER] = {"hw_power_brake_time", PR_REAL, "Time in power brake",
                                   .unit = "us"},
    [FIELD_MEMORY_FREE] = {"memory_free", PR_REAL, "Memory free", .unit = "MiB"},
    [FIELD_MEMORY_RESERVED] = {"memory_reserved", PR_REAL, "Memory reserved", .unit = "MiB"},
    [FIELD_MEMORY_TEMPERATURE] = {"temperature_memory", PR_REAL, "Memory temperature",
                                  .unit = "°C"},
    [FIELD_HOTSPOT] = {"temperature_hotspot", PR_REAL, "Hotspot temperature", .unit = "°C"},
    [FIELD_POWER_AVERAGE] = {"power_draw_average", PR_REAL, "Average power", .unit = "W"},
    [FIELD_POWER_INSTANT] = {"power_draw_instant", PR_REAL, "Instant power", .unit = "W"},
    [FIELD_POWER_LIMIT] = {"power_limit", PR_REAL, "Requested power limit", .unit = "W"},
    [FIELD_ENFORCED_LIMIT] = {"enforced_power_limit", PR_REAL, "Power limit", .unit = "W"},
    [FIELD_ENERGY_COUNTER] = {"energy_counter", PR_REAL, "Energy counter", .unit = "J"},
    [FIELD_CLOCK_GRAPHICS] = {"clocks_graphics", PR_REAL, "Graphics clock", .unit = "MHz"},
    [FIELD_CLOCK_MEMORY] = {"clocks_memory", PR_REAL, "Memory clock", .unit = "MHz"},
    [FIELD_CLOCK_VIDEO] = {"clocks_video", PR_REAL, "Video clock", .unit = "MHz"},
    [FIELD_CLOCK_MAX_SM] = {"clocks_max_sm", PR_REAL, "Highest SM clock", .unit = "MHz"},
    [FIELD_FAN] = {"fan_speed", PR_REAL, "Fan speed", .unit = "%"},
    [FIELD_ENCODER] = {"utilization_encoder", PR_REAL, "Encoder utilization", .unit = "%"},
    [FIELD_DECODER] = {"utilization_decoder", PR_REAL, "Decoder utilization", .unit = "%"},
    [FIELD_JPEG] = {"utilization_jpeg", PR_REAL, "JPEG utilization", .unit = "%"},
    [FIELD_OPTICAL_FLOW] = {"utilization_ofa", PR_REAL, "Optical flow utilization", .unit = "%"},
    [FIELD_MEDIA] = {"utilization_media", PR_REAL, "Media utilization", .unit = "%"},
    [FIELD_ENGINE_ACTIVE] = {"engine_active", PR_REAL, "Engine activity", .unit = "%"},
    [FIELD_SM_ACTIVE] = {"sm_active", PR_REAL, "SM activity", .unit = "%"},
    [FIELD_SM_OCCUPANCY] = {"sm_occupancy", PR_REAL, "SM occupancy", .unit = "%"},
    [FIELD_TENSOR_ACTIVE] = {"tensor_active", PR_REAL, "Tensor core activity", .unit = "%"},
    [FIELD_DRAM_ACTIVE] = {"dram_active", PR_REAL, "DRAM activity", .unit = "%"},
    [FIELD_FP64_ACTIVE] = {"fp64_active", PR_REAL, "FP64 activity", .unit = "%"},
    [FIELD_FP32_ACTIVE] = {"fp32_active", PR_REAL, "FP32 activity", .unit = "%"},
    [FIELD_FP16_ACTIVE] = {"fp16_active", PR_REAL, "FP16 activity", .unit = "%"},
    [FIELD_PCIE_TX] = {"pcie_tx", PR_REAL, "PCIe sent", .unit = "B/s"},
    [FIELD_PCIE_RX] = {"pcie_rx", PR_REAL, "PCIe received", .unit = "B/s"},
    [FIELD_NVLINK_TX] = {"nvlink_tx", PR_REAL, "NVLink sent", .unit = "B/s"},
    [FIELD_NVLINK_RX] = {"nvlink_rx", PR_REAL, "NVLink received", .unit = "B/s"},
    [FIELD_ECC_CORRECTED] = {"ecc_corrected", PR_REAL, .label = "Corrected memory errors"},
    [FIELD_ECC_UNCORRECTED] = {"ecc_uncorrected", PR_REAL, .label = "Uncorrected memory errors"},
    [FIELD_ENERGY] = {"energy", PR_REAL, "Energy", .unit = "Wh"},
    [FIELD_ELAPSED] = {"elapsed", PR_REAL, "Elapsed", .unit = "s"},
    [FIELD_SAMPLE] = {"sample", PR_INT, .label = "Sample"},
    [FIELD_NODE] = {"node", PR_TEXT, "Node", .role = PR_ROLE_KEY},
    [FIELD_JOB] = {"job", PR_TEXT, "Job", .role = PR_ROLE_KEY},
    [FIELD_WEIGHT] = {"weight", PR_REAL, .label = "Weight in means"},
};

static const StandIn STAND_INS[] = {
    {FIELD_POWER, FIELD_POWER_AVERAGE, 0},
    {FIELD_POWER, FIELD_POWER_INSTANT, 0},
    {FIELD_TEMPERATURE, FIELD_HOTSPOT, 0},
    {FIELD_UTILIZATION, FIELD_ENGINE_ACTIVE, 0},
    {FIELD_MEMORY_UTILIZATION, FIELD_DRAM_ACTIVE, 0},
    {FIELD_GPU_IDLE, FIELD_REASONS, 0x1},
    {FIELD_APPLICATION_CLOCKS, FIELD_REASONS, 0x2},
    {FIELD_SW_POWER_CAP, FIELD_REASONS, 0x4},
    {FIELD_HW_SLOWDOWN, FIELD_REASONS, 0x8},
    {FIELD_SYNC_BOOST, FIELD_REASONS, 0x10},
    {FIELD_SW_THERMAL, FIELD_REASONS, 0x20},
    {FIELD_HW_THERMAL, FIELD_REASONS, 0x40},
    {FIELD_HW_POWER_BRAKE, FIELD_REASONS, 0x80},
    {FIELD_DISPLAY_CLOCKS, FIELD_REASONS, 0x100},
};

const StandIn *fields_stand_ins(size_t *count)
{
    *count = PR_COUNT(STAND_INS);
    return STAND_INS;
}

void fields_add_implied(FieldSet *fields)
{
    for (size_t i = 0; i < PR_COUNT(STAND_INS); i++) {
        fields->has[STAND_INS[i].field] |= fields->has[STAND_INS[i].source];
    }
}

double field_unit_size(Field field, PrText unit)
{
    /* GPU tools write MB for MiB. */
    static const struct {
        const char *own;
        const char *names;
        double size;
    } UNITS[] = {
        {"%", "%|pct|percent", 1},  {"%", "ratio", 100},
        {"MiB", "MiB|MB", 1},       {"MiB", "GiB|GB", 0x1p10},
        {"MiB", "KiB|KB", 0x1p-10}, {"MiB", "B|bytes", 0x1p-20},
        {"W", "W|watts", 1},        {"W", "mW", 1e-3},
        {"W", "kW", 1e3},           {"MHz", "MHz", 1},
        {"MHz", "GHz", 1e3},        {"°C", "C|°C|\xB0\x43|degC|celsius", 1},
        {"us", "us|µs", 1},         {"J", "J", 1},
        {"J", "mJ", 1e-3},          {"J", "uJ", 1e-6},
        {"B/s", "B/s", 1},          {"B/s", "MB/s", 1e6},
    };
    const char *own = field_is_reading(field) ? SAMPLE_COLUMNS[field].unit : NULL;
    for (size_t i = 0; own != NULL && i < PR_COUNT(UNITS); i++) {
        if (strcmp(UNITS[i].own, own) == 0 && is_one_of(unit, UNITS[i].names)) {
            return UNITS[i].size;
        }
    }
    return NAN;
}
