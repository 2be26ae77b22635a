#include <perfreport/kit.h>

#include <errno.h>

PrText pr_buffer_text(const PrBuffer *buffer)
{
    return (PrText){buffer->data != NULL ? buffer->data : "", buffer->size};
}

static const char *release_for(PrBuffer *buffer, const char *copy)
{
    free(buffer->data);
    *buffer = (PrBuffer){0};
    return copy;
}

const char *pr_buffer_intern(PrBuffer *buffer)
{
    return release_for(buffer, pr_intern(pr_buffer_text(buffer)));
}

const char *pr_keep(PrSource *source, PrText text)
{
    return pr_arena_copy(pr_arena(source), text);
}

const char *pr_keep_buffer(PrSource *source, PrBuffer *buffer)
{
    return release_for(buffer, pr_keep(source, pr_buffer_text(buffer)));
}

bool pr_fail_errno(PrError *error, const char *action, const char *path)
{
    return pr_fail(error, "cannot %s %s: %s", action, path, strerror(errno));
}

void pr_append_format(PrBuffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pr_append_vformat(buffer, format, arguments);
    va_end(arguments);
}

char *pr_format(const char *format, ...)
{
    PrBuffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    pr_append_vformat(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

const char *pr_intern_format(const char *format, ...)
{
    PrBuffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    pr_append_vformat(&text, format, arguments);
    va_end(arguments);
    return pr_buffer_intern(&text);
}

const char *pr_keep_format(PrSource *source, const char *format, ...)
{
    PrBuffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    pr_append_vformat(&text, format, arguments);
    va_end(arguments);
    return pr_keep_buffer(source, &text);
}

bool pr_fail(PrError *error, const char *format, ...)
{
    PrBuffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    pr_append_vformat(&text, format, arguments);
    va_end(arguments);
    pr_host->text->fail(error, "%s", text.data);
    free(text.data);
    return false;
}

void pr_skip(PrSource *source, const char *file, int64_t line, int64_t rows, const char *format,
             ...)
{
    PrBuffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    pr_append_vformat(&text, format, arguments);
    va_end(arguments);
    pr_host->source->skip(source, file, line, rows, "%s", text.data);
    free(text.data);
}

void pr_note(PrSource *source, PrSeverity severity, const char *file, int64_t line,
             const char *format, ...)
{
    PrBuffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    pr_append_vformat(&text, format, arguments);
    va_end(arguments);
    pr_host->source->note(source, severity, file, line, "%s", text.data);
    free(text.data);
}
