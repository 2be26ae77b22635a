#include "lib/warehouse/trino/canceller.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

/* A handler may not send a request, so it wakes a thread that does. The thread that waits for
 * Trino could not: it may be stuck on a silent connection. */
struct Canceller {
    PrHttpClient *client;
    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock; /* of `path` */
    char *path;
    struct sigaction usual[PR_COUNT(SIGNALS)];
};

/* Signals belong to the process, and so must these. */
static sem_t wake;
static atomic_int caught;
static pthread_once_t wake_once = PTHREAD_ONCE_INIT;

static void create_wake(void)
{
    sem_init(&wake, 0, 0);
}

static void on_signal(int number)
{
    int saved = errno;
    caught = number;
    sem_post(&wake);
    errno = saved;
}

static void cancel(Canceller *canceller)
{
    pthread_mutex_lock(&canceller->lock);
    if (canceller->path != NULL) {
        PrHttpRequest request = {"DELETE", .url = canceller->path};
        PrError ignored; /* Trino also drops a statement that nobody asks after, in five minutes */
        pr_http_release(pr_http_send(canceller->client, &request, &ignored));
    }
    pthread_mutex_unlock(&canceller->lock);
}

static void restore_signals(const Canceller *canceller)
{
    for (size_t i = 0; i < PR_COUNT(SIGNALS); i++) {
        sigaction(SIGNALS[i], &canceller->usual[i], NULL);
    }
}

static void pass_signal_on(void)
{
    int number = atomic_exchange(&caught, 0);
    if (number != 0) {
        raise(number);
    }
}

static void *watch(void *context)
{
    Canceller *canceller = context;
    while (sem_wait(&wake) != 0 && errno == EINTR) {
    }
    restore_signals(canceller); /* so a second interrupt need not wait */
    cancel(canceller);
    pass_signal_on();
    return NULL;
}

Canceller *canceller_start(PrHttpClient *client)
{
    Canceller *canceller = pr_allocate(1, sizeof *canceller);
    *canceller = (Canceller){client, .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_once(&wake_once, create_wake);
    for (size_t i = 0; i < PR_COUNT(SIGNALS); i++) {
        sigaction(SIGNALS[i], NULL, &canceller->usual[i]);
    }
    canceller->has_thread = pthread_create(&canceller->thread, NULL, watch, canceller) == 0;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; canceller->has_thread && i < PR_COUNT(SIGNALS); i++) {
        if (canceller->usual[i].sa_handler != SIG_IGN) {
            sigaction(SIGNALS[i], &action, NULL);
        }
    }
    return canceller;
}

void canceller_aim(Canceller *canceller, const char *path)
{
    pthread_mutex_lock(&canceller->lock);
    free(canceller->path);
    canceller->path = path != NULL ? pr_copy(pr_text_of(path)) : NULL;
    pthread_mutex_unlock(&canceller->lock);
}

void canceller_end(Canceller *canceller)
{
    if (canceller->has_thread) {
        sem_post(&wake);
        pthread_join(canceller->thread, NULL);
        pass_signal_on(); /* one whose handler was still running */
    } else {
        cancel(canceller);
    }
    free(canceller->path);
    free(canceller);
}
