#include "base/error.h"

#include "base/buffer.h"

#include <errno.h>
#include <inttypes.h>

/* A message that is too long loses its middle: the place comes first, and the cause last. */
static void store(PrError *error, PrText message)
{
    static const char elision[] = " ... ";
    if (message.size < sizeof error->message) {
        memcpy(error->message, message.data, message.size + 1);
        return;
    }
    size_t half = (sizeof error->message - sizeof elision) / 2;
    char *end = mempcpy(error->message, message.data, half);
    end = mempcpy(end, elision, sizeof elision - 1);
    memcpy(end, message.data + message.size - half, half + 1);
}

PR_PRINTF(3, 0)
static void compose(PrError *error, Place place, const char *format, va_list arguments)
{
    PrBuffer message = {0};
    if (place.file != NULL && place.line > 0) {
        buffer_format(&message, "%s:%" PRId64 ": ", place.file, place.line);
    } else if (place.file != NULL) {
        buffer_format(&message, "%s: ", place.file);
    }
    buffer_vformat(&message, format, arguments);
    store(error, buffer_text(&message));
    error->kind = PR_ERROR_GENERAL;
    buffer_release(&message);
}

bool error_set(PrError *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, (Place){0}, format, arguments);
    va_end(arguments);
    return false;
}

bool error_at(PrError *error, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, place, format, arguments);
    va_end(arguments);
    return false;
}

bool error_errno(PrError *error, const char *action, const char *path)
{
    return error_set(error, "cannot %s %s: %s", action, path, strerror(errno));
}

bool error_locate(PrError *error, Place place)
{
    PrErrorKind kind = error->kind;
    error_at(error, place, "%s", error->message);
    return error_mark(error, kind);
}

bool error_mark(PrError *error, PrErrorKind kind)
{
    error->kind = (uint8_t)kind;
    return false;
}
