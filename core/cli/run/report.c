/* The main job: read, compose, write. */
#include "cli/run/run.h"
#include "cli/run/summary.h"
#include "notify/notify.h"
#include "plan/reading.h"
#include "plan/review.h"
#include "plan/source_filter.h"
#include "render/output/formats.h"
#include "render/output/history_index.h"
#include "report/job.h"
#include "teams/teams.h"
#include "text/log.h"

typedef enum Outcome {
    OUTCOME_REPORT,
    OUTCOME_REPORT_OF_FAILURES, /* every source failed, and the report says so */
    OUTCOME_NOTHING,
    OUTCOME_FAILED,
    OUTCOME_MISTAKE
} Outcome;

/* A script that waits for an announcement looks for this in the same place. */
static void tell_nothing_found(const Settings *settings, const char *message)
{
    if (options_text(&settings->options, "announce") != NULL) {
        summary_announce(message, "");
    } else {
        log_line(LOG_INFO, "%s", message);
    }
}

/* Whoever reads a standing report must hear of a night without data. A script that waits for an
 * announcement would take the report for a success. */
static bool is_standing_report(const Plan *plan)
{
    return settings_follow_findings(&plan->settings) ||
           (plan->request->config_path != NULL &&
            options_text(&plan->settings.options, "announce") == NULL);
}

/* Reads the source whose turn it is, and perhaps the next. Returns how many. */
static size_t read_from(Job *job, size_t turn)
{
    const Plan *plan = job->wiring.plan;
    size_t first = plan->reading_order[turn];
    /* --strict stops at a failure, before the next source has done anything. */
    if (turn + 1 < plan->source_count && !plan->request->strict) {
        size_t second = plan->reading_order[turn + 1];
        const SourcePlan *both[] = {plan->sources[first], plan->sources[second]};
        if (reading_can_overlap(both[0], both[1])) {
            reading_run_overlapped(&job->wiring, both,
                                   (SourceRecord *[]){&job->records[first], &job->records[second]});
            return 2;
        }
    }
    source_filter_read(&job->wiring, plan->sources[first], &job->records[first]);
    return 1;
}

static Outcome read_sources(Job *job)
{
    const Plan *plan = job->wiring.plan;
    size_t failed = 0;
    size_t empty = 0;
    for (size_t turn = 0, read = 0; turn < plan->source_count; turn++) {
        const SourceRecord *record = &job->records[plan->reading_order[turn]];
        if (turn == read) {
            read += read_from(job, turn);
        }
        if (job->wiring.graph.is_halted) {
            log_line(LOG_ERROR, "%s", job->wiring.graph.halt.message);
            return OUTCOME_MISTAKE;
        }
        summary_of_source(&record->health, plan->settings.zone);
        if (record->health.failure != NULL && plan->request->strict) {
            return OUTCOME_FAILED;
        }
        failed += record->health.failure != NULL;
        if (record->health.failure == NULL && record->nothing_found != NULL) {
            tell_nothing_found(&plan->settings, record->nothing_found);
            empty++;
        }
    }
    if (!reviews_run(&job->wiring, job->records)) {
        log_line(LOG_ERROR, "%s", job->wiring.graph.halt.message);
        return OUTCOME_MISTAKE;
    }
    if (plan->source_count == 0) {
        return OUTCOME_REPORT; /* of figures alone */
    }
    if (failed == plan->source_count) {
        return is_standing_report(plan) ? OUTCOME_REPORT_OF_FAILURES : OUTCOME_FAILED;
    }
    bool is_awaited = plan->request->has_fail_on || is_standing_report(plan);
    return empty == plan->source_count && !is_awaited ? OUTCOME_NOTHING : OUTCOME_REPORT;
}

static void add_path(const char ***paths, size_t *count, const char *path)
{
    *paths = mem_append(*paths, *count, sizeof **paths);
    (*paths)[(*count)++] = path;
}

/* Every file that was read. Release the array with free(). */
static const char **list_inputs(const Job *job, size_t *count)
{
    const Plan *plan = job->wiring.plan;
    const char **paths = NULL;
    for (size_t i = 0; i < plan->config.file_count; i++) {
        add_path(&paths, count, plan->config.files[i]);
    }
    if (plan->settings.style.logo != NULL) {
        add_path(&paths, count, plan->settings.style.logo);
    }
    for (size_t i = 0; i < plan->definition_count; i++) {
        const Definition *definition = plan->definitions[i];
        const char *file = options_text(&definition->options,
                                        definition_is(definition, "figure") ? "path" : "file");
        if (file != NULL) {
            add_path(&paths, count, file);
        }
    }
    for (size_t s = 0; s < plan->source_count; s++) {
        /* A source that failed may not have listed its files. */
        for (size_t i = 0; i < plan->sources[s]->path_count; i++) {
            add_path(&paths, count, plan->sources[s]->paths[i]);
        }
        for (size_t i = 0; i < job->records[s].health.file_count; i++) {
            add_path(&paths, count, job->records[s].paths[i]);
        }
    }
    return paths;
}

/* Mail has the PDF attached, so that is written even if it was not asked for. */
static bool write_formats(const Plan *plan, const Document *document, Output *output,
                          PrError *error)
{
    static const char *const PDF[] = {"pdf"};
    size_t count = 0;
    const char *const *formats = options_list(&plan->settings.options, "formats", &count);
    bool adds_pdf = notify_needs_pdf(plan) && !settings_has_format(&plan->settings, "pdf");
    return formats_write(formats, count, document, output, error) &&
           (!adds_pdf || formats_write(PDF, 1, document, output, error));
}

