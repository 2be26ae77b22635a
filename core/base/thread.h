/* Starting threads. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* False if the system refuses a thread. */
bool thread_start(pthread_t *thread, void *(*run)(void *context), void *context);

#endif
