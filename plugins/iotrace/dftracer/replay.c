#include "iotrace/dftracer/replay.h"

#include "iotrace/dftracer/tokens.h"
#include "iotrace/model/fingerprint.h"

/* 2001 and 2255. Times outside are relative to something we do not know. */
#define EARLIEST_DATE 1e15
#define LATEST_DATE 9e15

/* Consecutive events mostly share their process and file, which saves looking them up. */
typedef struct Latest {
    const Event *process_event;
    uint32_t process;
    const Event *file_event;
    uint32_t file;
    size_t position; /* of that process in that file; or PR_NOT_FOUND */
    size_t trace;
    double first_start; /* these two are of the events that the process has had in a row */
    Interval ends;
} Latest;

static void start_run(Replay *replay, const Context *context, double origin)
{
    replay->run = run_create(context, TRACER_DFTRACER);
    replay->origin = origin;
    replay->first_start = INFINITY;
    replay->last_end = -INFINITY;
    replay->position_keys = pr_dict_create();
}

static void release_run_state(Replay *replay)
{
    spans_release(&replay->spans);
    pr_dict_destroy(replay->position_keys);
    free(replay->positions);
    replay->positions = NULL;
}

void replay_init(Replay *replay, const Context *context, double origin)
{
    *replay = (Replay){.files = bindings_create(),
                       .hosts = bindings_create(),
                       .host_names = pr_dict_create(),
                       .repeats = repeats_create()};
    start_run(replay, context, origin);
}

bool replay_needs_restart(const Replay *replay)
{
    return replay->first_start < replay->origin || replay->files.was_bound_late ||
           replay->hosts.was_bound_late || repeats_are_possible(&replay->repeats);
}

void replay_restart(Replay *replay)
{
    Run *old = replay->run;
    if (repeats_are_possible(&replay->repeats)) {
        repeats_start_comparing(&replay->repeats);
    }
    release_run_state(replay);
    start_run(replay, old->context, replay->first_start);
    /* Bindings refer to files by number, so the numbers must stay. */
    for (uint32_t file = 0; file < old->file_count; file++) {
        run_file(replay->run, run_file_name(old, file));
    }
    run_destroy(old);
}

Run *replay_finish(Replay *replay)
{
    Run *run = replay->run;
    if (run->traced_calls > 0) {
        run->runtime = (replay->last_end - replay->first_start) / MICROSECONDS_PER_SECOND;
    }
    if (replay->first_start > EARLIEST_DATE && replay->first_start < LATEST_DATE) {
        run->start = (PrTime)replay->first_start * (PR_MILLISECOND / 1000);
    }
    run_end_calls(run);
    release_run_state(replay);
    repeats_release(&replay->repeats);
    bindings_release(&replay->files);
    bindings_release(&replay->hosts);
    pr_dict_destroy(replay->host_names);
    free(replay->process_key.data);
    return run;
}

static uint64_t fingerprint_of(const Event *event, uint32_t thread, uint32_t file)
{
    const double numbers[] = {thread, file, event->start, event->duration,
                              event->kind == EVENT_IO ? event->bytes : 0};
    uint64_t fingerprint = fingerprint_words(numbers, PR_COUNT(numbers));
    return fingerprint_add(fingerprint_add(fingerprint, event->category), event->name);
}

static inline bool same_reference(Reference a, Reference b)
{
    return a.is_hash == b.is_hash && same_token(a.text, b.text);
}

static PrText host_name_of(Replay *replay, Reference reference)
{
    if (reference.text.size == 0) {
        return pr_text_of(UNKNOWN_HOST);
    }
    uint32_t number = reference.is_hash ? bindings_get(&replay->hosts, reference.text) : NO_ID;
    return number != NO_ID ? pr_dict_key(replay->host_names, number) : reference.text;
}

static uint32_t look_up_process(Replay *replay, const Event *event)
{
    Run *run = replay->run;
    PrText parts[] = {host_name_of(replay, event->host),
                      event->pid.size > 0 ? event->pid : pr_text_of("0"),
                      event->tid.size > 0 ? event->tid : pr_text_of("0")};
    replay->process_key.size = 0;
    for (size_t i = 0; i < PR_COUNT(parts); i++) {
        pr_append(&replay->process_key, parts[i]);
        pr_append(&replay->process_key, pr_text_of("#"));
    }
    uint32_t number =
        run_process(run, (PrText){replay->process_key.data, replay->process_key.size});
    if (run->processes[number].app == NULL) {
        run->processes[number] = (Process){.app = pr_intern_string("app"),
                                           .host = pr_intern(parts[0]),
                                           .rank = pr_intern(parts[1]),
                                           .thread = pr_intern(parts[2]),
                                           .life = {INFINITY, -INFINITY}};
    }
    return number;
}

static void end_turn(Replay *replay, Latest *latest)
{
    if (latest->ends.start <= latest->ends.end) {
        repeats_cover(&replay->repeats, latest->trace, latest->process, latest->ends);
        Interval *life = &replay->run->processes[latest->process].life;
        *life =
            (Interval){fmin(life->start, latest->first_start), fmax(life->end, latest->ends.end)};
        replay->first_start = fmin(replay->first_start, life->start);
        replay->last_end = fmax(replay->last_end, life->end);
    }
    latest->first_start = INFINITY;
    latest->ends = (Interval){INFINITY, -INFINITY};
}