static Status write_document(const Job *job, const Job *reader, const Memory *memory,
                             const Document *document)
{
    const Settings *settings = &job->wiring.plan->settings;
    size_t input_count = 0;
    const char **inputs = list_inputs(reader, &input_count);
    Output *output = output_create(settings->out_dir, settings->name, inputs, input_count);
    PrError error;
    progress_begin("Drawing", 0);
    bool ok =
        write_formats(job->wiring.plan, document, output, &error) && output_publish(output, &error);
    progress_end();
    Status status = ok ? STATUS_OK : STATUS_NO_REPORT;
    if (ok) {
        size_t path_count = 0;
        const char *const *paths = output_paths(output, &path_count);
        if (job == reader) {
            summary_of_findings(document);
        }
        summary_of_files(paths, path_count);
        for (size_t i = 0; i < path_count; i++) {
            summary_announce(options_text(&settings->options, "announce"), paths[i]);
        }
        if (!memory_keep(memory, document, paths, path_count, history_index_write, &error)) {
            log_line(LOG_ERROR, "this run is not in the history: %s", error.message);
            status = STATUS_PARTIAL;
        }
        if (!notify_deliver(job->wiring.plan, document, paths, path_count)) {
            status = STATUS_PARTIAL;
        }
    } else {
        log_line(LOG_ERROR, "%s", error.message);
    }
    output_destroy(output);
    free(inputs);
    return status;
}

static bool fails_gate(const Request *request, const Document *document)
{
    for (size_t i = 0; request->has_fail_on && i < document->finding_count; i++) {
        const Finding *finding = &document->findings[i];
        if (finding_is_open(finding) &&
            (finding->what.severity >= request->fail_on || finding->stake >= request->fail_on)) {
            return true;
        }
    }
    return false;
}

/* `reader` is the job that read the files: `job` itself, unless that is a team's. */
static Status publish(Job *job, const Job *reader)
{
    const Plan *plan = job->wiring.plan;
    Document document = {0};
    Composer composer;
    Memory memory;
    memory_open(&memory, plan);
    composer_init(&composer, plan, &document);
    job_compose(job, &composer, &memory);

    Status status = STATUS_NO_REPORT;
    if (job->wiring.graph.is_halted) {
        log_line(LOG_ERROR, "%s", job->wiring.graph.halt.message);
        status = STATUS_USAGE;
    } else if (!composer.has_failure || !plan->request->strict) {
        status = write_document(job, reader, &memory, &document);
    }
    if (status == STATUS_OK || status == STATUS_PARTIAL) {
        status = composer.has_failure ? STATUS_PARTIAL : status;
        status = fails_gate(plan->request, &document) ? STATUS_FINDING : status;
    }
    memory_release(&memory);
    composer_release(&composer);
    arena_release(&document.arena);
    return status;
}

/* A team's report that is missing leaves the run partly done, as a failed source does. */
static Status add_status(Status so_far, Status team)
{
    if (so_far == STATUS_FINDING || team == STATUS_FINDING) {
        return STATUS_FINDING;
    }
    return team == STATUS_OK ? so_far : STATUS_PARTIAL;
}

static Status publish_all(Job *whole, Teams *teams)
{
    Status status = publish(whole, whole);
    PrError error;
    size_t count = 0;
    if (teams == NULL || status == STATUS_NO_REPORT || status == STATUS_USAGE) {
        return status;
    }
    if (!teams_find(teams, &count, &error)) {
        log_line(LOG_ERROR, "%s", error.message);
        return add_status(status, STATUS_NO_REPORT);
    }
    for (size_t i = 0; i < count; i++) {
        Job job;
        bool is_fed = teams_start_job(teams, i, &job, &error);
        if (!is_fed) {
            log_line(LOG_ERROR, "%s: %s", job.wiring.plan->settings.name, error.message);
        }
        status = add_status(status, is_fed ? publish(&job, whole) : STATUS_NO_REPORT);
        job_release(&job);
    }
    const char *const *names = teams_names(teams, &count);
    return notify_check_teams(whole->wiring.plan, names, count)
               ? status
               : add_status(status, STATUS_PARTIAL);
}

Status run_report(const Plan *plan)
{
    static const Status statuses[] = {[OUTCOME_REPORT_OF_FAILURES] = STATUS_NO_REPORT,
                                      [OUTCOME_NOTHING] = STATUS_OK,
                                      [OUTCOME_FAILED] = STATUS_NO_REPORT,
                                      [OUTCOME_MISTAKE] = STATUS_USAGE};
    Job job;
    PrError error;
    Status status = STATUS_USAGE;
    if (job_start(&job, plan, &error) && reviews_wire(&job.wiring, &error)) {
        size_t format_count = 0;
        const char *const *formats =
            options_list(&plan->settings.options, "formats", &format_count);
        formats_prepare(formats, format_count);
        job_tolerate_bad_data(&job);
        Teams *teams = teams_record(&job);
        Outcome outcome = read_sources(&job);
        if (outcome == OUTCOME_REPORT_OF_FAILURES) {
            publish(&job, &job);
        }
        status = outcome == OUTCOME_REPORT ? publish_all(&job, teams) : statuses[outcome];
        teams_destroy(teams);
    } else {
        log_line(LOG_ERROR, "%s", error.message);
    }
    job_release(&job);
    return status;
}
