/* What each tool calls the fields. */
#ifndef GPUSTATS_READ_FIELD_NAMES_H
#define GPUSTATS_READ_FIELD_NAMES_H

#include "gpustats/fields.h"

typedef enum Tool {
    TOOL_NVIDIA_SMI,
    TOOL_DMON,
    TOOL_DCGMI,
    TOOL_AMD_METRIC,
    TOOL_AMD_MONITOR,
    TOOL_ROCM_SMI,
    TOOL_COUNT
} Tool;

typedef struct FieldName {
    Field field;
    const char *names; /* between bars, the preferred one first */
    double scale;      /* to the field's unit, unless the header gives a unit */
} FieldName;

typedef struct FieldNames {
    const FieldName *items;
    size_t count;
} FieldNames;

/* The names of readings. */
FieldNames names_of_tool(Tool tool);
/* The names of times and identities, which tools and the scripts around them share. */
FieldNames names_in_common(void);

#endif
