/* DXT, which lists every request. It repeats what the counters hold, and adds when and who. */
#include "iotrace/darshan/reader.h"
#include "iotrace/model/calls.h"

enum {
    HOST_OFFSET = 3 * WORD_SIZE,
    HOST_SIZE = 64,
    HEAD_WRITES = 11,
    HEAD_READS,
    HEAD_WORDS,
};

enum { SEGMENT_OFFSET, SEGMENT_LENGTH, SEGMENT_START, SEGMENT_END, SEGMENT_THREAD, SEGMENT_WORDS };

/* The requests of one rank on one file. */
typedef struct Trace {
    LayerId layer;
    size_t segment_size;
    CellKey key;
    uint32_t row;
} Trace;

/* 0 for an unknown version. */
static size_t segment_size(LayerId layer, uint32_t version)
{
    uint32_t newest = layer == LAYER_DXT_POSIX ? 2 : 3;
    if (version < 1 || version > newest) {
        return 0;
    }
    return (version == newest ? SEGMENT_WORDS : SEGMENT_THREAD) * WORD_SIZE;
}

static void add_request(LogReader *reader, const Trace *trace, Call *call)
{
    Run *run = reader->run;
    bool is_posix = trace->layer == LAYER_DXT_POSIX;
    Interval when = {call->start, call->start + call->time};
    Measures *measures = NULL;
    if (is_posix) {
        call->key.id[BY_PERIOD] = run_period(run, call->start / run->context->granularity);
        measures = &cells_find(&reader->traced, &call->key)->measures;
    }
    call_count_request(call, &run->layers[trace->layer], measures);
    if (is_posix && run_is_pipe(run, call->key.id[BY_FILE], 1, call->bytes)) {
        memset(&measures->of[FIRST_TIME], 0, (MEASURE_COUNT - FIRST_TIME) * sizeof(double));
    }
    run->processes[call->key.id[BY_PROCESS]].layer_time[trace->layer] += call->time;
    if (!reader->has_heat_map && call->bytes > 0) {
        Activity *transfers = &run->transfers[is_posix ? LAYER_POSIX : LAYER_MPIIO];
        activity_add(transfers, trace->row, call->kind, when, call->bytes);
    }
}

/* The count is not trusted: nothing is allocated for it, and a false one runs out of bytes. */
static bool read_segments(LogReader *reader, const Trace *trace, CallKind kind, int64_t count)
{
    const Log *log = reader->log;
    double previous_end = 0;
    if (count < 0) {
        return region_fail(reader->region, "a number of requests is negative");
    }
    for (int64_t i = 0; i < count; i++) {
        char segment[SEGMENT_WORDS * WORD_SIZE];
        if (!region_read(reader->region, segment, trace->segment_size)) {
            return false;
        }
        double offset = (double)log_integer(log, segment, SEGMENT_OFFSET);
        double start = log_real(log, segment, SEGMENT_START);
        Call call = {.kind = kind,
                     .key = trace->key,
                     .count = 1,
                     .start = reader->delay + start,
                     .time = log_real(log, segment, SEGMENT_END) - start,
                     .bytes = fmax((double)log_integer(log, segment, SEGMENT_LENGTH), 0)};
        if (trace->layer == LAYER_DXT_POSIX) {
            call.placement = offset < previous_end ? PLACE_RANDOM : PLACE_FORWARD;
            call.placement = offset == previous_end ? PLACE_CONSECUTIVE : call.placement;
        }
        call.size_bin = own_bin(call.bytes);
        previous_end = offset + call.bytes;
        add_request(reader, trace, &call);
    }
    return true;
}

static bool read_record(LogReader *reader, Trace *trace)
{
    Run *run = reader->run;
    char head[HEAD_WORDS * WORD_SIZE];
    if (!region_read(reader->region, head, sizeof head) || !reader_check_rank(reader, head)) {
        return false;
    }
    uint32_t process = reader_process(reader, head);
    if (process == NO_ID) {
        return region_fail(reader->region, "a record has no rank");
    }
    PrText host = {head + HOST_OFFSET, strnlen(head + HOST_OFFSET, HOST_SIZE)};
    if (host.size > 0) {
        run->processes[process].host = pr_intern(host);
    }
    trace->key = (CellKey){{reader_file(reader, head), process, NO_ID}};
    trace->row = reader_row(reader, head);
    run_touch(run, trace->layer, trace->key.id[BY_FILE]);
    run->layers[trace->layer].records++;
    return read_segments(reader, trace, CALL_WRITE, log_integer(reader->log, head, HEAD_WRITES)) &&
           read_segments(reader, trace, CALL_READ, log_integer(reader->log, head, HEAD_READS));
}

bool dxt_read(LogReader *reader, LayerId layer, uint32_t version)
{
    Trace trace = {.layer = layer, .segment_size = segment_size(layer, version)};
    bool goes_on = trace.segment_size > 0;
    while (goes_on && region_has_more(reader->region)) {
        goes_on = read_record(reader, &trace);
    }
    return trace.segment_size > 0;
}

static void keep_metadata_only(Cell *cell)
{
    Measures *measures = &cell->measures;
    double time = measures->of[METADATA_TIME];
    cell->slowest_time -= cell->slowest_transfer_time;
    cell->slowest_transfer_time = 0;
    *measures = (Measures){.of = {[METADATA_CALLS] = measures->of[METADATA_CALLS],
                                  [METADATA_TIME] = time,
                                  [TOTAL_TIME] = time}};
}

static void sum_requests(const Cells *cells, double sign, double *by_file)
{
    for (size_t i = 0; i < cells->count; i++) {
        const Cell *cell = &cells->items[i];
        by_file[cell->key.id[BY_FILE]] += sign * measures_requests(&cell->measures);
    }
}

/* A file's requests come from DXT if that has them all, and otherwise from the counters. Its
 * metadata calls, which DXT does not see, always come from the counters. */
void dxt_merge(LogReader *reader)
{
    Run *run = reader->run;
    double *untraced = NULL;
    if (reader->traced.count > 0) {
        untraced = pr_allocate(run->file_count, sizeof *untraced);
        sum_requests(&reader->counted, 1, untraced);
        sum_requests(&reader->traced, -1, untraced);
    }
    bool lacks_some = false;
    for (size_t i = 0; i < reader->counted.count; i++) {
        Cell *cell = &reader->counted.items[i];
        if (untraced != NULL && untraced[cell->key.id[BY_FILE]] == 0) {
            keep_metadata_only(cell);
        } else {
            lacks_some = untraced != NULL;
        }
        cells_merge(&run->cells, cell);
    }
    for (size_t i = 0; untraced != NULL && i < reader->traced.count; i++) {
        if (untraced[reader->traced.items[i].key.id[BY_FILE]] == 0) {
            cells_merge(&run->cells, &reader->traced.items[i]);
        }
    }
    if (lacks_some) {
        run_remark(run, PR_INFO, reader->log->file->name,
                   pr_format("DXT and the counters differ on some files, which the timeline "
                             "view therefore leaves out"));
    }
    free(untraced);
}
