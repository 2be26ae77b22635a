/* A record is an id, a rank, integers and doubles. The enums below name the newest version's
 * counters; a layout says which of them an older version lacks. */
#include "iotrace/darshan/records.h"

#include "iotrace/darshan/reader.h"

enum { SMALL_SIZE_BINS = 5 };

enum {
    POSIX_OPENS,
    POSIX_FILENOS,
    POSIX_DUPS,
    POSIX_READS,
    POSIX_WRITES,
    POSIX_SEEKS,
    POSIX_STATS,
    POSIX_MMAPS,
    POSIX_FSYNCS,
    POSIX_FDSYNCS,
    POSIX_RENAME_SOURCES,
    POSIX_RENAME_TARGETS,
    POSIX_RENAMED_FROM,
    POSIX_BYTES_READ = 14,
    POSIX_MAX_BYTE_READ = 16,
    POSIX_CONSEC_READS = 18,
    POSIX_SEQ_READS = 20,
    POSIX_MEM_NOT_ALIGNED = 23,
    POSIX_FILE_NOT_ALIGNED = 25,
    POSIX_SIZE_READ = 29,
    POSIX_INTEGERS = 69,
    /* Version 1 has four counters of stream calls after MMAPS. The first is at this place. */
    POSIX_V1_FOPENS = 6,
    POSIX_V1_STREAM_COUNTERS = 4,
};

enum {
    MPIIO_INDEP_OPENS,
    MPIIO_COLL_OPENS,
    MPIIO_INDEP_READS,
    MPIIO_COLL_READS = 4,
    MPIIO_SPLIT_READS = 6,
    MPIIO_NB_READS = 8,
    MPIIO_SYNCS = 10,
    MPIIO_BYTES_READ = 14,
    MPIIO_SIZE_READ = 19,
    MPIIO_INTEGERS = 51,
};

enum {
    STDIO_OPENS,
    STDIO_FDOPENS,
    STDIO_READS,
    STDIO_WRITES,
    STDIO_SEEKS,
    STDIO_FLUSHES,
    STDIO_BYTES_WRITTEN,
    STDIO_BYTES_READ,
    STDIO_MAX_BYTE_READ,
    STDIO_INTEGERS = 14,
};

/* Where the times lie among the doubles. */
typedef struct TimeLayout {
    size_t count;
    size_t transfer[DIRECTION_COUNT];
    size_t metadata;
    size_t slowest_rank;
} TimeLayout;

static const TimeLayout TIMES = {17, {8, 9}, 10, 14};
static const TimeLayout OLD_TIMES = {15, {6, 7}, 8, 12};
static const TimeLayout STDIO_TIMES = {15, {2, 1}, 0, 12};

#define BIT(counter) (UINT64_C(1) << (counter))
#define POSIX_NEW_IN_4                                                  \
    (BIT(POSIX_FILENOS) | BIT(POSIX_DUPS) | BIT(POSIX_RENAME_SOURCES) | \
     BIT(POSIX_RENAME_TARGETS) | BIT(POSIX_RENAMED_FROM))

struct RecordLayout {
    LayerId layer;
    uint32_t version;
    size_t integer_count; /* in the newest version */
    const TimeLayout *times;
    uint64_t lacking;
    size_t stream_counters;
};

static const RecordLayout LAYOUTS[] = {
    {LAYER_POSIX, 4, POSIX_INTEGERS, &TIMES, 0, 0},
    {LAYER_POSIX, 3, POSIX_INTEGERS, &TIMES, POSIX_NEW_IN_4, 0},
    {LAYER_POSIX, 2, POSIX_INTEGERS, &OLD_TIMES, POSIX_NEW_IN_4, 0},
    {LAYER_POSIX, 1, POSIX_INTEGERS, &OLD_TIMES, POSIX_NEW_IN_4, POSIX_V1_STREAM_COUNTERS},
    {LAYER_MPIIO, 3, MPIIO_INTEGERS, &TIMES, 0, 0},
    {LAYER_MPIIO, 2, MPIIO_INTEGERS, &OLD_TIMES, 0, 0},
    {LAYER_MPIIO, 1, MPIIO_INTEGERS, &OLD_TIMES, 0, 0},
    {LAYER_STDIO, 2, STDIO_INTEGERS, &STDIO_TIMES, 0, 0},
    {LAYER_STDIO, 1, STDIO_INTEGERS, &STDIO_TIMES, BIT(STDIO_FDOPENS), 0},
};

const RecordLayout *record_layout(LayerId layer, uint32_t version)
{
    for (size_t i = 0; i < PR_COUNT(LAYOUTS); i++) {
        if (LAYOUTS[i].layer == layer && LAYOUTS[i].version == version) {
            return &LAYOUTS[i];
        }
    }
    return NULL;
}

static size_t first_double(const RecordLayout *layout)
{
    return RECORD_HEAD_WORDS + layout->integer_count + layout->stream_counters -
           (size_t)__builtin_popcountll(layout->lacking);
}

size_t record_size(const RecordLayout *layout)
{
    return (first_double(layout) + layout->times->count) * WORD_SIZE;
}

