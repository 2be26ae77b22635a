/* Each worker takes an item, works on it, waits for its turn and delivers it. An item therefore
 * stays in one core's cache from start to end, and no queue holds results. */
#include "base/workers.h"

#include "base/memory.h"
#include "base/thread.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* A turn usually comes within microseconds, sooner than a sleeping thread would wake. */
enum { YIELDS_BEFORE_SLEEP = 200 };

typedef struct Worker {
    struct Job *job;
    size_t number;
    pthread_t thread;
} Worker;

typedef struct Job {
    WorkTake take; /* NULL if `count` is known */
    size_t count;
    PrStep work;
    PrStep deliver;
    bool allows_nesting;
    void *context;

    size_t threads;  /* at most */
    Worker *workers; /* the first is the caller, which alone starts the others */
    size_t started;

    pthread_mutex_t take_lock;
    size_t next_item;
    bool exhausted;

    pthread_mutex_t turn_lock;
    pthread_cond_t turn_changed;
    atomic_size_t turn;
    atomic_size_t first_failure; /* SIZE_MAX while there is none */
    PrError *error;
} Job;

static size_t worker_count;
static _Thread_local bool is_working;
static atomic_size_t urgent_threads;
static _Thread_local bool is_urgent;

static size_t usable_cpus(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

void workers_set_count(size_t count)
{
    /* Delivery is serial, so more threads than this only cost memory unless asked for. */
    enum { MOST_BY_DEFAULT = 16 };
    if (count == 0) {
        count = usable_cpus() < MOST_BY_DEFAULT ? usable_cpus() : MOST_BY_DEFAULT;
    }
    worker_count = count < WORKERS_MAX ? count : WORKERS_MAX;
}

size_t workers_count(void)
{
    if (worker_count == 0) {
        workers_set_count(0);
    }
    return worker_count;
}

void workers_set_urgent(bool urgent)
{
    urgent_threads += (size_t)urgent - is_urgent;
    is_urgent = urgent;
}

static void record_failure(Job *job, size_t item, const PrError *error)
{
    pthread_mutex_lock(&job->turn_lock);
    if (item < job->first_failure) {
        job->first_failure = item;
        *job->error = *error;
    }
    pthread_cond_broadcast(&job->turn_changed);
    pthread_mutex_unlock(&job->turn_lock);
}

static WorkTaken take_item(Job *job, size_t worker, size_t *item, PrError *error)
{
    WorkTaken taken = WORK_NONE_LEFT;
    pthread_mutex_lock(&job->take_lock);
    *item = job->next_item++;
    if (!job->exhausted && job->first_failure == SIZE_MAX && *item < job->count) {
        taken = job->take != NULL ? job->take(job->context, *item, worker, error) : WORK_TAKEN;
    }
    job->exhausted = taken != WORK_TAKEN;
    pthread_mutex_unlock(&job->take_lock);
    return taken;
}

static bool must_wait(Job *job, size_t item)
{
    return job->turn != item && job->first_failure > item;
}

/* False if an earlier item failed, so that this one's turn will never come. */
static bool await_turn(Job *job, size_t item)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && must_wait(job, item); i++) {
        sched_yield();
    }
    pthread_mutex_lock(&job->turn_lock);
    while (must_wait(job, item)) {
        pthread_cond_wait(&job->turn_changed, &job->turn_lock);
    }
    pthread_mutex_unlock(&job->turn_lock);
    return job->turn == item;
}

static bool deliver_in_turn(Job *job, size_t item, size_t worker, PrError *error)
{
    if (job->deliver == NULL || !await_turn(job, item)) {
        return true;
    }
    if (!job->deliver(job->context, item, worker, error)) {
        return false;
    }
    pthread_mutex_lock(&job->turn_lock);
    job->turn++;
    pthread_cond_broadcast(&job->turn_changed);
    pthread_mutex_unlock(&job->turn_lock);
    return true;
}

static void *serve(void *argument);

/* If the system refuses a thread, those already started do its share. */
static void start_workers(Job *job)
{
    size_t spared = is_urgent ? 0 : urgent_threads;
    while (job->started + spared < job->threads && job->started < job->count) {
        Worker *worker = &job->workers[job->started];
        *worker = (Worker){job, .number = job->started};
        if (thread_start(&worker->thread, serve, worker)) {
            job->started++;
        } else {
            job->threads = job->started;
        }
    }
}

static void *serve(void *argument)
{
    const Worker *worker = argument;
    Job *job = worker->job;
    bool was_working = is_working;
    is_working = !job->allows_nesting;
    PrError error = {0};
    size_t item = 0;
    WorkTaken taken;
    while ((taken = take_item(job, worker->number, &item, &error)) != WORK_NONE_LEFT) {
        if (worker->number == 0) {
            start_workers(job);
        }
        if (taken == WORK_FAILED || !job->work(job->context, item, worker->number, &error) ||
            !deliver_in_turn(job, item, worker->number, &error)) {
            record_failure(job, item, &error);
        }
    }
    is_working = was_working;
    return NULL;
}

static bool run_job(Job *job, size_t threads)
{
    job->threads = is_working || threads == 0 ? 1 : threads;
    job->take_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    job->turn_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    job->turn_changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    job->first_failure = SIZE_MAX;

    job->workers = mem_allocate(job->threads, sizeof *job->workers);
    job->workers[job->started++].job = job;
    serve(&job->workers[0]);
    for (size_t i = 1; i < job->started; i++) {
        pthread_join(job->workers[i].thread, NULL);
    }
    free(job->workers);
    return job->first_failure == SIZE_MAX;
}

bool workers_overlap(size_t threads, size_t count, PrStep work, PrStep deliver, void *context,
                     PrError *error)
{
    Job job = {
        .count = count, .work = work, .deliver = deliver, .context = context, .error = error};
    return count == 0 || run_job(&job, threads < WORKERS_MAX ? threads : WORKERS_MAX);
}

bool workers_run(size_t count, PrStep work, PrStep deliver, void *context, PrError *error)
{
    return workers_overlap(workers_count(), count, work, deliver, context, error);
}

bool workers_run_large(size_t count, PrStep work, void *context, PrError *error)
{
    Job job = {
        .count = count, .work = work, .context = context, .error = error, .allows_nesting = true};
    return count == 0 || run_job(&job, workers_count());
}

bool workers_stream(WorkTake take, PrStep work, PrStep deliver, void *context, PrError *error)
{
    Job job = {.take = take,
               .count = SIZE_MAX,
               .work = work,
               .deliver = deliver,
               .context = context,
               .error = error};
    return run_job(&job, workers_count());
}
