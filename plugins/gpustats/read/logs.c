#include "logs.h"

#include "accounted.h"
#include "file_names.h"
#include "late_headers.h"
#include "log_cache.h"
#include "survey.h"

/* Surveying a file to its end means reading it twice, so all together get this many bytes. */
enum { SURVEY_BUDGET = 1 << 20 };

typedef struct Surveying {
    const Options *options;
    Logs *logs;
    Outcome *outcomes;
    Surveyor *surveyors; /* one for each worker */
} Surveying;

static bool survey_one(void *context, size_t item, size_t worker, PrError *error)
{
    (void)error;
    const Surveying *surveying = context;
    Logs *logs = surveying->logs;
    Log *log = &logs->items[item];
    log_cache_recall(logs->cache, log, &logs->arenas[worker]);
    surveying->outcomes[item] =
        log->is_passed_over
            ? (Outcome){VERDICT_READABLE, .is_claimed = true}
            : survey_file(&surveying->surveyors[worker], log, SURVEY_BUDGET / (int64_t)logs->count);
    return true;
}

/* Files of one source come from one logger, so one that shows the order settles it for all. */
static void share_date_order(const Surveying *surveying)
{
    Logs *logs = surveying->logs;
    const char *format = NULL;
    for (size_t i = 0; i < logs->count; i++) {
        const char *own = logs->items[i].time_format;
        if (surveying->outcomes[i].verdict != VERDICT_READABLE ||
            !pr_text_ends(pr_text_of(own), "-first")) {
            continue;
        }
        if (format != NULL && strcmp(format, own) != 0) {
            return;
        }
        format = own;
    }
    Options told = *surveying->options;
    told.time_format = format;
    Surveyor surveyor = {&told, .arena = logs->arenas};
    for (size_t i = 0; format != NULL && i < logs->count; i++) {
        if (surveying->outcomes[i].verdict == VERDICT_AMBIGUOUS_DATES) {
            surveying->outcomes[i] = survey_file(&surveyor, &logs->items[i], 0);
            logs->items[i].needs_others = true;
        }
    }
    surveyor_release(&surveyor);
}

/* The layout in force at the end of a file, or NULL. */
static const Layout *last_layout(const Surveying *surveying, const Log *log)
{
    Log copy = {.file = log->file, .opening = log->opening};
    survey_file(surveying->surveyors, &copy, INT64_MAX);
    return copy.layout;
}

/* Rotating a log while its logger runs leaves the header in the oldest part alone. */
static void share_headers(const Surveying *surveying)
{
    Logs *logs = surveying->logs;
    size_t *older = NULL;
    size_t *order = NULL;
    for (size_t i = 0; i < logs->count && order == NULL; i++) {
        if (surveying->outcomes[i].starts_headerless) {
            order = order_rotated_parts(logs, &older);
        }
    }
    for (size_t i = 0; order != NULL && i < logs->count; i++) {
        size_t part = order[i];
        if (!surveying->outcomes[part].starts_headerless || older[part] == PR_NOT_FOUND) {
            continue;
        }
        const Layout *layout = last_layout(surveying, &logs->items[older[part]]);
        Log log = {.file = logs->items[part].file, .opening = layout, .needs_others = true};
        Outcome outcome = layout != NULL ? survey_file(surveying->surveyors, &log, 0)
                                         : (Outcome){.verdict = VERDICT_NO_HEADER};
        if (outcome.verdict <= VERDICT_AMBIGUOUS_DATES) {
            logs->items[part] = log;
            surveying->outcomes[part] =
                (Outcome){outcome.verdict, true, .message = outcome.message};
        }
    }
    free(order);
    free(older);
}

static int64_t count_lines(const char *path)
{
    PrError unused;
    PrStream *stream = pr_stream_open(path, PR_READ_TEXT, &unused);
    int64_t count = 0;
    for (PrChunk chunk; stream != NULL && pr_stream_next_chunk(stream, &chunk);) {
        count += pr_count_lines(chunk.text) + chunk.lacks_line_end;
    }
    pr_stream_close(stream, NULL);
    return count;
}

