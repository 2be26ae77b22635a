/* What every step of one command needs. For one thread at a time. */
#ifndef LIB_WAREHOUSE_CONTEXT_H
#define LIB_WAREHOUSE_CONTEXT_H

#include <perfreport/kit.h>

typedef struct Context {
    PrSource *source;
    PrError *error; /* filled by any call that takes the context and returns false or NULL */
    PrDict *strings;
    const char *scratch;
} Context;

/* Release `items` with free(). The strings are borrowed. */
typedef struct Names {
    const char **items;
    size_t count;
} Names;

Context context_open(PrSource *source, PrError *error);
void context_close(Context *context);

/* These strings last until the context is closed. */
const char *keep(Context *context, PrText text);
const char *keep_format(Context *context, const char *format, ...) PR_PRINTF(2, 3);
/* Also empties and releases the buffer. */
const char *keep_buffer(Context *context, PrBuffer *buffer);
const char *keep_number(Context *context, double number);
const char *keep_time(Context *context, PrTime time, const char *pattern);
const char *without_final_slashes(Context *context, const char *path);
/* "1 run", "2 runs". */
const char *counted(Context *context, size_t count, const char *noun);

/* Returns false. The arguments may include the present message. */
bool fail(Context *context, const char *format, ...) PR_PRINTF(2, 3);
/* "cannot ACTION PATH: " and errno's text. Returns false. */
bool fail_errno(Context *context, const char *action, const char *path);
/* A line for standard output. */
void say(Context *context, const char *format, ...) PR_PRINTF(2, 3);
void warn(Context *context, const char *format, ...) PR_PRINTF(2, 3);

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
