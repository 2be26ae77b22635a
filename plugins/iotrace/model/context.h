/* The host, the source and its options: what every part of the plugin is handed. */
#ifndef IOTRACE_MODEL_CONTEXT_H
#define IOTRACE_MODEL_CONTEXT_H

#include <perfreport/plugin.h>
#include <stdlib.h>

/* What calls are told apart by. */
typedef enum Dimension { BY_FILE, BY_PROCESS, BY_PERIOD, DIMENSION_COUNT } Dimension;

typedef struct Context {
    const PrHost *host;
    PrSource *source;
    double granularity; /* of a period, in seconds */
    double threshold;   /* in degrees */
    bool views[DIMENSION_COUNT];
    bool logical_views;
    size_t most_findings;
    const char *job; /* NULL, a job id or "all" */
} Context;

/* A figure for a sentence. Interned. */
static inline const char *figure(const Context *context, double value, const char *unit)
{
    return context->host->text->figure(value, unit);
}

/* Like printf. Interned. */
#define PHRASE(context, ...) (context)->host->text->intern_format(__VA_ARGS__)

static inline const char *intern_text(const Context *context, const char *text)
{
    return context->host->text->intern_string(text);
}

static inline int compare_reals(double a, double b)
{
    return (a > b) - (a < b);
}

/* NaN, which fails every comparison and shows as null, if there is no whole. */
static inline double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

/* "1 file", "2,048 processes". Interned. */
static inline const char *counted(const Context *context, double count, const char *noun)
{
    const char *ending = pr_text_ends(pr_text_of(noun), "s") ? "es" : "s";
    return PHRASE(context, "%s %s%s", figure(context, count, NULL), noun, count == 1 ? "" : ending);
}

#endif
