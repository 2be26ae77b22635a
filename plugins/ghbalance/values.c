#include "ghbalance/values.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_SENTENCE = 4096 };

double tidy_seconds(double seconds)
{
    /* Adding zero turns -0 into 0. */
    return round(seconds * 1e6) / 1e6 + 0.0;
}

double seconds_between(PrTime start, PrTime end)
{
    if (start == PR_NULL_INT || end == PR_NULL_INT || end < start) {
        return NAN;
    }
    return (double)((uint64_t)end - (uint64_t)start) / PR_SECOND;
}

PrTime time_or_null(const PrHost *host, PrText text, const PrZone *zone)
{
    PrTime time = PR_NULL_INT;
    if (text.size > 0) {
        host->parse->time(text, NULL, zone, &time);
    }
    return time;
}

const char *intern_string(const PrHost *host, const char *text)
{
    return text != NULL ? host->text->intern(pr_text_of(text)) : NULL;
}

const char *intern_printf(const PrHost *host, const char *format, ...)
{
    char text[LONGEST_SENTENCE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return intern_string(host, text);
}

const char *count_of(const PrHost *host, size_t count, const char *noun)
{
    return intern_printf(host, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *short_commit(const PrHost *host, const char *commit)
{
    return commit != NULL ? intern_printf(host, "%.8s", commit) : NULL;
}

const char *base_name(const char *path)
{
    const char *name = path;
    /* Slashes in a pytest id's parameters are no part of its path. */
    for (const char *at = path; *at != '\0' && !(at[0] == ':' && at[1] == ':'); at++) {
        if (*at == '/' || *at == '\\') {
            name = at + 1;
        }
    }
    return name;
}

bool text_holds(PrText text, const char *part)
{
    return text.size > 0 && memmem(text.data, text.size, part, strlen(part)) != NULL;
}