static void remark_on_unread(PrSource *source, const Log *log, const Outcome *outcome)
{
    const char *name = log->file.name;
    if (!log->file.named && !outcome->is_claimed) {
        pr_note(source, PR_INFO, name, 0, "%s; not read",
                outcome->is_empty ? "empty" : "not recognised by gpustats");
    } else if (outcome->verdict == VERDICT_NO_HEADER ||
               outcome->verdict == VERDICT_AMBIGUOUS_DATES) {
        pr_skip(source, NULL, 0, count_lines(log->file.path), "%s", outcome->message);
        pr_could_not_examine(source, "unread-log", PR_ABOUT({"file", name}), outcome->message);
    } else {
        pr_note(source, PR_WARNING, NULL, 0, "%s", outcome->message);
    }
}

/* Files found in a folder must look like GPU logs, unless none does. */
static bool keep_readable(const Surveying *surveying, PrError *error)
{
    Logs *logs = surveying->logs;
    const Outcome *outcomes = surveying->outcomes;
    const Outcome *first_claimed = NULL;
    bool any_is_readable = false;
    for (size_t i = 0; i < logs->count; i++) {
        Verdict verdict = outcomes[i].verdict;
        if (logs->items[i].file.named && verdict != VERDICT_READABLE &&
            verdict != VERDICT_NO_SAMPLES) {
            return pr_fail(error, "%s", outcomes[i].message);
        }
        first_claimed =
            first_claimed == NULL && outcomes[i].is_claimed ? &outcomes[i] : first_claimed;
    }
    size_t kept = 0;
    for (size_t i = 0; i < logs->count; i++) {
        bool is_eligible =
            logs->items[i].file.named || outcomes[i].is_claimed || first_claimed == NULL;
        if (outcomes[i].verdict == VERDICT_READABLE && is_eligible) {
            any_is_readable = true;
        } else {
            logs->items[i].opening = NULL;
        }
    }
    if (!any_is_readable) {
        return pr_fail(error, "%s", (first_claimed != NULL ? first_claimed : outcomes)->message);
    }
    for (size_t i = 0; i < logs->count; i++) {
        if (logs->items[i].opening != NULL) {
            logs->items[kept++] = logs->items[i];
        } else {
            remark_on_unread(surveying->options->source, &logs->items[i], &outcomes[i]);
        }
    }
    logs->count = kept;
    return true;
}

typedef struct Start {
    PrTime time;
    size_t log;
} Start;

static int compare_starts(const void *a, const void *b)
{
    const Start *left = a;
    const Start *right = b;
    if (left->time != right->time) {
        return left->time < right->time ? -1 : 1;
    }
    return (left->log > right->log) - (left->log < right->log);
}

/* Then a GPU's samples come in order of time, however its files are named. */
static void sort_by_start(Logs *logs)
{
    Start *starts = pr_allocate(logs->count, sizeof *starts);
    for (size_t i = 0; i < logs->count; i++) {
        const Log *log = &logs->items[i];
        bool has_dates = log->clock == CLOCK_STAMP || log->clock == CLOCK_DATE_LINES;
        starts[i] = (Start){has_dates ? log->surveyed.first : INT64_MAX, i};
    }
    qsort(starts, logs->count, sizeof *starts, compare_starts);
    /* In place, a cycle at a time: a second array would cost as much as recalling the logs. */
    for (size_t first = 0; first < logs->count; first++) {
        Log held = logs->items[first];
        size_t at = first;
        for (size_t from; (from = starts[at].log) != first; at = from) {
            logs->items[at] = logs->items[from];
            starts[at].log = at;
        }
        logs->items[at] = held;
        starts[at].log = at;
    }
    free(starts);
}

/* A log without dates must not count in every period. Its job may tell whether it lies in this one.
 * If nothing does, and no log has dates, the period has nothing to choose from. */
