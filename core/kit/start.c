#include <perfreport/kit.h>

#include <pthread.h>

const PrHost *pr_host;

/* Only the first call writes, so threads that have made the call may read pr_host freely. */
void pr_kit_start(const PrHost *host)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (pr_host == NULL) {
        pr_host = host;
    }
    pthread_mutex_unlock(&lock);
}
