#include "iotrace/ranking.h"

#include "iotrace/analysis/findings.h"
#include "iotrace/tables/tables.h"
#include "iotrace/tables/writer.h"

#define SECONDS_PER_HOUR 3600.0

/* All that is kept of a job. */
typedef struct Entry {
    const char *job;
    const char *user;
    const char *application;
    const char *log;
    PrTime start;
    double runtime;
    double processes;
    double files;
    double bytes;
    double io_time;
    double process_time;
    double process_io_time;
    bool is_partial;
    bool is_in_period;
    Outcome worst; /* its check is NULL if none was flagged */
    size_t order;
} Entry;

typedef struct Attempt {
    Analysis *analysis; /* NULL on failure */
    Outcomes outcomes;
    PrError error;
} Attempt;

typedef struct Ranking {
    const Context *context;
    const JobList *list;
    Attempt *attempts; /* for each worker */
    Entry *entries;
    size_t count;
    Summary total;
    PrError last_error;
} Ranking;

static Entry entry_of(const Analysis *analysis, Outcomes outcomes, const char *log)
{
    const Summary *summary = &analysis->summary;
    bool has_cause = outcomes.count > 0 && outcomes.items[0].is_flagged;
    return (Entry){.job = summary->job,
                   .user = summary->user,
                   .application = summary->application,
                   .log = log,
                   .start = summary->start,
                   .runtime = summary->runtime,
                   .processes = summary->processes,
                   .files = summary->files,
                   .bytes = measures_bytes(&analysis->sum),
                   .io_time = summary->io_time,
                   .process_time = summary->process_time,
                   .process_io_time = summary->process_io_time,
                   .is_partial = summary->is_partial,
                   .worst = has_cause ? outcomes.items[0] : (Outcome){0}};
}

static bool analyse_job(void *context, size_t item, size_t worker, PrError *error)
{
    (void)error;
    Ranking *ranking = context;
    Attempt *attempt = &ranking->attempts[worker];
    Run *run = darshan_read(ranking->context, ranking->list->jobs[item], &attempt->error);
    attempt->analysis = run != NULL ? analysis_create(run) : NULL;
    attempt->outcomes = run != NULL ? checks_run(attempt->analysis) : (Outcomes){0};
    return true;
}

static bool keep_job(void *context, size_t item, size_t worker, PrError *error)
{
    (void)error;
    Ranking *ranking = context;
    PrSource *source = ranking->context->source;
    Attempt *attempt = &ranking->attempts[worker];
    if (attempt->analysis == NULL) {
        ranking->last_error = attempt->error;
        pr_skip(source, NULL, 0, 1, "%s", attempt->error.message);
        return true;
    }
    const PrPeriod *period = pr_period(source);
    const char *log = ranking->list->jobs[item].logs[0].file->name;
    Entry entry = entry_of(attempt->analysis, attempt->outcomes, log);
    entry.order = item;
    entry.is_in_period = entry.start >= period->start && entry.start < period->end;
    if (entry.is_in_period) {
        summary_add(&ranking->total, &attempt->analysis->summary);
        run_report_remarks(attempt->analysis->run);
    }
    ranking->entries[ranking->count++] = entry;
    free(attempt->outcomes.items);
    analysis_destroy(attempt->analysis);
    return true;
}

static int compare_entries(const void *first, const void *second)
{
    const Entry *a = first;
    const Entry *b = second;
    int order = b->is_in_period - a->is_in_period;
    order = order != 0 ? order : compare_reals(b->process_io_time, a->process_io_time);
    return order != 0 ? order : compare_reals((double)a->order, (double)b->order);
}

static void write_entries(const Context *context, const Entry *entries, size_t count)
{
    Writer writer;
    writer_open(&writer, context, "jobs");
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = &entries[i];
        writer_put(&writer, "rank", entry->is_in_period ? (double)i + 1 : NAN);
        writer_put_text(&writer, "job", entry->job);
        writer_put_text(&writer, "user", entry->user);
        writer_put_text(&writer, "application", entry->application);
        writer_put_time(&writer, "start", entry->start);
        writer_put(&writer, "runtime", entry->runtime);
        writer_put(&writer, "processes", entry->processes);
        writer_put(&writer, "io_time", entry->io_time);
        writer_put(&writer, "io_share", share_of(entry->io_time, entry->runtime));
        writer_put(&writer, "process_hours", entry->process_time / SECONDS_PER_HOUR);
        writer_put(&writer, "io_hours", entry->process_io_time / SECONDS_PER_HOUR);
        writer_put(&writer, "io_size", entry->bytes);
        writer_put(&writer, "files", entry->files);
        writer_put_text(&writer, "problem",
                        entry->worst.check != NULL ? entry->worst.check->title : NULL);
        writer_put(&writer, "partial", entry->is_partial);
        writer_put_text(&writer, "log", entry->log);
        writer_end_row(&writer);
    }
}

