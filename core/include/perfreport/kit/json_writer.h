/* Writing JSON with exact numbers. Part of <perfreport/kit.h>. */
#ifndef PERFREPORT_KIT_JSON_WRITER_H
#define PERFREPORT_KIT_JSON_WRITER_H

#include "../plugin.h"

typedef enum PrJsonLayout {
    PR_JSON_LINE_EACH, /* a line for each item, indented by 2 */
    PR_JSON_ONE_LINE   /* this container and all inside it */
} PrJsonLayout;

/* Start from all zeros. The result is in `text`, without a final newline; the caller frees it. */
typedef struct PrJsonWriter {
    PrBuffer text;
    const PrZone *zone; /* for times */
    bool is_compact;    /* no blanks or line ends at all */

    int depth;
    int one_line_depth; /* containers open since the outermost PR_JSON_ONE_LINE one */
    bool has_items;     /* the innermost container is not empty */
} PrJsonWriter;

/* `key` is NULL in an array and at the top. `bracket` is { or [ to open, and } or ] to close. */
void pr_json_open(PrJsonWriter *writer, const char *key, char bracket, PrJsonLayout layout);
void pr_json_close(PrJsonWriter *writer, char bracket);

/* Null is null, a time is ISO 8601 text, and an infinity is "Infinity" or "-Infinity". */
void pr_json_put(PrJsonWriter *writer, const char *key, PrType type, PrValue value);
void pr_json_put_text(PrJsonWriter *writer, const char *key, const char *text);
void pr_json_put_number(PrJsonWriter *writer, const char *key, double number);
void pr_json_put_integer(PrJsonWriter *writer, const char *key, int64_t integer);
void pr_json_put_time(PrJsonWriter *writer, const char *key, PrTime time);
void pr_json_put_flag(PrJsonWriter *writer, const char *key, bool flag);

#endif
