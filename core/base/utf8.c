#include "base/utf8.h"

#include "base/buffer.h"

#include <glib.h>

enum { LONGEST_SEQUENCE = 6, FIRST_NON_ASCII = 0x80 };

static bool is_noncharacter(uint32_t code)
{
    return (code >= 0xFDD0 && code <= 0xFDEF) || (code & 0xFFFE) == 0xFFFE;
}

/* Like utf8_next, but tells a U+FFFD that was written from one that was substituted. */
static bool decode(PrText *text, uint32_t *code)
{
    *code = (unsigned char)text->data[0];
    size_t size = 1;
    bool valid = *code != 0;
    if (*code >= FIRST_NON_ASCII) {
        *code = g_utf8_get_char_validated(text->data, (gssize)text->size);
        valid = g_unichar_validate(*code);
        size = valid ? (size_t)g_unichar_to_utf8(*code, NULL) : 1;
        valid = valid && !is_noncharacter(*code);
    }
    *text = pr_text_after(*text, size);
    return valid;
}

uint32_t utf8_next(PrText *text)
{
    uint32_t code = 0;
    return decode(text, &code) ? code : UTF8_REPLACEMENT;
}

void utf8_append(PrBuffer *buffer, uint32_t code)
{
    char *room = buffer_room(buffer, LONGEST_SEQUENCE);
    buffer_advance(buffer, (size_t)g_unichar_to_utf8(code, room));
}

bool utf8_is_clean(PrText text)
{
    uint32_t code = 0;
    while (text.size > 0) {
        if (!decode(&text, &code)) {
            return false;
        }
    }
    return true;
}

void utf8_append_clean(PrBuffer *buffer, PrText text)
{
    if (utf8_is_clean(text)) {
        buffer_append(buffer, text);
        return;
    }
    while (text.size > 0) {
        utf8_append(buffer, utf8_next(&text));
    }
}

size_t utf8_length(PrText text)
{
    size_t length = 0;
    for (; text.size > 0; length++) {
        utf8_next(&text);
    }
    return length;
}