/* Fills `counters` as the newest version would. What was not measured is stored as -1, and is 0. */
static void unpack_integers(const RecordLayout *layout, const Log *log, const char *bytes,
                            double *counters)
{
    size_t word = RECORD_HEAD_WORDS;
    for (size_t i = 0; i < layout->integer_count; i++) {
        bool is_lacking = i <= POSIX_RENAMED_FROM && (layout->lacking & BIT(i)) != 0;
        int64_t value = is_lacking ? 0 : log_integer(log, bytes, word++);
        counters[i] = value > 0 ? (double)value : 0;
        word += i == POSIX_MMAPS ? layout->stream_counters : 0;
    }
}

static void take_sizes(Layer *totals, Direction direction, const double *read_bins)
{
    Traffic *traffic = &totals->traffic[direction];
    totals->binning = BINS_DARSHAN;
    for (size_t bin = 0; bin < DARSHAN_SIZE_BINS; bin++) {
        traffic->sizes[bin] = read_bins[direction * DARSHAN_SIZE_BINS + bin];
        traffic->small += bin < SMALL_SIZE_BINS ? traffic->sizes[bin] : 0;
    }
}

/* OPENS already includes FILENOS and DUPS. */
static void decode_posix(const double *counters, Record *record)
{
    Layer *totals = &record->totals;
    for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
        Traffic *traffic = &totals->traffic[direction];
        traffic->requests = traffic->placed = counters[POSIX_READS + direction];
        traffic->bytes = counters[POSIX_BYTES_READ + direction];
        traffic->sequential = counters[POSIX_SEQ_READS + direction];
        traffic->consecutive = counters[POSIX_CONSEC_READS + direction];
        traffic->opening =
            fmax(0, fmin(traffic->placed - traffic->sequential, counters[POSIX_OPENS]));
        take_sizes(totals, direction, &counters[POSIX_SIZE_READ]);
    }
    totals->opens = counters[POSIX_OPENS];
    totals->seeks = counters[POSIX_SEEKS];
    totals->stats = counters[POSIX_STATS];
    totals->metadata_calls = counters[POSIX_FSYNCS] + counters[POSIX_FDSYNCS];
    totals->misaligned_in_file = counters[POSIX_FILE_NOT_ALIGNED];
    totals->misaligned_in_memory = counters[POSIX_MEM_NOT_ALIGNED];
    record->read_extent = counters[POSIX_READS] > 0 ? counters[POSIX_MAX_BYTE_READ] + 1 : 0;
}

static void decode_mpiio(const double *counters, Record *record)
{
    Layer *totals = &record->totals;
    for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
        Traffic *traffic = &totals->traffic[direction];
        traffic->collective = counters[MPIIO_COLL_READS + direction];
        traffic->requests = traffic->collective + counters[MPIIO_INDEP_READS + direction] +
                            counters[MPIIO_SPLIT_READS + direction] +
                            counters[MPIIO_NB_READS + direction];
        traffic->bytes = counters[MPIIO_BYTES_READ + direction];
        take_sizes(totals, direction, &counters[MPIIO_SIZE_READ]);
    }
    totals->opens = counters[MPIIO_INDEP_OPENS] + counters[MPIIO_COLL_OPENS];
    totals->metadata_calls = counters[MPIIO_SYNCS];
}

/* STDIO keeps no sizes, so its requests count as small if they are on average. */
static void decode_stdio(const double *counters, Record *record)
{
    Layer *totals = &record->totals;
    for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
        Traffic *traffic = &totals->traffic[direction];
        traffic->requests = counters[STDIO_READS + direction];
        traffic->bytes = counters[direction == READ ? STDIO_BYTES_READ : STDIO_BYTES_WRITTEN];
        bool is_small = traffic->bytes <= traffic->requests * SMALL_REQUEST_SIZE;
        traffic->small = is_small ? traffic->requests : 0;
    }
    totals->opens = counters[STDIO_OPENS];
    totals->seeks = counters[STDIO_SEEKS];
    totals->metadata_calls = counters[STDIO_FLUSHES];
    record->read_extent = counters[STDIO_READS] > 0 ? counters[STDIO_MAX_BYTE_READ] + 1 : 0;
}

Record record_decode(const RecordLayout *layout, const Log *log, const char *bytes)
{
    static void (*const DECODERS[])(const double *, Record *) = {
        [LAYER_POSIX] = decode_posix, [LAYER_MPIIO] = decode_mpiio, [LAYER_STDIO] = decode_stdio};
    double counters[POSIX_INTEGERS] = {0};
    unpack_integers(layout, log, bytes, counters);
    Record record = {.totals = {.is_present = true, .records = 1}};
    DECODERS[layout->layer](counters, &record);

    Layer *totals = &record.totals;
    const char *times = bytes + first_double(layout) * WORD_SIZE;
    totals->metadata_calls += totals->opens + totals->seeks + totals->stats;
    totals->traffic[READ].time = log_real(log, times, layout->times->transfer[READ]);
    totals->traffic[WRITE].time = log_real(log, times, layout->times->transfer[WRITE]);
    totals->metadata_time = log_real(log, times, layout->times->metadata);
    /* Every module's integers end with the slowest rank and its bytes. */
    record.slowest_rank = log_integer(log, bytes, first_double(layout) - 2);
    record.slowest_rank_bytes = counters[layout->integer_count - 1];
    record.slowest_rank_time = log_real(log, times, layout->times->slowest_rank);
    record.is_stream = layout->stream_counters > 0 &&
                       log_integer(log, bytes, RECORD_HEAD_WORDS + POSIX_V1_FOPENS) > 0;
    return record;
}
