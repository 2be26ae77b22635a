/* The members of a trace line that matter to us, as text. A number is the same quoted or bare. */
#ifndef IOTRACE_DFTRACER_FIELDS_H
#define IOTRACE_DFTRACER_FIELDS_H

#include <perfreport/kit.h>

typedef enum Field {
    FIELD_NAME,
    FIELD_CATEGORY,
    FIELD_PHASE,
    FIELD_PID,
    FIELD_TID,
    FIELD_START,
    FIELD_DURATION,
    /* These are inside "args". */
    FIELD_BOUND_NAME,
    FIELD_BOUND_HASH,
    FIELD_FILE_NAME,
    FIELD_FILE_HASH,
    FIELD_HOST_NAME,
    FIELD_HOST_HASH,
    FIELD_RESULT,
    FIELD_ITEM_SIZE,
    FIELD_OFFSET,
    FIELD_CALL_COUNT,
    FIELD_EACH_DURATION,
    FIELD_DURATION_SUM,
    FIELD_RESULT_SUM,
    FIELD_IGNORED,
    FIELD_COUNT,
} Field;

typedef struct Fields {
    uint32_t present; /* a bit for each Field; the others' texts are stale */
    PrText texts[FIELD_COUNT];
    bool is_padded; /* a word may be read at the start of each text */
} Fields;

/* Empty, with NULL data, if the line lacks it. */
static inline PrText fields_get(const Fields *fields, Field field)
{
    return (fields->present >> field & 1) != 0 ? fields->texts[field] : (PrText){NULL, 0};
}

enum { VALUES_MOST = 32 };

/* A line's first values, of any key, in the order written. */
typedef struct Values {
    size_t count;
    PrText texts[VALUES_MOST];
} Values;

/* The fast path, about twenty times quicker than a JSON parser. It takes the line at `line` if that
 * is one object of plain strings and numbers, and returns where the next line starts. Otherwise it
 * returns NULL, and fields_parse must decide. The text must be padded with zeros as a PrChunk is.
 */
const char *fields_scan(const char *line, Fields *fields, Values *values);

/* The plain path, for a trimmed line. The fields point into the tree that it returns, which the
 * caller releases. NULL if the line is broken. */
PrJson *fields_parse(PrText line, Fields *fields);

#endif