static inline uint32_t process_of(Replay *replay, const Event *event, Latest *latest)
{
    const Event *before = latest->process_event;
    if (before == NULL || !same_token(before->tid, event->tid) ||
        !same_token(before->pid, event->pid) || !same_reference(before->host, event->host)) {
        end_turn(replay, latest);
        latest->process_event = event;
        latest->process = look_up_process(replay, event);
        latest->position = PR_NOT_FOUND;
    }
    return latest->process;
}

static uint32_t look_up_file(Replay *replay, Reference reference)
{
    if (reference.text.size == 0) {
        return NO_ID;
    }
    uint32_t file = reference.is_hash ? bindings_get(&replay->files, reference.text) : NO_ID;
    return file != NO_ID ? file : run_file(replay->run, reference.text);
}

static uint32_t file_of(Replay *replay, const Event *event, Latest *latest)
{
    if (latest->file_event == NULL || !same_reference(latest->file_event->file, event->file)) {
        latest->file_event = event;
        latest->file = look_up_file(replay, event->file);
        latest->position = PR_NOT_FOUND;
    }
    return latest->file;
}

static Position *position_of(Replay *replay, Latest *latest)
{
    if (latest->position == PR_NOT_FOUND) {
        uint32_t key[] = {latest->process, latest->file};
        size_t count = pr_dict_count(replay->position_keys);
        latest->position =
            pr_dict_add(replay->position_keys, (PrText){(const char *)key, sizeof key});
        if (latest->position == count) {
            replay->positions = pr_array_append(replay->positions, count, sizeof(Position));
        }
    }
    return &replay->positions[latest->position];
}

/* Follows the file's offset through opens, seeks and requests. */
static Placement place(Position *position, const Event *event)
{
    if (event->call == CALL_OPEN) {
        *position = (Position){0, 0};
    } else if (event->call == CALL_SEEK) {
        position->offset = event->offset;
    }
    if (event->call > CALL_WRITE) {
        return PLACE_UNKNOWN;
    }
    bool is_current = event->offset == OFFSET_CURRENT;
    double start = is_current ? position->offset : event->offset;
    double previous_end = position->request_end;
    position->request_end = start >= 0 ? start + event->bytes : OFFSET_UNKNOWN;
    if (is_current) {
        position->offset = position->request_end;
    }
    if (start < 0 || previous_end < 0) {
        return PLACE_UNKNOWN;
    }
    if (start == previous_end) {
        return PLACE_CONSECUTIVE;
    }
    return start > previous_end ? PLACE_FORWARD : PLACE_RANDOM;
}

static void add_io(Replay *replay, const Event *event, Latest *latest)
{
    Run *run = replay->run;
    double elapsed = event->start - replay->origin;
    Call call = {.kind = event->call,
                 .layer = event->layer,
                 .count = event->count,
                 .start = elapsed * (1 / MICROSECONDS_PER_SECOND),
                 .time = event->duration / MICROSECONDS_PER_SECOND,
                 .bytes = event->bytes,
                 .size_bin = event->size_bin};
    call.key.id[BY_PROCESS] = latest->process;
    call.key.id[BY_FILE] = latest->file;
    call.key.id[BY_PERIOD] =
        run_period(run, elapsed / (run->context->granularity * MICROSECONDS_PER_SECOND));
    if (latest->file != NO_ID && event->call != CALL_STAT) {
        call.placement = place(position_of(replay, latest), event);
    }
    run_add_call(run, &call);
}

static void add_span(Replay *replay, const Event *event, const Latest *latest)
{
    double start = (event->start - replay->origin) / MICROSECONDS_PER_SECOND;
    double end = (event->start - replay->origin + event->duration) / MICROSECONDS_PER_SECOND;
    spans_add(&replay->spans, replay->run, event, latest->process, (Interval){start, end});
}

static void advance_clock(Replay *replay, const Event *event, Latest *latest)
{
    double end = event->start + event->duration;
    replay->run->traced_calls += event->count;
    latest->first_start = event->start < latest->first_start ? event->start : latest->first_start;
    latest->ends.start = end < latest->ends.start ? end : latest->ends.start;
    latest->ends.end = end > latest->ends.end ? end : latest->ends.end;
}

static void add_timed(Replay *replay, const Event *event, Latest *latest)
{
    uint32_t process = process_of(replay, event, latest);
    uint32_t file = event->kind == EVENT_IO ? file_of(replay, event, latest) : NO_ID;
    if (repeats_may_include(&replay->repeats, event->start + event->duration) &&
        repeats_include(&replay->repeats, latest->trace, fingerprint_of(event, process, file))) {
        return;
    }
    advance_clock(replay, event, latest);
    if (event->kind == EVENT_IO) {
        add_io(replay, event, latest);
    } else if (event->kind == EVENT_SPAN) {
        add_span(replay, event, latest);
    }
}

void replay_events(Replay *replay, const Events *events, size_t trace)
{
    Latest latest = {.position = PR_NOT_FOUND, .trace = trace, .ends = {INFINITY, -INFINITY}};
    for (size_t i = 0; i < events->count; i++) {
        const Event *event = &events->items[i];
        if (event_is_timed(event)) {
            add_timed(replay, event, &latest);
        } else if (event->kind == EVENT_FILE_BINDING) {
            bindings_set(&replay->files, event->category, run_file(replay->run, event->name));
            latest.file_event = NULL;
        } else if (event->kind == EVENT_HOST_BINDING) {
            uint32_t number = (uint32_t)pr_dict_add(replay->host_names, event->name);
            bindings_set(&replay->hosts, event->category, number);
            latest.process_event = NULL;
        }
    }
    end_turn(replay, &latest);
}
