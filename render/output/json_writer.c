#include "render/output/json_writer.h"

#include "base/buffer.h"
#include "base/quote.h"
#include "table/value.h"

enum { INDENT = 2 };

static void start_line(JsonWriter *writer)
{
    buffer_format(&writer->text, "\n%*s", writer->depth * INDENT, "");
}

static void start_item(JsonWriter *writer, const char *key)
{
    if (writer->has_items) {
        buffer_add(&writer->text, writer->one_line_depth > 0 ? ", " : ",");
    }
    if (writer->depth > 0 && writer->one_line_depth == 0) {
        start_line(writer);
    }
    if (key != NULL) {
        quote_add(&writer->text, key, PR_QUOTE_JSON);
        buffer_add(&writer->text, ": ");
    }
    writer->has_items = true;
}

void json_open(JsonWriter *writer, const char *key, char bracket, JsonLayout layout)
{
    start_item(writer, key);
    buffer_add_char(&writer->text, bracket);
    writer->depth++;
    writer->one_line_depth += writer->one_line_depth > 0 || layout == JSON_ONE_LINE;
    writer->has_items = false;
}

void json_close(JsonWriter *writer, char bracket)
{
    writer->depth--;
    if (writer->one_line_depth > 0) {
        writer->one_line_depth--;
    } else if (writer->has_items) {
        start_line(writer);
    }
    buffer_add_char(&writer->text, bracket);
    buffer_add(&writer->text, writer->depth == 0 ? "\n" : "");
    writer->has_items = true;
}

void json_put(JsonWriter *writer, const char *key, PrType type, PrValue value)
{
    PrBuffer *text = &writer->text;
    start_item(writer, key);
    if (pr_is_null(type, value)) {
        buffer_add(text, "null");
    } else if (type == PR_TEXT) {
        quote_add(text, value.text, PR_QUOTE_JSON);
    } else if (type == PR_BOOL) {
        buffer_add(text, value.integer != 0 ? "true" : "false");
    } else if (type == PR_REAL && isinf(value.real)) {
        buffer_add(text, value.real > 0 ? "\"Infinity\"" : "\"-Infinity\"");
    } else {
        const char *quote = type == PR_TIME ? "\"" : "";
        buffer_add(text, quote);
        value_append_exact(text, type, value, writer->zone);
        buffer_add(text, quote);
    }
}
