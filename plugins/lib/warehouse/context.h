/* What every step of one command needs. For one thread at a time. */
#ifndef LIB_WAREHOUSE_CONTEXT_H
#define LIB_WAREHOUSE_CONTEXT_H

#include <perfreport/kit.h>

typedef struct Context {
    PrSource *source;
    PrError *error; /* filled by any call that takes the context and returns false or NULL */
    const char *scratch;
} Context;

/* Release `items` with free(). The strings are borrowed. */
typedef struct Names {
    const char **items;
    size_t count;
} Names;

void context_close(Context *context);

/* These strings lie in the source's arena. */
const char *keep_number(Context *context, double number);
const char *keep_time(Context *context, PrTime time, const char *pattern);
const char *without_final_slashes(Context *context, const char *path);

/* A line for standard output. */
void say(Context *context, const char *format, ...) PR_PRINTF(2, 3);

/* NULL if it is unset or empty. */
const char *option(const Context *context, const char *name);
/* A private temporary folder that is removed with the context. */
const char *scratch_folder(Context *context);

void names_add(Names *names, const char *name);
bool names_have(Names names, const char *name);
/* Between commas; "" if there are none. */
const char *names_join(Context *context, Names names);
void names_sort(Names names);
/* Whether `word` is one of "a, b, c". */
bool words_have(const char *words, const char *word);

/* Either may be NULL, which equals nothing. */
static inline bool same(const char *a, const char *b)
{
    return a != NULL && b != NULL && strcmp(a, b) == 0;
}

#endif