/* One user's jobs of one application with one main cause, which one change would mend. */
typedef struct Habit {
    const char *id;
    const Entry *worst;
    size_t jobs;
    double process_io_time;
} Habit;

static const char *describe_habit(const Habit *habit)
{
    const Entry *entry = habit->worst;
    const char *share = pr_figure(entry->io_time / entry->runtime, "ratio");
    const char *runtime = pr_figure(entry->runtime, "s");
    const char *hours = pr_figure(habit->process_io_time / SECONDS_PER_HOUR, NULL);
    if (habit->jobs == 1) {
        return pr_intern_format("Job %s of %s spent %s of its %s in I/O, or %s process-hours.",
                                entry->job, entry->application, share, runtime, hours);
    }
    return pr_intern_format("%zu jobs of %s spent %s process-hours in I/O; job %s, %s of its %s.",
                            habit->jobs, entry->application, hours, entry->job, share, runtime);
}

static void report_habit(const Context *context, const Habit *habit, double all_io_time)
{
    const Entry *entry = habit->worst;
    const Outcome *worst = &entry->worst;
    const char *message = describe_habit(habit);
    bool has_cause = worst->check != NULL;
    PrFinding finding = {
        .severity = has_cause ? severity_of_outcome(worst, entry->runtime) : PR_INFO,
        .id = habit->id,
        .subject = entry->application,
        .message = has_cause ? pr_intern_format("%s %s", message, worst->detail) : message,
        .advice = worst->advice,
        .chart = "job_ranking",
        .weight = habit->process_io_time / all_io_time};
    pr_finding(context->source, &finding);
}

static void report_findings(const Ranking *ranking)
{
    const Context *context = ranking->context;
    PrDict *ids = pr_dict_create();
    Habit *habits = pr_allocate(ranking->count, sizeof *habits);
    for (size_t i = 0; i < ranking->count; i++) {
        const Entry *entry = &ranking->entries[i];
        if (!entry->is_in_period || severity_of_loss(entry->io_time, entry->runtime) == PR_INFO) {
            continue;
        }
        const char *cause = entry->worst.check != NULL ? entry->worst.check->name : "io";
        const char *id = pr_intern_format("jobs/%s/%s/%s", entry->user, entry->application, cause);
        Habit *habit = &habits[pr_dict_add(ids, pr_text_of(id))];
        if (habit->jobs++ == 0) {
            habit->id = id;
            habit->worst = entry;
        }
        habit->process_io_time += entry->process_io_time;
    }
    for (size_t i = 0; i < pr_dict_count(ids) && i < context->most_findings; i++) {
        report_habit(context, &habits[i], ranking->total.process_io_time);
    }
    free(habits);
    pr_dict_destroy(ids);
}

bool ranking_report(const Context *context, const JobList *list, PrError *error)
{
    Ranking ranking = {.context = context,
                       .list = list,
                       .attempts = pr_allocate(pr_worker_count(), sizeof(Attempt)),
                       .entries = pr_allocate(list->job_count, sizeof(Entry))};
    pr_workers_run(list->job_count, analyse_job, keep_job, &ranking, error);
    pr_provenance(context->source, "jobs", "read", pr_counted((int64_t)ranking.count, "job"));
    qsort(ranking.entries, ranking.count, sizeof(Entry), compare_entries);
    write_entries(context, ranking.entries, ranking.count);
    if (ranking.total.jobs > 0) {
        tables_write_totals(context, &ranking.total);
        report_findings(&ranking);
    }
    if (ranking.count == 0) {
        *error = ranking.last_error;
    }
    free(ranking.attempts);
    free(ranking.entries);
    return ranking.count > 0;
}

void ranking_report_one(const Analysis *analysis, Outcomes outcomes, const char *log)
{
    Entry entry = entry_of(analysis, outcomes, log);
    write_entries(analysis->context, &entry, 1);
}
