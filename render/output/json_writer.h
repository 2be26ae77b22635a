/* Writing JSON with exact numbers, which cJSON's printer does not give. */
#ifndef RENDER_OUTPUT_JSON_WRITER_H
#define RENDER_OUTPUT_JSON_WRITER_H

#include <perfreport/types.h>

typedef enum JsonLayout { JSON_LINE_EACH, JSON_ONE_LINE } JsonLayout;

/* Start from {.zone = ZONE}; the result is in `text`. */
typedef struct JsonWriter {
    PrBuffer text;
    const PrZone *zone;
    int depth;
    int one_line_depth; /* containers open since the outermost JSON_ONE_LINE one */
    bool has_items;     /* the innermost container is not empty */
} JsonWriter;

/* `key` is NULL inside an array. `bracket` is one of { [ for open, and } ] for close. */
void json_open(JsonWriter *writer, const char *key, char bracket, JsonLayout layout);
void json_close(JsonWriter *writer, char bracket);

/* Null is null, a time is ISO 8601 text, and an infinity is "Infinity" or "-Infinity". */
void json_put(JsonWriter *writer, const char *key, PrType type, PrValue value);

static inline void json_put_text(JsonWriter *writer, const char *key, const char *text)
{
    json_put(writer, key, PR_TEXT, pr_text(text));
}

static inline void json_put_integer(JsonWriter *writer, const char *key, int64_t integer)
{
    json_put(writer, key, PR_INT, pr_int(integer));
}

#endif
