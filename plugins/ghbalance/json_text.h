/* Writing JSON values. */
#ifndef GHBALANCE_JSON_TEXT_H
#define GHBALANCE_JSON_TEXT_H

#include <perfreport/kit.h>

/* Writes objects and arrays as Python's json.dump does with an indent of 2. */
typedef struct JsonText {
    PrBuffer buffer; /* the caller frees it */
    bool is_compact; /* no blanks or line ends instead */
    int depth;
    bool has_items; /* the innermost open object or array */
} JsonText;

/* `key` is NULL within an array and at the top. `bracket` is one of {, [, } and ]. */
void json_open(JsonText *json, const char *key, char bracket);
void json_close(JsonText *json, char bracket);

/* NULL, NaN and PR_NULL_INT are written as null. */
void json_string(JsonText *json, const char *key, const char *text);
void json_number(JsonText *json, const char *key, double number);
void json_integer(JsonText *json, const char *key, int64_t integer);

#endif
