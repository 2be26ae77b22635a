/* Periods count from the run's earliest call, but lines are not in time order and events are not
 * kept. So the earliest call is guessed from the start of each file. In the rare case that the
 * guess was wrong, a hash was used before any file bound it, or two files overlap, the files are
 * read once more. */
#include "iotrace/dftracer/dftracer.h"

#include "iotrace/dftracer/replay.h"

#include <inttypes.h>

/* As a count of microseconds this would lie thirty thousand years ahead. */
#define EARLIEST_DATE_IN_NANOSECONDS 1e18

enum { EVENTS_TO_GUESS_FROM = 256, PAUSE_BETWEEN_RUNS_S = 3600 };

/* What the first lines of a file tell. */
typedef struct Opening {
    double earliest; /* in microseconds */
    double unit;
} Opening;

typedef struct Reader {
    const Context *context;
    const PrFile *files;
    Events *events;    /* for each worker */
    Opening *openings; /* for each file */
    double unit;       /* of the times that are being delivered */
    Replay replay;
    bool is_rereading;
    int64_t skipped_lines;
} Reader;

static bool has_all(PrText line, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (memmem(line.data, line.size, words[i], strlen(words[i])) == NULL) {
            return false;
        }
    }
    return true;
}

/* Other programs write Chrome's trace format too, but inside an object, and with other layers. */
bool dftracer_is_trace(const PrSample *sample)
{
    static const char *const KEYS[] = {"\"name\"", "\"cat\"", "\"ph\""};
    static const char *const MARKS[] = {"\"POSIX\"", "\"STDIO\"", "\"dftracer\"", "\"hhash\"",
                                        "\"hostname\""};
    PrText head = pr_text_trim(sample->head);
    PrText path = pr_text_of(sample->path);
    bool has_event =
        (pr_text_ends(path, ".pfw") || pr_text_ends(path, ".pfw.gz")) &&
        (pr_text_starts(head, "[") || pr_text_starts(head, "{") || line_is_comment(head));
    while (!has_event && head.size > 0) {
        PrText line = pr_text_trim(pr_text_cut(&head, '\n'));
        line = pr_text_trim(pr_text_after(line, pr_text_starts(line, "[")));
        if (!pr_text_starts(line, "{") || !has_all(line, KEYS, PR_COUNT(KEYS))) {
            continue;
        }
        for (size_t i = 0; i < PR_COUNT(MARKS); i++) {
            has_event = has_event || has_all(line, &MARKS[i], 1);
        }
    }
    return has_event;
}

static double earliest_start(const Events *events)
{
    double earliest = INFINITY;
    for (size_t i = 0; i < events->count; i++) {
        if (event_is_timed(&events->items[i])) {
            earliest = fmin(earliest, events->items[i].start);
        }
    }
    return earliest;
}

/* NaN if the events name none. */
static double first_unit(const Events *events)
{
    for (size_t i = 0; i < events->count; i++) {
        if (events->items[i].kind == EVENT_TIME_UNIT) {
            return event_time_unit(&events->items[i]);
        }
    }
    return NAN;
}

static bool guess_file_start(void *context, size_t item, size_t worker, PrError *error)
{
    Reader *reader = context;
    Events *events = &reader->events[worker];
    PrStream *stream = pr_stream_open(reader->files[item].path, PR_READ_TEXT, error);
    if (stream == NULL) {
        return false;
    }
    double earliest = INFINITY;
    double unit = NAN;
    PrChunk chunk;
    while (earliest == INFINITY && pr_stream_next_chunk(stream, &chunk)) {
        events_parse(events, chunk.text, EVENTS_TO_GUESS_FROM);
        if (earliest_start(events) == INFINITY) {
            events_parse(events, chunk.text, SIZE_MAX);
        }
        earliest = earliest_start(events);
        unit = isnan(unit) ? first_unit(events) : unit;
    }
    if (isnan(unit)) {
        /* Only the first piece of a trace that was split names the unit. */
        unit = earliest > EARLIEST_DATE_IN_NANOSECONDS ? 1e-3 : 1;
    }
    reader->openings[item] = (Opening){in_microseconds(earliest, unit), unit};
    return pr_stream_close(stream, error);
}

static bool guess_origin(Reader *reader, size_t file_count, double *origin, PrError *error)
{
    bool ok = pr_workers_run(file_count, guess_file_start, NULL, reader, error);
    *origin = INFINITY;
    for (size_t i = 0; i < file_count; i++) {
        *origin = fmin(*origin, reader->openings[i].earliest);
    }
    return ok;
}

static bool parse_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    (void)error;
    Reader *reader = context;
    events_parse(&reader->events[worker], chunk->text, SIZE_MAX);
    return true;
}

