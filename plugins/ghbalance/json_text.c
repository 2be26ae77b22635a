#include "ghbalance/json_text.h"

enum { INDENT = 2 };

static void break_line(JsonText *json)
{
    if (!json->is_compact) {
        pr_append_format(&json->buffer, "\n%*s", json->depth * INDENT, "");
    }
}

static void start_value(JsonText *json, const char *key)
{
    if (json->has_items) {
        pr_append(&json->buffer, pr_text_of(","));
    }
    if (json->depth > 0) {
        break_line(json);
    }
    if (key != NULL) {
        pr_append_quoted(&json->buffer, pr_text_of(key), PR_QUOTE_JSON);
        pr_append(&json->buffer, pr_text_of(json->is_compact ? ":" : ": "));
    }
    json->has_items = true;
}

void json_open(JsonText *json, const char *key, char bracket)
{
    start_value(json, key);
    pr_append(&json->buffer, (PrText){&bracket, 1});
    json->depth++;
    json->has_items = false;
}

void json_close(JsonText *json, char bracket)
{
    json->depth--;
    if (json->has_items) {
        break_line(json);
    }
    pr_append(&json->buffer, (PrText){&bracket, 1});
    json->has_items = true;
}

void json_string(JsonText *json, const char *key, const char *text)
{
    start_value(json, key);
    if (text == NULL) {
        pr_append(&json->buffer, pr_text_of("null"));
    } else {
        pr_append_quoted(&json->buffer, pr_text_of(text), PR_QUOTE_JSON);
    }
}

void json_number(JsonText *json, const char *key, double number)
{
    if (!isfinite(number)) {
        json_string(json, key, NULL);
        return;
    }
    start_value(json, key);
    pr_append_number(&json->buffer, number);
}

void json_integer(JsonText *json, const char *key, int64_t integer)
{
    if (integer == PR_NULL_INT) {
        json_string(json, key, NULL);
        return;
    }
    start_value(json, key);
    pr_append_format(&json->buffer, "%lld", (long long)integer);
}