static void drop_undated(const Options *options, Logs *logs)
{
    PrSource *source = options->source;
    bool has_dates = false;
    for (size_t i = 0; i < logs->count; i++) {
        has_dates |= log_is_dated(&logs->items[i], options);
    }
    size_t kept = 0;
    for (const Log *log = logs->items; log < logs->items + logs->count; log++) {
        Span period = {options->period.start, options->period.end - 1};
        bool is_dated = log_is_dated(log, options);
        bool has_job =
            !is_dated && log->job != NULL && job_is_accounted(source, log->job, EMPTY_SPAN);
        if (is_dated || (has_job ? job_ran_in(source, log->job, period) : !has_dates)) {
            logs->items[kept++] = *log;
        } else if (!has_job) {
            pr_skip(source, log->file.name, 0, count_lines(log->file.path),
                    "it has no dates, and so lies in no period; set `start` to place it");
        }
    }
    logs->count = kept;
}

static void add_columns(const Options *options, const Log *log, FieldSet *columns)
{
    FieldSet own = log->fields;
    fields_add_implied(&own);
    bool has_clock = log->clock != CLOCK_NONE || options->interval > 0;
    own.has[FIELD_TIME] = true;
    own.has[FIELD_GPU] = true;
    own.has[FIELD_ENERGY] = (has_clock && own.has[FIELD_POWER]) || own.has[FIELD_ENERGY_COUNTER];
    own.has[FIELD_ELAPSED] = has_clock && !log_is_dated(log, options);
    own.has[FIELD_SAMPLE] = !has_clock;
    own.has[FIELD_NODE] |= log->node != NULL;
    own.has[FIELD_JOB] = log->job != NULL;
    for (Field field = 0; field < SAMPLE_FIELDS; field++) {
        columns->has[field] |= own.has[field];
    }
}

static bool survey_all(const Options *options, Logs *logs, PrError *error)
{
    Surveying surveying = {options, logs, pr_allocate(logs->count, sizeof(Outcome)),
                           pr_allocate(pr_worker_count(), sizeof(Surveyor))};
    for (size_t i = 0; i < pr_worker_count(); i++) {
        surveying.surveyors[i] = (Surveyor){options, .arena = &logs->arenas[i]};
    }
    pr_workers_run(logs->count, survey_one, NULL, &surveying, error);
    share_headers(&surveying);
    share_date_order(&surveying);
    bool ok = keep_readable(&surveying, error);
    for (size_t i = 0; i < pr_worker_count(); i++) {
        surveyor_release(&surveying.surveyors[i]);
    }
    free(surveying.surveyors);
    free(surveying.outcomes);
    return ok;
}

bool logs_survey(const Options *options, Logs *logs, PrError *error)
{
    const PrFile *files;
    /* The survey tells logs from other files, so the host need not open them all to probe them. */
    if (!pr_files(options->source, PR_FILES_ALL, &files, &logs->count, error)) {
        return false;
    }
    if (logs->count == 0) {
        size_t count;
        return pr_fail(error, "%s holds no files", pr_paths(options->source, &count)[0]);
    }
    logs->arenas = pr_allocate(pr_worker_count(), sizeof(PrArena));
    logs->items = pr_allocate(logs->count, sizeof(Log));
    for (size_t i = 0; i < logs->count; i++) {
        logs->items[i] = (Log){.file = files[i], .opening = &options->columns};
    }
    logs->cache = log_cache_open(options);
    if (!survey_all(options, logs, error) ||
        (options->sample_demand != PR_DEMAND_NONE && !find_late_headers(logs, error))) {
        return false;
    }
    sort_by_start(logs);
    if (!name_logs(options, logs, error)) {
        return false;
    }
    if (options->period.is_set && options->sample_demand != PR_DEMAND_ALL_TIME) {
        drop_undated(options, logs);
    }
    for (size_t i = 0; i < logs->count; i++) {
        add_columns(options, &logs->items[i], &logs->columns);
    }
    return true;
}

void logs_release(Logs *logs)
{
    for (size_t i = 0; logs->arenas != NULL && i < pr_worker_count(); i++) {
        pr_arena_release(&logs->arenas[i]);
    }
    log_cache_close(logs->cache);
    free(logs->arenas);
    free(logs->items);
}
