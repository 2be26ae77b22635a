#include "iotrace/model/calls.h"

static const char *const READERS[] = {"read",   "pread",    "pread64", "readv",
                                      "preadv", "preadv64", "preadv2", "fread"};
static const char *const WRITERS[] = {"write",   "pwrite",    "pwrite64", "writev",
                                      "pwritev", "pwritev64", "pwritev2", "fwrite"};
static const char *const PROCESS_CONTROL[] = {"fork", "vfork", "exit", "_exit",
                                              "kill", "pipe",  "wait", "waitpid"};

static bool is_among(PrText name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (pr_text_is(name, names[i])) {
            return true;
        }
    }
    return false;
}

static bool mentions(PrText name, const char *word)
{
    return name.size > 0 && memmem(name.data, name.size, word, strlen(word)) != NULL;
}

CallKind call_metadata_kind(PrText function)
{
    if (mentions(function, "open") && !mentions(function, "dir")) {
        return CALL_OPEN;
    }
    if (mentions(function, "close") && !mentions(function, "dir")) {
        return CALL_CLOSE;
    }
    if (mentions(function, "seek")) {
        return CALL_SEEK;
    }
    return mentions(function, "stat") ? CALL_STAT : CALL_OTHER_METADATA;
}

CallKind call_kind_of(PrText function)
{
    if (is_among(function, READERS, PR_COUNT(READERS))) {
        return CALL_READ;
    }
    if (is_among(function, WRITERS, PR_COUNT(WRITERS))) {
        return CALL_WRITE;
    }
    if (is_among(function, PROCESS_CONTROL, PR_COUNT(PROCESS_CONTROL)) ||
        pr_text_starts(function, "exec")) {
        return CALL_NOT_IO;
    }
    return call_metadata_kind(function);
}

static inline void count_request(const Call *call, Layer *layer, Measures *measures)
{
    static const double AS_NUMBER[] = {0, 1}; /* a branch on sizes would often be mispredicted */
    Direction direction = (Direction)call->kind;
    Traffic *traffic = &layer->traffic[direction];
    double count = call->count;
    double time = call->time;
    double size = count == 1 ? call->bytes : call->bytes / count;
    bool is_empty = size == 0 && direction == READ;
    layer->binning = BINS_OWN;
    traffic->requests += count;
    traffic->bytes += call->bytes;
    traffic->time += time;
    traffic->sizes[call->size_bin] += count;
    if (is_empty) {
        traffic->empty += count;
    } else {
        traffic->small += count * AS_NUMBER[size < SMALL_REQUEST_SIZE];
    }
    if (call->placement != PLACE_UNKNOWN) {
        traffic->placed += count;
        traffic->sequential += call->placement != PLACE_RANDOM ? count : 0;
        traffic->consecutive += call->placement == PLACE_CONSECUTIVE ? count : 0;
    }
    if (measures == NULL) {
        return;
    }
    measures->of[READS + direction] += count;
    measures->of[BYTES_READ + direction] += call->bytes;
    measures->of[TOTAL_TIME] += time;
    measures->of[READ_TIME + direction] += time;
    if (is_empty) {
        measures->of[EMPTY_READ_TIME] += time;
    } else {
        measures->of[SMALL_READ_TIME + direction] += time * smallness(size);
    }
    if (call->placement == PLACE_RANDOM) {
        measures->of[RANDOM_REQUESTS] += count;
        measures->of[RANDOM_TIME] += time;
    }
}

void call_count_request(const Call *call, Layer *layer, Measures *measures)
{
    count_request(call, layer, measures);
}

static void count_metadata(const Call *call, Layer *layer, Measures *measures)
{
    layer->metadata_calls += call->count;
    layer->metadata_time += call->time;
    layer->opens += call->kind == CALL_OPEN ? call->count : 0;
    layer->seeks += call->kind == CALL_SEEK ? call->count : 0;
    layer->stats += call->kind == CALL_STAT ? call->count : 0;
    measures->of[METADATA_CALLS] += call->count;
    measures->of[TOTAL_TIME] += call->time;
    measures->of[METADATA_TIME] += call->time;
    if (call->kind != CALL_OTHER_METADATA) {
        measures->of[OPEN_TIME + (call->kind - CALL_OPEN)] += call->time;
    }
}

static void add_call(Run *run, const Call *call)
{
    uint32_t process = call->key.id[BY_PROCESS];
    Layer *layer = &run->layers[call->layer];
    Measures *measures = &cells_find(&run->cells, &call->key)->measures;
    Interval when = {call->start, call->start + call->time};
    run_touch(run, call->layer, call->key.id[BY_FILE]);
    run->processes[process].layer_time[call->layer] += call->time;
    activity_add(&run->busy, NO_ID, BUSY_IN_IO, when, call->time);
    if (call->kind > CALL_WRITE) {
        count_metadata(call, layer, measures);
        return;
    }
    count_request(call, layer, measures);
    if (call->bytes > 0) {
        activity_add(&run->transfers[call->layer], process, call->kind, when, call->bytes);
    }
}

void run_add_call(Run *run, Call *call)
{
    if (run_is_pipe(run, call->key.id[BY_FILE], call->count, call->bytes)) {
        run->pipe_time += call->time;
        call->time = 0;
    }
    add_call(run, call);
}

static void add_up_storage(Run *run)
{
    Layer *storage = &run->layers[LAYER_STORAGE];
    layer_merge(storage, &run->layers[LAYER_POSIX]);
    layer_merge(storage, &run->layers[LAYER_STDIO]);
    for (size_t i = 0; i < run->process_count; i++) {
        double *times = run->processes[i].layer_time;
        times[LAYER_APPLICATION] = times[LAYER_STORAGE] = times[LAYER_POSIX] + times[LAYER_STDIO];
        storage->slowest_time = fmax(storage->slowest_time, times[LAYER_STORAGE]);
    }
}

void run_end_calls(Run *run)
{
    cells_seal(&run->cells);
    add_up_storage(run);
    for (size_t id = 0; id < INTERFACE_COUNT; id++) {
        Layer *layer = &run->layers[id];
        for (size_t i = 0; i < run->process_count; i++) {
            layer->slowest_time = fmax(layer->slowest_time, run->processes[i].layer_time[id]);
        }
        if (run->transfers[id].bin_count > 0) {
            activity_cover(&run->transfers[id], 0, run->runtime);
        }
    }
    if (run->busy.bin_count > 0) {
        activity_cover(&run->busy, 0, run->runtime);
    }
}
