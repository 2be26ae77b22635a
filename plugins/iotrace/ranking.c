#include "iotrace/ranking.h"

#include "iotrace/analysis/findings.h"
#include "iotrace/tables/schemas.h"
#include "iotrace/tables/tables.h"

#define SECONDS_PER_HOUR 3600.0
#define RULE "io_bound"

/* All that is kept of a job. */
typedef struct Entry {
    const char *job;
    const char *user;
    const char *application;
    const char *log;
    PrTime start;
    PrTime end;
    double runtime;
    double processes;
    double files;
    double bytes;
    double io_time;
    double process_time;
    double process_io_time;
    bool is_partial;
    bool is_in_period;
    Outcome worst;  /* its check is NULL if none was flagged */
    JobFacts facts; /* only if it is in the period */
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

bool ranking_includes(const Run *run)
{
    const PrPeriod *period = pr_period(run->context->source);
    PrTime end = run_end(run);
    return end == PR_NULL_INT || (end >= period->start && end < period->end);
}

static Entry entry_of(const Analysis *analysis, Outcomes outcomes, const char *log)
{
    const Summary *summary = &analysis->summary;
    bool has_cause = outcomes.count > 0 && outcomes.items[0].is_flagged;
    return (Entry){.job = summary->job,
                   .user = summary->user,
                   .application = summary->application,
                   .log = log,
                   .start = summary->start,
                   .end = run_end(analysis->run),
                   .runtime = summary->runtime,
                   .processes = summary->processes,
                   .files = summary->files,
                   .bytes = measures_bytes(&analysis->sum),
                   .io_time = summary->io_time,
                   .process_time = summary->process_time,
                   .process_io_time = summary->process_io_time,
                   .is_partial = summary->is_partial,
                   .is_in_period = ranking_includes(analysis->run),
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
    const char *log = ranking->list->jobs[item].logs[0].file->name;
    Entry entry = entry_of(attempt->analysis, attempt->outcomes, log);
    entry.order = item;
    if (entry.is_in_period) {
        entry.facts = findings_introduce(attempt->analysis, NULL);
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

static double io_share_of(const Entry *entry)
{
    return share_of(fmin(entry->io_time, entry->runtime), entry->runtime);
}

static void write_entries(const Context *context, const Entry *entries, size_t count)
{
    PrRow *row = table_open(context, "jobs");
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = &entries[i];
        pr_row_number(row, "rank", entry->is_in_period ? (double)i + 1 : NAN);
        pr_row_text(row, "job", entry->job);
        pr_row_text(row, "user", entry->user);
        pr_row_text(row, "application", entry->application);
        pr_row_time(row, "start", entry->start);
        pr_row_number(row, "runtime", entry->runtime);
        pr_row_number(row, "processes", entry->processes);
        pr_row_number(row, "io_time", entry->io_time);
        pr_row_number(row, "io_share", io_share_of(entry));
        pr_row_number(row, "process_hours", entry->process_time / SECONDS_PER_HOUR);
        pr_row_number(row, "io_hours", entry->process_io_time / SECONDS_PER_HOUR);
        pr_row_number(row, "io_size", entry->bytes);
        pr_row_number(row, "files", entry->files);
        pr_row_text(row, "problem", entry->worst.check != NULL ? entry->worst.check->title : NULL);
        pr_row_number(row, "partial", entry->is_partial);
        pr_row_text(row, "log", entry->log);
        pr_row_time(row, "end", entry->end);
        pr_row_end(row);
    }
}

/* The host folds the jobs of one application that have one cause, which one change would mend. */
static void report_job(const Ranking *ranking, const Entry *entry)
{
    const Context *context = ranking->context;
    const Outcome *worst = &entry->worst;
    const PrEntity about[] = {{"application", entry->application}, {"job", entry->job}, {0}};
    const char *message =
        pr_intern_format("Job %s spent %s of its time in I/O, or %s process-hours.", entry->job,
                         pr_figure(io_share_of(entry), "ratio"),
                         pr_figure(entry->process_io_time / SECONDS_PER_HOUR, NULL));
    PrFact fact = {
        .says = {.id = RULE,
                 .subject = pr_intern_format("Job %s of %s", entry->job, entry->application),
                 .message = message,
                 .chart = "job_ranking",
                 .weight = entry->process_io_time / ranking->total.process_io_time},
        .trouble = "spent much time in I/O",
        .about = about,
        .figures = &(PrFigures){io_share_of(entry), context->warning.share, "ratio"}};
    if (worst->check != NULL) {
        fact.says.severity = severity_of_outcome(context, worst, entry->runtime);
        fact.says.message = pr_intern_format("%s %s", message, worst->detail);
        fact.trouble = worst->check->trouble;
        fact.says.advice = worst->advice;
    }
    findings_report_fact(context, &entry->facts, (PrEntity){0}, worst->time_lost, fact);
}

static void report_findings(const Ranking *ranking)
{
    const Context *context = ranking->context;
    size_t reported = 0;
    for (size_t i = 0; i < ranking->count && ranking->entries[i].is_in_period; i++) {
        const Entry *entry = &ranking->entries[i];
        if (severity_of_loss(context, entry->io_time, entry->runtime) == PR_INFO) {
            pr_examined(context->source, RULE,
                        PR_ABOUT({"application", entry->application}, {"job", entry->job}));
        } else if (reported++ < context->most_findings) {
            report_job(ranking, entry);
        }
    }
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
    entry.is_in_period = false; /* a lone job has no rank */
    write_entries(analysis->context, &entry, 1);
}
