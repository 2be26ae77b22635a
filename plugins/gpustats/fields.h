/* Everything a GPU log can say, whichever tool wrote it. */
#ifndef GPUSTATS_FIELDS_H
#define GPUSTATS_FIELDS_H

#include <perfreport/kit.h>

/* Up to SAMPLE_FIELDS, these are the columns of `samples` in order. */
typedef enum Field {
    FIELD_TIME,
    FIELD_GPU,
    /* Readings. */
    FIELD_UTILIZATION,
    FIELD_MEMORY_UTILIZATION,
    FIELD_MEMORY_USED,
    FIELD_MEMORY_TOTAL,
    FIELD_TEMPERATURE,
    FIELD_CLOCK_SM,
    FIELD_POWER,
    FIELD_SW_THERMAL,
    FIELD_SW_POWER_CAP,
    FIELD_HW_SLOWDOWN,
    FIELD_HW_THERMAL,
    FIELD_HW_POWER_BRAKE,
    FIELD_GPU_IDLE,
    FIELD_APPLICATION_CLOCKS,
    FIELD_SYNC_BOOST,
    FIELD_DISPLAY_CLOCKS,
    FIELD_THROTTLED,
    FIELD_REASONS,
    FIELD_POWER_CAP_COUNTER,
    FIELD_THERMAL_COUNTER,
    FIELD_HW_THERMAL_COUNTER,
    FIELD_POWER_BRAKE_COUNTER,
    FIELD_MEMORY_FREE,
    FIELD_MEMORY_RESERVED,
    FIELD_MEMORY_TEMPERATURE,
    FIELD_HOTSPOT,
    FIELD_POWER_AVERAGE,
    FIELD_POWER_INSTANT,
    FIELD_POWER_LIMIT,
    FIELD_ENFORCED_LIMIT,
    FIELD_ENERGY_COUNTER,
    FIELD_CLOCK_GRAPHICS,
    FIELD_CLOCK_MEMORY,
    FIELD_CLOCK_VIDEO,
    FIELD_CLOCK_MAX_SM,
    FIELD_FAN,
    FIELD_ENCODER,
    FIELD_DECODER,
    FIELD_JPEG,
    FIELD_OPTICAL_FLOW,
    FIELD_MEDIA,
    FIELD_ENGINE_ACTIVE,
    FIELD_SM_ACTIVE,
    FIELD_SM_OCCUPANCY,
    FIELD_TENSOR_ACTIVE,
    FIELD_DRAM_ACTIVE,
    FIELD_FP64_ACTIVE,
    FIELD_FP32_ACTIVE,
    FIELD_FP16_ACTIVE,
    FIELD_PCIE_TX,
    FIELD_PCIE_RX,
    FIELD_NVLINK_TX,
    FIELD_NVLINK_RX,
    FIELD_ECC_CORRECTED,
    FIELD_ECC_UNCORRECTED,
    /* Worked out from the rows before. */
    FIELD_ENERGY,
    FIELD_ELAPSED,
    FIELD_SAMPLE,
    /* From a cell, the file's name or another source. */
    FIELD_NODE,
    FIELD_JOB,
    /* No columns of `samples` from here on. */
    FIELD_WEIGHT,
    FIELD_DATE,
    FIELD_UUID,
    FIELD_INDEX,
    FIELD_BUS,
    FIELD_SERIAL,
    FIELD_ENTITY_KIND,
    FIELD_MODEL,
    FIELD_MIG_MODE,
    FIELD_PROCESS,
    FIELD_COUNT,

    FIRST_READING = FIELD_UTILIZATION,
    READINGS_END = FIELD_ENERGY,
    SAMPLE_FIELDS = FIELD_WEIGHT,
    BLOCK_FIELDS = FIELD_DATE, /* those that are held as columns */
    NO_FIELD = FIELD_COUNT
} Field;

typedef struct FieldSet {
    bool has[FIELD_COUNT];
} FieldSet;

/* Where `field` has no value, `source` gives it: as it is, or as this bit of a mask. */
typedef struct StandIn {
    Field field;
    Field source;
    int64_t bit;
} StandIn;

extern const PrColumn SAMPLE_COLUMNS[BLOCK_FIELDS];

/* In order of preference. */
const StandIn *fields_stand_ins(size_t *count);
/* Adds the fields that those in the set stand in for. */
void fields_add_implied(FieldSet *fields);
/* One `unit` in the field's own unit, or NaN if it is no unit of that kind. */
double field_unit_size(Field field, PrText unit);

static inline bool field_is_reading(Field field)
{
    return field >= FIRST_READING && field < READINGS_END;
}

#endif
