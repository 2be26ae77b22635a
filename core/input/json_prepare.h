/* Rewrites one JSON value so that cJSON can neither misread nor wrongly refuse it.
 *
 * cJSON keeps numbers only as doubles, refuses NaN and lone surrogates, and cuts a string at
 * \u0000 or a malformed \u. So bare words are set aside and those escapes replaced, which leaves
 * it the structure and the strings. */
#ifndef INPUT_JSON_PREPARE_H
#define INPUT_JSON_PREPARE_H

#include <perfreport/json.h>

/* A number, a boolean or null. */
typedef struct JsonWord {
    PrText text; /* points into the input */
    PrJsonKind kind;
    double number;
} JsonWord;

/* Start from all zeros. */
typedef struct PreparedJson {
    PrBuffer text;   /* with `null` for every number, boolean and null, and the same line breaks */
    JsonWord *words; /* what each `null` stands for, in order */
    size_t word_count;
    size_t value_count; /* no fewer than the tree will have */
} PreparedJson;

/* Takes the value that starts cursor->rest. On failure the cursor is at the fault, and the error
 * holds its cause alone. */
bool json_prepare(PrJsonCursor *cursor, PreparedJson *prepared, PrError *error);
void json_prepared_release(PreparedJson *prepared);

#endif
