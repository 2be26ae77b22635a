#include "slurm/read/accounting.h"

#include "slurm/read/hostlist.h"
#include "slurm/read/job_numbers.h"

void accounting_release(Accounting *accounting)
{
    pr_dict_destroy(accounting->ids);
    free(accounting->numbers);
    free(accounting->entries);
}

static JobNumber *find_job(Accounting *accounting, PrText id)
{
    if (accounting->ids == NULL) {
        accounting->ids = pr_dict_create();
    }
    size_t count = pr_dict_count(accounting->ids);
    size_t number = pr_dict_add(accounting->ids, id);
    if (number == count) {
        accounting->numbers = pr_array_append(accounting->numbers, count, sizeof(JobNumber));
        accounting->numbers[number] = (JobNumber){
            PR_NOT_FOUND, PR_NOT_FOUND, .file = accounting->file, .line = accounting->line};
    }
    return &accounting->numbers[number];
}

static void add_step(Accounting *accounting, JobNumber *job, const Row *row)
{
    if (job->newest != PR_NOT_FOUND && job->current == PR_NOT_FOUND) {
        return;
    }
    Steps *steps =
        job->newest != PR_NOT_FOUND ? &accounting->entries[job->current].steps : &job->early;
    steps->count++;
    steps->cpu_time += fmax(row->step_cpu_time, 0);
    steps->memory_peak = fmax(steps->memory_peak, row->step_memory_peak);
}

static bool is_outdated(const Run *run, const Run *known)
{
    return !run_has_ended(run) && (run_has_ended(known) || known->elapsed > run->elapsed ||
                                   (known->start != PR_NULL_INT && run->start == PR_NULL_INT));
}

/* The entry of the same run, or else a new one. A job that is requeued again and again is looked
 * for among its latest runs alone. */
static size_t find_entry(Accounting *accounting, JobNumber *job, const Entry *read)
{
    enum { MOST_COMPARED = 1000 };
    size_t at = job->newest;
    for (size_t i = 0; at != PR_NOT_FOUND && i < MOST_COMPARED; i++) {
        if (is_same_run(&accounting->entries[at], read, pr_zone(accounting->source))) {
            return at;
        }
        at = accounting->entries[at].earlier;
    }
    accounting->entries = pr_array_append(accounting->entries, accounting->count, sizeof(Entry));
    accounting->entries[accounting->count] = (Entry){read->run, .earlier = job->newest};
    job->newest = accounting->count++;
    return job->newest;
}

static void add_run(Accounting *accounting, JobNumber *job, const Row *row)
{
    if (row->has_bad_jobstats) {
        pr_note(
            accounting->source, PR_WARNING, accounting->file, accounting->line,
            "the Jobstats data in AdminComment is cut or damaged, so this job's use is unknown");
    }
    const Entry read = {row->run, .node_list = row->node_list};
    job->current = find_entry(accounting, job, &read);
    accounting->last_job = job->current;
    Entry *entry = &accounting->entries[job->current];
    if (is_outdated(&row->run, &entry->run)) {
        job->current = PR_NOT_FOUND;
        return;
    }
    entry->run = row->run;
    entry->node_list = read.node_list;
    entry->steps = job->early;
    job->early = (Steps){0};
}

/* In a column of fixed width, a step's ID may be cut to no more than the start of its job's. */
static bool continues_last_job(const Accounting *accounting, const Row *row)
{
    return accounting->count > 0 && pr_text_ends(row->id, "+") && !row->has_owner &&
           strncmp(accounting->entries[accounting->last_job].run.job, row->id.data,
                   row->id.size - 1) == 0;
}

void accounting_add(Accounting *accounting, const Row *row)
{
    if (row->is_step) {
        add_step(accounting, find_job(accounting, row->id), row);
    } else if (continues_last_job(accounting, row)) {
        PrText id = pr_text_of(accounting->entries[accounting->last_job].run.job);
        add_step(accounting, find_job(accounting, id), row);
    } else {
        add_run(accounting, find_job(accounting, row->id), row);
    }
}

/* sacct gives no CPU time until a job ends, nor without its steps (-X): that 0 is not a figure. */
static void fold_steps(Run *run, const Steps *steps)
{
    if (run->cpu_time == 0) {
        run->cpu_time = steps->count > 0 ? steps->cpu_time : NAN;
    }
    if (!run_has_ended(run)) {
        run->cpu_time = NAN;
    }
    if (isnan(run->memory_peak) && steps->memory_peak > 0) {
        run->memory_peak = steps->memory_peak;
    }
}

