#include "base/buffer.h"

#include "base/intern.h"
#include "base/memory.h"

#include <stdio.h>

enum { SMALLEST_CAPACITY = 64 };

char *buffer_room(PrBuffer *buffer, size_t extra)
{
    size_t needed = buffer->size + extra + 1;
    if (needed <= extra) {
        mem_exhausted();
    }
    if (buffer->data == NULL || needed > buffer->capacity) {
        size_t doubled = buffer->capacity > 0 ? 2 * buffer->capacity : SMALLEST_CAPACITY;
        buffer->capacity = needed > doubled ? needed : doubled;
        buffer->data = mem_resize(buffer->data, buffer->capacity, 1);
        buffer->data[buffer->size] = '\0';
    }
    return buffer->data + buffer->size;
}

void buffer_advance(PrBuffer *buffer, size_t written)
{
    buffer->size += written;
    buffer->data[buffer->size] = '\0';
}

void buffer_append(PrBuffer *buffer, PrText text)
{
    char *room = buffer_room(buffer, text.size);
    if (text.size > 0) {
        memcpy(room, text.data, text.size);
    }
    buffer_advance(buffer, text.size);
}

void buffer_add(PrBuffer *buffer, const char *text)
{
    buffer_append(buffer, pr_text_of(text));
}

void buffer_add_char(PrBuffer *buffer, char c)
{
    *buffer_room(buffer, 1) = c;
    buffer_advance(buffer, 1);
}

void buffer_vformat(PrBuffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *room = buffer_room(buffer, 0);
    size_t available = buffer->capacity - buffer->size;
    int length = vsnprintf(room, available, format, arguments);
    if (length < 0) {
        mem_exhausted();
    }
    if ((size_t)length >= available) {
        vsnprintf(buffer_room(buffer, (size_t)length), (size_t)length + 1, format, again);
    }
    va_end(again);
    buffer_advance(buffer, (size_t)length);
}

void buffer_format(PrBuffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

PrText buffer_text(const PrBuffer *buffer)
{
    return (PrText){buffer->data != NULL ? buffer->data : "", buffer->size};
}

void buffer_clear(PrBuffer *buffer)
{
    buffer->size = 0;
    if (buffer->data != NULL) {
        buffer->data[0] = '\0';
    }
}

void buffer_release(PrBuffer *buffer)
{
    free(buffer->data);
    *buffer = (PrBuffer){0};
}

const char *buffer_intern(PrBuffer *buffer)
{
    const char *text = intern(buffer_text(buffer));
    buffer_release(buffer);
    return text;
}
