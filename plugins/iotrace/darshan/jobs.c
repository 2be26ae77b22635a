/* Which logs belong to which job. */
#include "iotrace/darshan/darshan.h"

typedef struct Search {
    const Context *context;
    const PrFile *files;
    size_t file_count;
    JobList *list;
    struct Attempt *attempts; /* for each worker */
    PrError last_error;
} Search;

typedef struct Attempt {
    Log log;
    bool ok;
    PrError error;
} Attempt;

static bool load_log(void *context, size_t item, size_t worker, PrError *error)
{
    (void)error;
    Search *search = context;
    Attempt *attempt = &search->attempts[worker];
    attempt->ok = log_load(&search->files[item], &attempt->log, &attempt->error);
    return true;
}

static bool is_chosen(const Context *context, const Log *log)
{
    int64_t id = 0;
    return context->job == NULL || context_merges_jobs(context) ||
           (pr_parse_integer(pr_text_of(context->job), &id) && id == log->job);
}

static bool keep_log(void *context, size_t item, size_t worker, PrError *error)
{
    (void)item;
    (void)error;
    Search *search = context;
    Attempt *attempt = &search->attempts[worker];
    if (attempt->ok && is_chosen(search->context, &attempt->log)) {
        search->list->logs[search->list->log_count++] = attempt->log;
        return true;
    }
    log_release(&attempt->log);
    if (attempt->ok) {
        pr_fail(&search->last_error, "no Darshan log is of job %s", search->context->job);
        return true;
    }
    search->last_error = attempt->error;
    if (search->file_count > 1) {
        pr_skip(search->context->source, NULL, 0, 1, "%s", attempt->error.message);
    }
    return true;
}

static int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_starts(const void *first, const void *second)
{
    const Log *a = first;
    const Log *b = second;
    return a->start != b->start ? order_of(a->start, b->start) : order_of(a->file - b->file, 0);
}

static int compare_jobs(const void *first, const void *second)
{
    const Log *a = first;
    const Log *b = second;
    if (a->job != b->job) {
        return order_of(a->job, b->job);
    }
    return a->user != b->user ? order_of(a->user, b->user) : compare_starts(a, b);
}

static int compare_first_logs(const void *a, const void *b)
{
    return compare_starts(((const Job *)a)->logs, ((const Job *)b)->logs);
}

/* Without a scheduler the id is a process id, which comes round again; a day's pause tells. */
static bool continues_job(const Log *log, const Log *previous, double job_end)
{
    return log->job == previous->job && log->user == previous->user &&
           (double)log->start < job_end + (double)PR_DAY;
}

static void group_logs(JobList *list, bool as_one)
{
    qsort(list->logs, list->log_count, sizeof *list->logs, as_one ? compare_starts : compare_jobs);
    list->jobs = pr_allocate(list->log_count, sizeof *list->jobs);
    double job_end = 0;
    for (size_t i = 0; i < list->log_count; i++) {
        const Log *log = &list->logs[i];
        if (i == 0 || !(as_one || continues_job(log, log - 1, job_end))) {
            list->jobs[list->job_count++].logs = log;
            job_end = 0;
        }
        list->jobs[list->job_count - 1].log_count++;
        job_end = fmax(job_end, (double)log->start + log->runtime * (double)PR_SECOND);
    }
    qsort(list->jobs, list->job_count, sizeof *list->jobs, compare_first_logs);
}

bool jobs_find(const Context *context, const PrFile *files, size_t count, JobList *list,
               PrError *error)
{
    *list = (JobList){.logs = pr_allocate(count, sizeof *list->logs)};
    Search search = {.context = context, .files = files, .file_count = count, .list = list};
    search.attempts = pr_allocate(pr_worker_count(), sizeof *search.attempts);
    pr_workers_run(count, load_log, keep_log, &search, error);
    free(search.attempts);
    if (list->log_count == 0) {
        *error = search.last_error;
        return false;
    }
    qsort(list->logs, list->log_count, sizeof *list->logs, compare_jobs);
    jobs_drop_repeated_logs(context, list);
    group_logs(list, context_merges_jobs(context));
    return true;
}

void jobs_release(JobList *list)
{
    for (size_t i = 0; i < list->log_count; i++) {
        log_release(&list->logs[i]);
    }
    free(list->logs);
    free(list->jobs);
}
