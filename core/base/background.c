#include "base/background.h"

#include "base/memory.h"
#include "base/thread.h"
#include "base/workers.h"

#include <stdatomic.h>

struct Background {
    void (*task)(void *context);
    void *context;
    pthread_mutex_t lock;
    pthread_t thread;
    atomic_bool has_thread; /* until it is joined */
};

static void *run(void *argument)
{
    const Background *background = argument;
    mem_tune_heap();
    background->task(background->context);
    return NULL;
}

Background *background_start(void (*task)(void *context), void *context)
{
    Background *background = mem_allocate(1, sizeof *background);
    *background = (Background){task, context, .lock = PTHREAD_MUTEX_INITIALIZER};
    background->has_thread =
        workers_count() > 1 && thread_start(&background->thread, run, background);
    if (!background->has_thread) {
        task(context);
    }
    return background;
}

void background_await(Background *background)
{
    if (!background->has_thread) {
        return;
    }
    pthread_mutex_lock(&background->lock);
    if (background->has_thread) {
        pthread_join(background->thread, NULL);
        background->has_thread = false;
    }
    pthread_mutex_unlock(&background->lock);
}

void background_destroy(Background *background)
{
    if (background != NULL) {
        background_await(background);
        free(background);
    }
}
