#include "text/quote.h"

#include "base/buffer.h"
#include "base/utf8.h"

#include <glib.h>
#include <stdlib.h>

/* Leaves room for a suffix and a temporary's prefix within the usual 255 bytes. */
enum { LONGEST_FILE_NAME = 180, ASCII_END = 0x7F, CONTROLS_END = 0xA0 };

static bool is_control(uint32_t code)
{
    return code < ' ' || (code >= ASCII_END && code < CONTROLS_END);
}

/* Embeddings, overrides and isolates, which would reorder the text around them. */
static bool is_direction_control(uint32_t code)
{
    return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

static bool is_one_of(uint32_t code, const char *set)
{
    return code != 0 && code < ASCII_END && strchr(set, (int)code) != NULL;
}

static bool is_alphanumeric(uint32_t code)
{
    return code < ASCII_END && g_ascii_isalnum(code);
}

/* Moves the printable ASCII at the start of `text` that JSON takes as it is. Returns whether any
 * text is left. */
static bool copy_plain_json(PrBuffer *buffer, PrText *text)
{
    size_t size = 0;
    while (size < text->size && text->data[size] >= ' ' && text->data[size] <= '~' &&
           text->data[size] != '"' && text->data[size] != '\\') {
        size++;
    }
    buffer_append(buffer, (PrText){text->data, size});
    *text = pr_text_after(*text, size);
    return text->size > 0;
}

static void quote_json(PrBuffer *buffer, PrText text)
{
    buffer_add_char(buffer, '"');
    while (text.size > 0 && copy_plain_json(buffer, &text)) {
        uint32_t code = utf8_next(&text);
        if (is_one_of(code, "\"\\")) {
            buffer_format(buffer, "\\%c", (char)code);
        } else if (code == '\n') {
            buffer_add(buffer, "\\n");
        } else if (is_control(code)) {
            buffer_format(buffer, "\\u%04x", code);
        } else {
            utf8_append(buffer, code);
        }
    }
    buffer_add_char(buffer, '"');
}

/* A signed number is safe; anything else that starts like a formula is not. */
static bool looks_like_formula(const PrBuffer *cell)
{
    const char *start = cell->data + strspn(cell->data, " ");
    if (!is_one_of((unsigned char)start[0], "=+-@\t\r")) {
        return false;
    }
    char *end = NULL;
    bool is_number = isfinite(strtod(start, &end)) && end != start && *end == '\0';
    return !is_number;
}

static void quote_csv(PrBuffer *buffer, PrText text)
{
    PrBuffer cell = {0};
    utf8_append_clean(&cell, text);
    bool needs_quotes = strpbrk(cell.data, "\",;\t\r\n") != NULL ||
                        pr_text_trim(buffer_text(&cell)).size != cell.size;
    buffer_add(buffer, needs_quotes ? "\"" : "");
    buffer_add(buffer, looks_like_formula(&cell) ? "'" : "");
    for (size_t i = 0; i < cell.size; i++) {
        buffer_add(buffer, cell.data[i] == '"' ? "\"" : "");
        buffer_add_char(buffer, cell.data[i]);
    }
    buffer_add(buffer, needs_quotes ? "\"" : "");
    buffer_release(&cell);
}

static void quote_markdown(PrBuffer *buffer, PrText text)
{
    uint32_t before = 0;
    while (text.size > 0) {
        uint32_t code = utf8_next(&text);
        /* Inside a word an underscore is plain, and names are full of them. */
        bool in_word = is_alphanumeric(before) && text.size > 0 && g_ascii_isalnum(text.data[0]);
        if (code == '<') {
            buffer_add(buffer, "&lt;");
        } else if (code == '>') {
            buffer_add(buffer, "&gt;");
        } else if (code == '&') {
            buffer_add(buffer, "&amp;");
        } else if (is_one_of(code, "\\`*[]|~$#") || (code == '_' && !in_word)) {
            buffer_format(buffer, "\\%c", (char)code);
        } else if (is_control(code) || is_direction_control(code)) {
            buffer_add_char(buffer, ' ');
        } else {
            utf8_append(buffer, code);
        }
        before = code;
    }
}

static void quote_html(PrBuffer *buffer, PrText text)
{
    static const char special[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    while (text.size > 0) {
        uint32_t code = utf8_next(&text);
        if (is_one_of(code, special)) {
            buffer_add(buffer, entities[strchr(special, (int)code) - special]);
        } else if ((is_control(code) && !is_one_of(code, "\t\n")) || is_direction_control(code)) {
            utf8_append(buffer, UTF8_REPLACEMENT);
        } else {
            utf8_append(buffer, code);
        }
    }
}

static void quote_url(PrBuffer *buffer, PrText text)
{
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (is_alphanumeric(byte) || is_one_of(byte, "-._~")) {
            buffer_add_char(buffer, (char)byte);
        } else {
            buffer_format(buffer, "%%%02X", byte);
        }
    }
}

static void quote_terminal(PrBuffer *buffer, PrText text)
{
    while (text.size > 0) {
        uint32_t code = utf8_next(&text);
        if (is_control(code)) {
            buffer_format(buffer, "\\x%02x", code);
        } else if (is_direction_control(code)) {
            buffer_format(buffer, "\\u%04x", code);
        } else {
            utf8_append(buffer, code);
        }
    }
}

static void quote_file_name(PrBuffer *buffer, PrText text)
{
    size_t start = buffer->size;
    while (text.size > 0 && buffer->size - start < LONGEST_FILE_NAME) {
        uint32_t code = utf8_next(&text);
        bool is_plain = g_unichar_isalnum(code) || (buffer->size > start && is_one_of(code, "-."));
        utf8_append(buffer, is_plain ? code : '_');
    }
    if (buffer->size == start) {
        buffer_add_char(buffer, '_');
    }
}

void quote_append(PrBuffer *buffer, PrText text, PrQuoting quoting)
{
    static void (*const quoters[])(PrBuffer *, PrText) = {
        [PR_QUOTE_JSON] = quote_json,
        [PR_QUOTE_CSV] = quote_csv,
        [PR_QUOTE_MARKDOWN] = quote_markdown,
        [PR_QUOTE_HTML] = quote_html,
        [PR_QUOTE_URL] = quote_url,
        [PR_QUOTE_TERMINAL] = quote_terminal,
        [PR_QUOTE_FILE_NAME] = quote_file_name,
    };
    buffer_room(buffer, text.size);
    quoters[(size_t)quoting < PR_COUNT(quoters) ? quoting : PR_QUOTE_TERMINAL](buffer, text);
}

void quote_add(PrBuffer *buffer, const char *text, PrQuoting quoting)
{
    quote_append(buffer, pr_text_of(text), quoting);
}

bool url_is_safe(const char *url)
{
    PrText rest = pr_text_of(url);
    if (!pr_text_starts(rest, "https://") && !pr_text_starts(rest, "http://") &&
        !pr_text_starts(rest, "mailto:")) {
        return false;
    }
    while (rest.size > 0) {
        uint32_t code = utf8_next(&rest);
        if (code == ' ' || is_control(code) || is_direction_control(code)) {
            return false;
        }
    }
    return true;
}
