#include "ghbalance/read/files.h"

#include "ghbalance/read/file_names.h"
#include "ghbalance/read/junit.h"
#include "ghbalance/read/log.h"
#include "ghbalance/read/log_parts.h"
#include "ghbalance/read/log_text.h"
#include "ghbalance/read/modules.h"
#include "ghbalance/read/overlaps.h"
#include "ghbalance/read/report_copies.h"
#include "ghbalance/read/timings_csv.h"

#include <stdlib.h>

/* Small enough to stay in the processor's cache while each pattern passes over it. */
enum { PIECE_SIZE = 128 * 1024 };
/* Pieces start on a page, as the file's text does, since the kernel copies fastest then. */
enum { PAGE_BYTES = 4096 };
/* Logs differ in size a thousandfold. Delivering each in turn would keep the workers waiting for
 * the largest, so a round of them is read first. */
enum { FILES_PER_ROUND = 256 };
/* As in 2026-03-02T08:15:42.1234567Z. */
enum { RUNNER_STAMP_SIZE = 28 };

/* A log or a report. */
typedef struct Document {
    const LogRules *rules;
    const char *place;
    FileRole role;
    LogReader *log; /* one of these two, from its first bytes to its last */
    JunitReader *junit;
    bool is_report;
    Results results;
} Document;

/* What a worker found in one file. */
typedef struct Found {
    Document document;
    bool has_document;
    bool is_table;
    bool is_cut;
    const char *fault; /* why it could not be read */
} Found;

typedef struct Reading {
    History *history;
    Names *names;
    const LogRules *rules;
    const PrFile *files; /* from the first of this round on */
    PrDict *whole_logs;
    Found *found; /* for each file of the round */
    char *pieces; /* PIECE_SIZE bytes for each worker */
    Report *reports;
    size_t report_count;
    const char *first_fault;
    size_t without_tests;
    const char *first_without_tests;
} Reading;

PrClaim files_probe(const PrHost *host, const PrSample *sample)
{
    pr_kit_start(host);
    PrText head = sample->head;
    PrText first_line = head;
    PrText stamp = log_take_stamp(&first_line);
    if (junit_recognises(head) ||
        (pr_text_holds(head, "filename='") && pr_text_holds(head, " estimated_time=")) ||
        (pr_text_holds(head, "\"Action\":") && pr_text_holds(head, "\"Package\":"))) {
        return PR_CLAIM_SURE;
    }
    if ((stamp.size == RUNNER_STAMP_SIZE && pr_text_ends(stamp, "Z")) ||
        pr_text_holds(head, "= test session starts =") || pr_text_holds(head, " durations =")) {
        return PR_CLAIM_LIKELY;
    }
    return timings_csv_claim(head) == PR_CLAIM_LIKELY ? PR_CLAIM_LIKELY : PR_CLAIM_NO;
}

static bool feed_document(Document *document, PrText bytes, PrError *error)
{
    const LogRules *rules = document->rules;
    if (document->log == NULL && document->junit == NULL) {
        document->is_report = junit_recognises(bytes);
        if (document->is_report) {
            document->junit = junit_open(rules->zone, document->place);
        } else {
            document->log = log_open(rules, document->place);
        }
    }
    return document->junit != NULL ? junit_feed(document->junit, bytes, error)
                                   : log_feed(document->log, bytes, error);
}

static bool finish_document(Document *document, bool ok, PrError *error)
{
    if (ok && document->junit != NULL) {
        ok = junit_finish(document->junit, &document->results, error);
    } else if (ok && document->log != NULL) {
        ok = log_finish(document->log, &document->results, error);
    }
    junit_close(document->junit);
    log_close(document->log);
    return ok;
}

static bool read_stream(const Reading *reading, const PrFile *file, PrStream *stream, char *room,
                        Found *found, PrError *error)
{
    FileRole role = file_names_role(reading->whole_logs, file->name);
    PrText piece = {room, pr_stream_read(stream, room, PIECE_SIZE)};
    found->is_table = timings_csv_claim(piece) != PR_CLAIM_NO;
    if (found->is_table || role.is_copy) {
        return true;
    }
    Document *document = &found->document;
    *document = (Document){reading->rules, file->name, role, .results = results_empty()};
    found->has_document = true;
    bool ok = feed_document(document, piece, error);
    while (ok && piece.size == PIECE_SIZE) {
        piece.size = pr_stream_read(stream, room, PIECE_SIZE);
        ok = feed_document(document, piece, error);
    }
    found->is_cut = pr_stream_is_cut(stream);
    return finish_document(document, ok, error);
}

static void clear_found(Found *found)
{
    if (found->has_document) {
        results_release(&found->document.results);
    }
    *found = (Found){0};
}

static bool read_text(const Reading *reading, const PrFile *file, char *room, Found *found,
                      PrError *error)
{
    PrStream *stream = pr_stream_open(file->path, PR_READ_TEXT, error);
    if (stream == NULL) {
        return false;
    }
    bool ok = read_stream(reading, file, stream, room, found, error);
    return pr_stream_close(stream, ok ? error : NULL) && ok;
}

