/* The fields of sacct that are understood. */
#ifndef SLURM_READ_FIELDS_H
#define SLURM_READ_FIELDS_H

#include "slurm/read/values.h"

typedef enum Field {
    FIELD_OTHER,
    FIELD_JOB_ID,
    FIELD_RAW_ID,
    FIELD_NAME,
    FIELD_CLUSTER,
    FIELD_USER,
    FIELD_ACCOUNT,
    FIELD_PARTITION,
    FIELD_STATE,
    FIELD_EXIT_CODE,
    FIELD_SUBMIT,
    FIELD_ELIGIBLE,
    FIELD_START,
    FIELD_END,
    FIELD_ELAPSED,
    FIELD_ELAPSED_SECONDS,
    FIELD_LIMIT,
    FIELD_LIMIT_MINUTES,
    FIELD_CPUS,
    FIELD_NODES,
    FIELD_TASKS,
    FIELD_CPU_TIME,
    FIELD_MEMORY,
    FIELD_MAX_RSS,
    FIELD_ENERGY,
    FIELD_ALLOCATED,
    FIELD_REQUESTED,
    FIELD_GRES,
    FIELD_USED,
    FIELD_NODE_LIST,
    FIELD_ADMIN_COMMENT,
    FIELD_COUNT
} Field;

typedef struct FieldSpec {
    const char *name; /* as sacct spells it */
    Field field;
    Shape shape;
    size_t width; /* in output of fixed width */
} FieldSpec;

extern const FieldSpec OTHER_FIELD;

/* In any case. With `may_be_cut`, the start of a name will do. Else &OTHER_FIELD. */
const FieldSpec *field_named(PrText name, bool may_be_cut);

/* One row. The text is borrowed, and is empty for a field that is missing or was cut. */
typedef struct Record {
    PrText text[FIELD_COUNT];
    PrValue value[FIELD_COUNT]; /* of times and amounts */
} Record;

void record_clear(Record *record);

#endif
