#include "base/intern.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/utf8.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

/* Several pools, so that threads seldom wait for each other. */
enum { SHARD_BITS = 4, SHARD_COUNT = 1 << SHARD_BITS, CACHE_LINE = 64, ANSWER_BITS = 9 };

typedef struct Shard {
    alignas(CACHE_LINE) pthread_mutex_t lock;
    PrDict *texts;
} Shard;

static Shard shards[SHARD_COUNT] = {[0 ... SHARD_COUNT - 1] = {.lock = PTHREAD_MUTEX_INITIALIZER}};

static atomic_bool has_replacements;

/* NULL if the text is new and needs cleaning first. Known text is not validated again. */
static const char *intern_if_clean(PrText text)
{
    Shard *shard = &shards[hash_bytes(text) >> (64 - SHARD_BITS)];
    pthread_mutex_lock(&shard->lock);
    if (shard->texts == NULL) {
        shard->texts = dict_create();
    }
    size_t number = dict_find(shard->texts, text);
    if (number == PR_NOT_FOUND && utf8_is_clean(text)) {
        number = dict_add(shard->texts, text);
    }
    const char *kept = number != PR_NOT_FOUND ? dict_key(shard->texts, number).data : NULL;
    pthread_mutex_unlock(&shard->lock);
    return kept;
}

const char *intern(PrText text)
{
    const char *kept = intern_if_clean(text);
    if (kept != NULL) {
        return kept;
    }
    has_replacements = true;
    PrBuffer clean = {0};
    utf8_append_clean(&clean, text);
    return buffer_intern(&clean);
}

bool intern_has_replacements(void)
{
    return has_replacements;
}

/* The same few strings come again and again, so each thread remembers its answers by address. */
const char *intern_string(const char *text)
{
    static _Thread_local const char *answers[1 << ANSWER_BITS];
    if (text == NULL) {
        return NULL;
    }
    const char **answer =
        &answers[(uint64_t)(uintptr_t)text * UINT64_C(0x9E3779B97F4A7C15) >> (64 - ANSWER_BITS)];
    if (*answer != text && (*answer == NULL || strcmp(*answer, text) != 0)) {
        *answer = intern(pr_text_of(text));
    }
    return *answer;
}

const char *intern_format(const char *format, ...)
{
    PrBuffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&buffer, format, arguments);
    va_end(arguments);
    return buffer_intern(&buffer);
}

const char *intern_path(PrText path)
{
    static Shard paths = {.lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_mutex_lock(&paths.lock);
    if (paths.texts == NULL) {
        paths.texts = dict_create();
    }
    const char *kept = dict_key(paths.texts, dict_add(paths.texts, path)).data;
    pthread_mutex_unlock(&paths.lock);
    return kept;
}
