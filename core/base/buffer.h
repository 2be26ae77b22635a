/* Appending to a PrBuffer. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <perfreport/basics.h>
#include <stdarg.h>

void buffer_append(PrBuffer *buffer, PrText text);
void buffer_add(PrBuffer *buffer, const char *text);
void buffer_add_char(PrBuffer *buffer, char c);
void buffer_format(PrBuffer *buffer, const char *format, ...) PR_PRINTF(2, 3);
void buffer_vformat(PrBuffer *buffer, const char *format, va_list arguments) PR_PRINTF(2, 0);

/* Room for `extra` bytes at the end. Write there, then call buffer_advance. */
char *buffer_room(PrBuffer *buffer, size_t extra);
void buffer_advance(PrBuffer *buffer, size_t written);

/* The content; its data is "" while there is none, never NULL. */
PrText buffer_text(const PrBuffer *buffer);
/* Empties the buffer and keeps its memory. */
void buffer_clear(PrBuffer *buffer);
void buffer_release(PrBuffer *buffer);
/* Releases the buffer and returns its content, interned. */
const char *buffer_intern(PrBuffer *buffer);

#endif
