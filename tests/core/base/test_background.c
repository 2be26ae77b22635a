/* Threads and background tasks. */
#include "base/background.h"
#include "base/thread.h"
#include "base/workers.h"

#include "tests/support/unit.h"

#include <sched.h>
#include <semaphore.h>
#include <time.h>
#include <unistd.h>

static void *wait_for_lock(void *lock)
{
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    return NULL;
}

static void assert_thread_may_use(const cpu_set_t *allowed)
{
    assert_int_equal(sched_setaffinity(0, sizeof *allowed, allowed), 0);
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    pthread_t thread;
    assert_true(thread_start(&thread, wait_for_lock, &lock));
    cpu_set_t given;
    assert_int_equal(pthread_getaffinity_np(thread, sizeof given, &given), 0);
    pthread_mutex_unlock(&lock);
    pthread_join(thread, NULL);
    assert_true(CPU_EQUAL(&given, allowed));
}

TEST(a_thread_may_use_the_processors_of_its_process_and_no_others)
{
    cpu_set_t all;
    cpu_set_t one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_thread_may_use(&one);
    assert_thread_may_use(&all);
}

typedef struct Race {
    Background *background;
    int runs;
} Race;

static void run_slowly(void *race)
{
    usleep(20000);
    ((Race *)race)->runs++;
}

static bool sees_it_done(void *context, size_t item, size_t worker, PrError *error)
{
    (void)item;
    (void)worker;
    (void)error;
    const Race *race = context;
    background_await(race->background);
    return race->runs == 1;
}

TEST(every_thread_that_awaits_a_task_finds_it_done)
{
    for (size_t threads = 1; threads <= 4; threads++) {
        workers_set_count(threads);
        Race race = {0};
        race.background = background_start(run_slowly, &race);
        PrError unused;
        assert_true(workers_run(8, sees_it_done, NULL, &race, &unused));
        background_destroy(race.background);
    }
}

enum { LAST_URGENT_ITEM = 50 };

typedef struct Relay {
    Background *background;
    sem_t is_urgent;
    sem_t may_end;
    sem_t has_helped;
} Relay;

static void stay_urgent(void *context)
{
    Relay *relay = context;
    workers_set_urgent(true);
    sem_post(&relay->is_urgent);
    sem_wait(&relay->may_end);
    workers_set_urgent(false);
}

/* The caller ends the urgency, and in its next item waits for the second worker to take one. */
static bool take_turn(void *context, size_t item, size_t worker, PrError *error)
{
    (void)error;
    Relay *relay = context;
    if (worker > 0) {
        sem_post(&relay->has_helped);
        return item > LAST_URGENT_ITEM;
    }
    usleep(100);
    if (item == LAST_URGENT_ITEM) {
        sem_post(&relay->may_end);
        background_await(relay->background);
    }
    const struct timespec patience = {.tv_sec = time(NULL) + 30};
    return item != LAST_URGENT_ITEM + 1 || sem_timedwait(&relay->has_helped, &patience) == 0;
}

TEST(a_worker_is_spared_for_as_long_as_another_thread_is_urgent)
{
    Relay relay;
    sem_init(&relay.is_urgent, 0, 0);
    sem_init(&relay.may_end, 0, 0);
    sem_init(&relay.has_helped, 0, 0);
    workers_set_count(2);
    relay.background = background_start(stay_urgent, &relay);
    sem_wait(&relay.is_urgent);
    PrError unused;
    assert_true(workers_run(LAST_URGENT_ITEM + 10, take_turn, NULL, &relay, &unused));
    background_destroy(relay.background);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_may_use_the_processors_of_its_process_and_no_others),
        cmocka_unit_test(every_thread_that_awaits_a_task_finds_it_done),
        cmocka_unit_test(a_worker_is_spared_for_as_long_as_another_thread_is_urgent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