static void report_faults(Reader *reader, const PrChunk *chunk, const Events *events)
{
    PrSource *source = reader->context->source;
    const char *file = reader->files[chunk->file].name;
    for (size_t i = 0; i < events->count; i++) {
        const Event *event = &events->items[i];
        if (event->kind < EVENT_BROKEN) {
            continue;
        }
        const char *cause = "broken line: not a whole event with a name, ts and dur";
        if (event->kind == EVENT_UNKNOWN_PHASE) {
            cause = "an event whose \"ph\" is none that DFTracer writes";
        } else if (chunk->lacks_line_end && i + 1 == events->count) {
            cause = "the last line is cut short, as when a job is killed";
        }
        pr_skip(source, file, chunk->first_line + event->line, 1, "%s", cause);
        reader->skipped_lines++;
    }
    if (chunk->is_cut) {
        pr_note(source, PR_WARNING, file, 0, "the file is cut short; its later calls are missing");
    }
}

static bool deliver_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    Reader *reader = context;
    Events *events = &reader->events[worker];
    const Event *fault = NULL;
    reader->unit = chunk->starts_file ? reader->openings[chunk->file].unit : reader->unit;
    if (!events_convert_times(events, &reader->unit, &fault)) {
        return pr_fail(error, "%s:%" PRId64 ": the time unit '%.*s' is none of NS, US, MS and SEC",
                       reader->files[chunk->file].name, chunk->first_line + fault->line,
                       (int)fault->category.size, fault->category.data);
    }
    if (!reader->is_rereading) {
        report_faults(reader, chunk, events);
    }
    replay_events(&reader->replay, events, chunk->file);
    return true;
}

static int compare_starts(const void *first, const void *second)
{
    const Interval *a = first;
    const Interval *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

/* The longest time in which no process was alive, in seconds. */
static double longest_pause(const Run *run)
{
    Interval *lives = pr_allocate(run->process_count + 1, sizeof *lives);
    size_t count = 0;
    for (size_t i = 0; i < run->process_count; i++) {
        lives[count] = run->processes[i].life;
        count += lives[count].start <= lives[count].end;
    }
    qsort(lives, count, sizeof *lives, compare_starts);
    double pause = 0;
    double end = lives[0].end;
    for (size_t i = 1; i < count; i++) {
        pause = fmax(pause, lives[i].start - end);
        end = fmax(end, lives[i].end);
    }
    free(lives);
    return pause / MICROSECONDS_PER_SECOND;
}

/* Taken as one, several runs would have the pauses between them for runtime, and no I/O to speak
 * of. The steps of one job follow each other closely. */
static bool refuse_several_runs(const Reader *reader, const Run *run, PrError *error)
{
    double pause = longest_pause(run);
    return context_merges_jobs(reader->context) || pause < PAUSE_BETWEEN_RUNS_S ||
           pr_fail(error,
                   "%s and the other traces are of several runs, since no process was alive for "
                   "%s; name the files of one, or set job = all to take them as one run",
                   reader->files[0].name, pr_figure(pause, "s"));
}

static Run *replay_files(Reader *reader, size_t count, double origin, PrError *error)
{
    PrChunkJob job = {.files = reader->files,
                      .file_count = count,
                      .context = reader,
                      .parse = parse_chunk,
                      .deliver = deliver_chunk};
    replay_init(&reader->replay, reader->context, origin);
    bool ok = pr_read_chunks(&job, error);
    if (ok && replay_needs_restart(&reader->replay)) {
        reader->is_rereading = true;
        replay_restart(&reader->replay);
        ok = pr_read_chunks(&job, error);
    }
    repeats_report(&reader->replay.repeats, reader->context->source);
    Run *run = replay_finish(&reader->replay);
    if (ok && run->traced_calls == 0) {
        ok = pr_fail(error, "%s%s: no calls in this trace%s", reader->files[0].name,
                     count > 1 ? " and the other files" : "",
                     reader->skipped_lines > 0 ? "; each line must be one JSON event" : "");
    }
    if (!ok || (count > 1 && !refuse_several_runs(reader, run, error))) {
        run_destroy(run);
        return NULL;
    }
    return run;
}

Run *dftracer_read(const Context *context, const PrFile *files, size_t count, PrError *error)
{
    size_t worker_count = pr_worker_count();
    Reader reader = {.context = context, .files = files};
    reader.events = pr_allocate(worker_count, sizeof *reader.events);
    reader.openings = pr_allocate(count, sizeof *reader.openings);
    double origin = 0;
    Run *run = guess_origin(&reader, count, &origin, error)
                   ? replay_files(&reader, count, origin, error)
                   : NULL;
    for (size_t i = 0; i < worker_count; i++) {
        events_release(&reader.events[i]);
    }
    free(reader.events);
    free(reader.openings);
    return run;
}
