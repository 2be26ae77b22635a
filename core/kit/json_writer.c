#include <perfreport/kit.h>

#include <inttypes.h>

enum { INDENT = 2 };

static void start_line(PrJsonWriter *writer)
{
    if (!writer->is_compact) {
        pr_append_format(&writer->text, "\n%*s", writer->depth * INDENT, "");
    }
}

static void start_item(PrJsonWriter *writer, const char *key)
{
    bool is_one_line = writer->one_line_depth > 0;
    if (writer->has_items) {
        pr_append_string(&writer->text, is_one_line && !writer->is_compact ? ", " : ",");
    }
    if (writer->depth > 0 && !is_one_line) {
        start_line(writer);
    }
    if (key != NULL) {
        pr_append_quoted(&writer->text, pr_text_of(key), PR_QUOTE_JSON);
        pr_append_string(&writer->text, writer->is_compact ? ":" : ": ");
    }
    writer->has_items = true;
}

void pr_json_open(PrJsonWriter *writer, const char *key, char bracket, PrJsonLayout layout)
{
    start_item(writer, key);
    pr_append(&writer->text, (PrText){&bracket, 1});
    writer->depth++;
    writer->one_line_depth += writer->one_line_depth > 0 || layout == PR_JSON_ONE_LINE;
    writer->has_items = false;
}

void pr_json_close(PrJsonWriter *writer, char bracket)
{
    writer->depth--;
    if (writer->one_line_depth > 0) {
        writer->one_line_depth--;
    } else if (writer->has_items) {
        start_line(writer);
    }
    pr_append(&writer->text, (PrText){&bracket, 1});
    writer->has_items = true;
}

void pr_json_put(PrJsonWriter *writer, const char *key, PrType type, PrValue value)
{
    PrBuffer *text = &writer->text;
    start_item(writer, key);
    if (pr_is_null(type, value)) {
        pr_append_string(text, "null");
    } else if (type == PR_TEXT) {
        pr_append_quoted(text, pr_text_of(value.text), PR_QUOTE_JSON);
    } else if (type == PR_BOOL) {
        pr_append_string(text, value.integer != 0 ? "true" : "false");
    } else if (type == PR_INT) {
        pr_append_format(text, "%" PRId64, value.integer);
    } else if (type == PR_TIME) {
        pr_append_string(text, "\"");
        pr_append_time(text, value.integer, writer->zone, NULL);
        pr_append_string(text, "\"");
    } else if (isinf(value.real)) {
        pr_append_string(text, value.real > 0 ? "\"Infinity\"" : "\"-Infinity\"");
    } else {
        pr_append_number(text, value.real);
    }
}

void pr_json_put_text(PrJsonWriter *writer, const char *key, const char *text)
{
    pr_json_put(writer, key, PR_TEXT, pr_text(text));
}

void pr_json_put_number(PrJsonWriter *writer, const char *key, double number)
{
    pr_json_put(writer, key, PR_REAL, pr_real(number));
}

void pr_json_put_integer(PrJsonWriter *writer, const char *key, int64_t integer)
{
    pr_json_put(writer, key, PR_INT, pr_int(integer));
}

void pr_json_put_time(PrJsonWriter *writer, const char *key, PrTime time)
{
    pr_json_put(writer, key, PR_TIME, pr_int(time));
}

void pr_json_put_flag(PrJsonWriter *writer, const char *key, bool flag)
{
    pr_json_put(writer, key, PR_BOOL, pr_int(flag));
}
