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
    const PrSourceApi *api = ranking->context->host->source;
    PrSource *source = ranking->context->source;
    Attempt *attempt = &ranking->attempts[worker];
    if (attempt->analysis == NULL) {
        ranking->last_error = attempt->error;
        api->skip(source, NULL, 0, 1, "%s", attempt->error.message);
        return true;
    }
    const PrPeriod *period = api->period(source);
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

static void report_entry(const Context *context, const Entry *entry, double all_io_time)
{
    const Outcome *worst = &entry->worst;
    PrFinding finding = {
        .severity = worst->check != NULL ? severity_of_outcome(worst, entry->runtime) : PR_INFO,
        .id = PHRASE(context, "job/%s/%s", entry->user, entry->job),
        .subject = PHRASE(context, "Job %s (%s)", entry->job, entry->application),
        .message =
            PHRASE(context, "Job %s spent %s of its %s in I/O, or %s process-hours.%s%s",
                   entry->job, figure(context, entry->io_time / entry->runtime, "ratio"),
                   figure(context, entry->runtime, "s"),
                   figure(context, entry->process_io_time / SECONDS_PER_HOUR, NULL),
                   worst->check != NULL ? " " : "", worst->check != NULL ? worst->detail : ""),
        .advice = worst->advice,
        .chart = "job_ranking",
        .weight = entry->process_io_time / all_io_time};
    context->host->source->finding(context->source, &finding);
}

static void report_findings(const Ranking *ranking)
{
    size_t reported = 0;
    for (size_t i = 0; i < ranking->count && reported < ranking->context->most_findings; i++) {
        const Entry *entry = &ranking->entries[i];
        if (entry->is_in_period && severity_of_loss(entry->io_time, entry->runtime) > PR_INFO) {
            report_entry(ranking->context, entry, ranking->total.process_io_time);
            reported++;
        }
    }
}

bool ranking_report(const Context *context, const JobList *list, PrError *error)
{
    const PrHost *host = context->host;
    Ranking ranking = {.context = context,
                       .list = list,
                       .attempts = host->memory->allocate(host->workers->count(), sizeof(Attempt)),
                       .entries = host->memory->allocate(list->job_count, sizeof(Entry))};
    host->workers->run(list->job_count, analyse_job, keep_job, &ranking, error);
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