static void relate(PrSource *source, const Run *run, const char *id, const Hosts *hosts)
{
    PrTime start = 0;
    PrTime end = 0;
    if (!run_span(run, &start, &end)) {
        start = end = 0;
    }
    PrEntity job = {"job", id};
    pr_relate(
        source, job,
        (PrEntity[]){
            {"user", run->user}, {"account", run->account}, {"partition", run->partition}, {0}},
        start, end);
    for (size_t i = 0; i < hosts->count; i++) {
        pr_relate(source, job, (PrEntity[]){{"node", hosts->names[i]}, {0}}, start, end);
    }
}

/* What a GPU log needs to find its job, when its path has a number that several jobs share, or only
 * a node, or a JobIDRaw. "n1:8" is an allocation of eight GPUs on n1. A sample stands for the time
 * before it, so one at the very start is not yet the job's. */
static void relate_for_logs(PrSource *source, const Entry *entry, const Hosts *hosts)
{
    const Run *run = &entry->run;
    PrEntity job = {"job", run->job};
    PrTime start = 0;
    PrTime end = 0;
    if (run->start == PR_NULL_INT || !run_span(run, &start, &end)) {
        return;
    }
    pr_relate(source, job,
              PR_ABOUT({"job_number", entry->shared_numbers[0]},
                       {"job_number", entry->shared_numbers[1]}),
              start, end);
    if (run->raw_id != NULL) {
        pr_relate(source, (PrEntity){"job", run->raw_id}, PR_ABOUT({"accounted_as", run->job}),
                  start, end);
    }
    double each = run->gpus / (double)hosts->count;
    bool is_even = each > 0 && each < INT32_MAX && each == floor(each);
    for (size_t i = 0; is_even && start < end && i < hosts->count; i++) {
        const char *allocation = pr_intern_format("%s:%d", hosts->names[i], (int)each);
        pr_relate(source, job, PR_ABOUT({"allocation", allocation}), start + 1, end);
    }
}

/* So that the period selects every run that overlaps it. */
static PrTime time_in_period(const Run *run, const PrPeriod *period)
{
    PrTime start = 0;
    PrTime end = 0;
    if (!run_span(run, &start, &end)) {
        return run->end != PR_NULL_INT ? run->end : run->submit;
    }
    bool is_at_edge = start < end && (end == period->start || end == period->end);
    return start < period->end && end > period->end ? period->end - PR_SECOND
                                                    : end - (is_at_edge ? PR_SECOND : 0);
}

static void count_jobs(const Accounting *accounting)
{
    int64_t count = 0;
    for (size_t i = 0; i < accounting->count; i++) {
        count += accounting->entries[i].first_run == i;
    }
    for (size_t i = 0; accounting->ids != NULL && i < pr_dict_count(accounting->ids); i++) {
        const JobNumber *job = &accounting->numbers[i];
        if (job->early.count > 0) {
            pr_skip(accounting->source, job->file, job->line, job->early.count,
                    "a step whose job has no row");
        }
    }
    pr_provenance(accounting->source, "runs", "read", pr_counted(count, "job"));
}

void accounting_publish(Accounting *accounting)
{
    PrSource *source = accounting->source;
    PrTable *table = pr_table_open(source, "runs", NULL, 0);
    Hosts hosts = {0};
    name_jobs_apart(accounting);
    for (size_t i = 0; i < accounting->count; i++) {
        Run *run = &accounting->entries[i].run;
        if (!hostlist_expand(pr_text_of(accounting->entries[i].node_list), &hosts)) {
            pr_note(source, PR_WARNING, NULL, 0,
                    "a job's NodeList is malformed or names over %d nodes, so they are unknown",
                    MOST_HOSTS);
        }
        run->nodes = hosts.count > 0 ? (double)hosts.count : run->nodes;
        run->time = time_in_period(run, pr_period(source));
        fold_steps(run, &accounting->entries[i].steps);
        run_add_to_table(run, table);
        relate(source, run, run->job, &hosts);
        relate(source, run, run->raw_id, &hosts);
        relate_for_logs(source, &accounting->entries[i], &hosts);
    }
    free(hosts.names);
    count_jobs(accounting);
}
