#include "base/thread.h"

#include <sched.h>
#include <unistd.h>

/* Linux often leaves a new thread waiting behind its creator for some milliseconds, which is as
 * long as most of ours live. So it starts on another CPU, and is then free to go anywhere. */
bool thread_start(pthread_t *thread, void *(*run)(void *context), void *context)
{
    cpu_set_t allowed;
    if (sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0) {
        cpu_set_t others = allowed;
        CPU_CLR((size_t)sched_getcpu(), &others);
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setaffinity_np(&attributes, sizeof others, &others);
        bool is_started =
            CPU_COUNT(&others) > 0 && pthread_create(thread, &attributes, run, context) == 0;
        pthread_attr_destroy(&attributes);
        if (is_started) {
            pthread_setaffinity_np(*thread, sizeof allowed, &allowed);
            return true;
        }
    }
    return pthread_create(thread, NULL, run, context) == 0;
}