/* A bad file in a folder, such as the report of a job that was killed, costs only itself. */
static bool read_file(void *context, size_t item, size_t worker, PrError *error)
{
    const Reading *reading = context;
    const PrFile *file = &reading->files[item];
    Found *found = &reading->found[item];
    char *room = reading->pieces + worker * PIECE_SIZE;
    bool ok = read_text(reading, file, room, found, error);
    found->fault = ok ? NULL : pr_intern_string(error->message);
    return ok || !file->named;
}

/* The document's job: the last one added, if the document is a further part of that. */
static size_t job_of(History *history, const Document *document)
{
    Job job = job_unknown();
    job.name = document->role.job;
    job.is_named_by_file = true;
    job.run.key = document->role.run;
    job.started = document->results.started;
    job.completed = document->role.is_part ? PR_NULL_INT : document->results.ended;
    if (document->role.is_part && history->job_count > 0) {
        const Job *last = &history->jobs[history->job_count - 1];
        if (last->name == job.name && last->run.key == job.run.key) {
            return history->job_count - 1;
        }
    }
    job.folder = document->role.run;
    job.is_report = document->is_report;
    job.kin = document->role.kin;
    job.has_clock = document->results.is_stamped && document->results.ended > job.started;
    if (job.started != PR_NULL_INT) {
        const char *module = document->is_report ? module_name(job.folder) : NULL;
        job.identity = pr_intern_format("%s\n%lld\n%s", job.name, (long long)job.started,
                                        module != NULL ? module : "");
    }
    return history_add_job(history, &job);
}

/* Before its attempts are delivered. */
static void note_report(Reading *reading, const Document *document)
{
    reading->reports = pr_array_append(reading->reports, reading->report_count, sizeof(Report));
    reading->reports[reading->report_count++] =
        (Report){pr_intern_string(pr_path_folder(document->place)), reading->history->attempt_count,
                 document->results.count, document->results.reporter, document->role.is_part};
}

static bool deliver_file(Reading *reading, size_t item, PrError *error)
{
    History *history = reading->history;
    const Found *found = &reading->found[item];
    if (found->fault != NULL) {
        reading->first_fault = reading->first_fault ? reading->first_fault : found->fault;
        pr_note(history->source, PR_WARNING, NULL, 0, "left out: %s", found->fault);
        pr_could_not_examine(history->source, NULL, PR_ABOUT({"file", reading->files[item].name}),
                             pr_intern_format("Its tests are left out: %s.", found->fault));
        return true;
    }
    if (found->is_table) {
        return timings_csv_read(history, reading->names, &reading->files[item], error);
    }
    if (found->is_cut) {
        pr_note(history->source, PR_WARNING, reading->files[item].name, 0,
                "the file is cut short, so its last tests are missing");
    }
    const Document *document = &found->document;
    if (!found->has_document || !names_want_job(reading->names, document->role.job)) {
        return true;
    }
    if (document->is_report && document->results.count > 0) {
        note_report(reading, document);
    }
    if (document->results.count > 0 || document->results.skipped > 0) {
        results_deliver(&document->results, history, job_of(history, document), document->place);
    } else if (reading->without_tests++ == 0) {
        reading->first_without_tests = document->place;
    }
    return true;
}

static bool read_round(Reading *reading, size_t count, PrError *error)
{
    bool ok = pr_workers_run(count, read_file, NULL, reading, error);
    for (size_t i = 0; i < count; i++) {
        ok = ok && deliver_file(reading, i, error);
        clear_found(&reading->found[i]);
    }
    reading->files += count;
    return ok;
}

bool files_read(History *history, Names *names, const LogRules *rules, PrError *error)
{
    Reading reading = {.history = history, .names = names, .rules = rules};
    size_t count = 0;
    /* A log may start with anything, so none is passed over for its looks. */
    if (!pr_files(history->source, PR_FILES_ALL, &reading.files, &count, error)) {
        return false;
    }
    reading.whole_logs = pr_dict_create();
    reading.found = pr_allocate(FILES_PER_ROUND, sizeof(Found));
    char *room = pr_allocate(pr_worker_count() * PIECE_SIZE + PAGE_BYTES, 1);
    reading.pieces = room + (PAGE_BYTES - (uintptr_t)room % PAGE_BYTES);
    for (size_t i = 0; i < count; i++) {
        file_names_note(reading.whole_logs, reading.files[i].name);
    }
    bool ok = true;
    for (size_t done = 0; ok && done < count; done += FILES_PER_ROUND) {
        size_t left = count - done;
        ok = read_round(&reading, left < FILES_PER_ROUND ? left : FILES_PER_ROUND, error);
    }
    if (ok && history->job_count == 0 && reading.first_fault != NULL) {
        ok = pr_fail(error, "%s", reading.first_fault);
    }
    if (ok && reading.without_tests > 0) {
        pr_note(history->source, PR_INFO, reading.first_without_tests, 0,
                "no test timings here; files without any: %zu", reading.without_tests);
    }
    report_copies_drop(history, reading.reports, reading.report_count);
    log_parts_join(history);
    overlaps_merge(history);
    free(room);
    free(reading.reports);
    free(reading.found);
    pr_dict_destroy(reading.whole_logs);
    return ok;
}
