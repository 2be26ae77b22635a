/* Reading JSON. The contracts are those of PrJsonApi. */
#ifndef INPUT_JSON_H
#define INPUT_JSON_H

#include <perfreport/json.h>

PrJson *json_parse(PrText text, const char *file, PrError *error);
bool json_has_next(PrJsonCursor *cursor);
PrJson *json_next(PrJsonCursor *cursor, PrError *error);
PrJson *json_next_or_why(PrJsonCursor *cursor, PrJsonFault *fault);
void json_release(PrJson *root);

const PrJson *json_member(const PrJson *object, const char *key);
const char *json_text(const PrJson *object, const char *key);
double json_number(const PrJson *object, const char *key);
int64_t json_integer(const PrJson *object, const char *key);
bool json_flag(const PrJson *object, const char *key, bool fallback);
const PrJson *json_first(const PrJson *object, const char *key);

extern const PrJsonApi json_api;

#endif
