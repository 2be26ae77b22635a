/* A record is an id, a rank, integers and doubles. The enums below name the newest version's
 * counters; a layout says which of them an older version lacks. */
#include "iotrace/darshan/records.h"

#include "iotrace/darshan/reader.h"

#define NEARLY 0.9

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

#define BIT(counter) (UINT64_C(1) << (counter))
#define BITS(first, last) (BIT((last) + 1) - BIT(first))

/* Where the later modules keep what we use of them. A mask has a bit for each counter to add. */
typedef struct Counters {
    uint64_t opens;
    uint64_t stats;
    uint64_t other_metadata;
    uint64_t requests[DIRECTION_COUNT];
    uint64_t collective[DIRECTION_COUNT];
    size_t sizes; /* the first bin of reads; 0 if the record counts no requests */
} Counters;

/* Opens, global opens, lookups and duplicates each give a handle. */
static const Counters DFS = {.opens = BITS(0, 3),
                             .stats = BIT(10) | BIT(13),
                             .other_metadata = BITS(11, 12),
                             .requests = {BITS(4, 5), BITS(6, 7)},
                             .sizes = 19};
/* Objects, arrays and key-value stores. */
static const Counters DAOS = {.opens = BIT(0) | BIT(9) | BIT(17),
                              .stats = BIT(12) | BIT(14),
                              .other_metadata = BITS(3, 8) | BIT(13) | BITS(15, 16) | BITS(20, 22),
                              .requests = {BIT(1) | BIT(10) | BIT(18), BIT(2) | BIT(11) | BIT(19)},
                              .sizes = 29};
static const Counters HDF5_FILE = {.opens = BIT(0), .other_metadata = BIT(1)};
static const Counters HDF5_DATASET = {
    .opens = BIT(0), .other_metadata = BIT(3), .requests = {BIT(1), BIT(2)}, .sizes = 12};
static const Counters PNETCDF_FILE = {.opens = BITS(0, 1), .other_metadata = BIT(2) | BIT(5)};
static const Counters PNETCDF_VARIABLE = {
    .opens = BIT(0),
    .requests = {BIT(1) | BIT(3) | BIT(5), BIT(2) | BIT(4) | BIT(6)},
    .collective = {BIT(3), BIT(4)},
    .sizes = 44};

enum { MOST_INTEGERS = 120, ABSENT = 99, PNETCDF_WAIT_TIME = 7 };

/* Where the times lie among the doubles, unless they are ABSENT. */
typedef struct TimeLayout {
    size_t count;
    size_t transfer[DIRECTION_COUNT];
    size_t metadata;
    size_t slowest_rank;
} TimeLayout;

static const TimeLayout TIMES = {17, {8, 9}, 10, 14};
static const TimeLayout OLD_TIMES = {15, {6, 7}, 8, 12};
static const TimeLayout STDIO_TIMES = {15, {2, 1}, 0, 12};
static const TimeLayout DAOS_TIMES = {15, {8, 9}, 10, 14};
static const TimeLayout HDF5_FILE_TIMES = {5, {ABSENT, ABSENT}, 4, ABSENT};
static const TimeLayout PNETCDF_FILE_TIMES = {8, {ABSENT, ABSENT}, 6, ABSENT};
static const TimeLayout FOUR_STAMPS = {4, {ABSENT, ABSENT}, ABSENT, ABSENT};
static const TimeLayout TWO_STAMPS = {2, {ABSENT, ABSENT}, ABSENT, ABSENT};

#define POSIX_NEW_IN_4                                                  \
    (BIT(POSIX_FILENOS) | BIT(POSIX_DUPS) | BIT(POSIX_RENAME_SOURCES) | \
     BIT(POSIX_RENAME_TARGETS) | BIT(POSIX_RENAMED_FROM))

struct RecordLayout {
    const char *module;
    uint32_t version;
    LayerId layer;
    size_t integer_count; /* in the newest version of POSIX, MPI-IO and STDIO; else in this one */
    size_t bytes;         /* the first of the two counters of bytes. Counts of calls precede it */
    const TimeLayout *times;
    const Counters *counters; /* NULL for those three, which have functions of their own */
    uint64_t lacking;
    size_t stream_counters;
    size_t file_id_words; /* between the rank and the integers */
    size_t closing_words; /* after the doubles */
};

/* clang-format off */
static const RecordLayout LAYOUTS[] = {
    {"POSIX", 4, LAYER_POSIX, POSIX_INTEGERS, POSIX_BYTES_READ, .times = &TIMES},
    {"POSIX", 3, LAYER_POSIX, POSIX_INTEGERS, POSIX_BYTES_READ, &TIMES, .lacking = POSIX_NEW_IN_4},
    {"POSIX", 2, LAYER_POSIX, POSIX_INTEGERS, POSIX_BYTES_READ, &OLD_TIMES, .lacking = POSIX_NEW_IN_4},
    {"POSIX", 1, LAYER_POSIX, POSIX_INTEGERS, POSIX_BYTES_READ, &OLD_TIMES, .lacking = POSIX_NEW_IN_4,
     .stream_counters = POSIX_V1_STREAM_COUNTERS},
    {"MPI-IO", 3, LAYER_MPIIO, MPIIO_INTEGERS, MPIIO_BYTES_READ, .times = &TIMES},
    {"MPI-IO", 2, LAYER_MPIIO, MPIIO_INTEGERS, MPIIO_BYTES_READ, .times = &OLD_TIMES},
    {"MPI-IO", 1, LAYER_MPIIO, MPIIO_INTEGERS, MPIIO_BYTES_READ, .times = &OLD_TIMES},
    {"STDIO", 2, LAYER_STDIO, STDIO_INTEGERS, STDIO_BYTES_WRITTEN, .times = &STDIO_TIMES},
    {"STDIO", 1, LAYER_STDIO, STDIO_INTEGERS, STDIO_BYTES_WRITTEN, &STDIO_TIMES,
     .lacking = BIT(STDIO_FDOPENS)},
    {"DFS", 1, LAYER_DFS, 52, 14, &DAOS_TIMES, &DFS, .closing_words = 4},
    {"DAOS", 1, LAYER_DAOS, 64, 24, &DAOS_TIMES, &DAOS, .closing_words = 6},
    {"H5F", 3, LAYER_HDF5, 3, 0, &HDF5_FILE_TIMES, .counters = &HDF5_FILE},
    {"H5F", 2, LAYER_HDF5, 1, 0, &FOUR_STAMPS, .counters = &HDF5_FILE},
    {"H5F", 1, LAYER_HDF5, 1, 0, &TWO_STAMPS, .counters = &HDF5_FILE},
    {"H5D", 2, LAYER_HDF5, 94, 4, &TIMES, &HDF5_DATASET, .file_id_words = 1},
    {"H5D", 1, LAYER_HDF5, 94, 4, &TIMES, .counters = &HDF5_DATASET},
    {"PNETCDF_FILE", 3, LAYER_PNETCDF, 9, 6, &PNETCDF_FILE_TIMES, .counters = &PNETCDF_FILE},
    {"PNETCDF_FILE", 2, LAYER_PNETCDF, 2, 0, &FOUR_STAMPS, .counters = &PNETCDF_FILE},
    {"PNETCDF_FILE", 1, LAYER_PNETCDF, 2, 0, &TWO_STAMPS, .counters = &PNETCDF_FILE},
    {"PNETCDF_VAR", 1, LAYER_PNETCDF, MOST_INTEGERS, 7, &TIMES, &PNETCDF_VARIABLE, .file_id_words = 1},
};
/* clang-format on */

const RecordLayout *record_layout(const char *module, uint32_t version)
{
    for (size_t i = 0; i < PR_COUNT(LAYOUTS); i++) {
        if (strcmp(LAYOUTS[i].module, module) == 0 && LAYOUTS[i].version == version) {
            return &LAYOUTS[i];
        }
    }
    return NULL;
}

static size_t first_double(const RecordLayout *layout)
{
    return RECORD_HEAD_WORDS + layout->file_id_words + layout->integer_count +
           layout->stream_counters - (size_t)__builtin_popcountll(layout->lacking);
}

size_t record_size(const RecordLayout *layout)
{
    return (first_double(layout) + layout->times->count + layout->closing_words) * WORD_SIZE;
}

/* Fills `counters` as the newest version would. What was not measured is stored as -1, and is 0.
 * False if a count is lower still, as after an overflow. */
static bool unpack_integers(const RecordLayout *layout, const Log *log, const char *bytes,
                            double *counters)
{
    bool is_sound = true;
    size_t word = RECORD_HEAD_WORDS + layout->file_id_words;
    for (size_t i = 0; i < layout->integer_count; i++) {
        bool is_lacking = i <= POSIX_RENAMED_FROM && (layout->lacking & BIT(i)) != 0;
        int64_t value = is_lacking ? 0 : log_integer(log, bytes, word++);
        counters[i] = value > 0 ? (double)value : 0;
        bool is_id = layout->layer == LAYER_POSIX && i == POSIX_RENAMED_FROM;
        is_sound = is_sound && (value >= -1 || is_id || i > layout->bytes + 1);
        word += i == POSIX_MMAPS ? layout->stream_counters : 0;
    }
    return is_sound;
}

/* The bin that ends at 1 MiB includes it, so its requests are small only if their mean is. */
static void take_sizes(Layer *totals, Direction direction, const double *read_bins)
{
    Traffic *traffic = &totals->traffic[direction];
    totals->binning = BINS_DARSHAN;
    for (size_t bin = 0; bin < DARSHAN_SIZE_BINS; bin++) {
        traffic->sizes[bin] = read_bins[direction * DARSHAN_SIZE_BINS + bin];
        traffic->small += bin < SMALL_SIZE_BINS ? traffic->sizes[bin] : 0;
    }
    double largest = traffic->sizes[SMALL_SIZE_BINS - 1];
    if (traffic->small >= traffic->requests &&
        traffic->bytes >= largest * NEARLY * SMALL_REQUEST_SIZE) {
        traffic->small -= largest;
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
        bool is_small = traffic->bytes < traffic->requests * SMALL_REQUEST_SIZE;
        traffic->small = is_small ? traffic->requests : 0;
    }
    totals->opens = counters[STDIO_OPENS];
    totals->seeks = counters[STDIO_SEEKS];
    totals->metadata_calls = counters[STDIO_FLUSHES];
    record->read_extent = counters[STDIO_READS] > 0 ? counters[STDIO_MAX_BYTE_READ] + 1 : 0;
}

static double sum_of(const double *counters, uint64_t mask)
{
    double sum = 0;
    for (; mask != 0; mask &= mask - 1) {
        sum += counters[__builtin_ctzll(mask)];
    }
    return sum;
}

static void decode_by_masks(const RecordLayout *layout, const double *counters, Layer *totals)
{
    const Counters *masks = layout->counters;
    for (Direction direction = READ; masks->sizes > 0 && direction < DIRECTION_COUNT; direction++) {
        Traffic *traffic = &totals->traffic[direction];
        traffic->requests = sum_of(counters, masks->requests[direction]);
        traffic->collective = sum_of(counters, masks->collective[direction]);
        traffic->bytes = counters[layout->bytes + direction];
        take_sizes(totals, direction, &counters[masks->sizes]);
    }
    totals->opens = sum_of(counters, masks->opens);
    totals->stats = sum_of(counters, masks->stats);
    totals->metadata_calls = sum_of(counters, masks->other_metadata);
}

static double time_at(const Log *log, const char *times, size_t place)
{
    return place != ABSENT ? log_real(log, times, place) : 0;
}

static void take_times(const RecordLayout *layout, const Log *log, const char *bytes,
                       const double *counters, Record *record)
{
    Layer *totals = &record->totals;
    const char *times = bytes + first_double(layout) * WORD_SIZE;
    totals->traffic[READ].time = time_at(log, times, layout->times->transfer[READ]);
    totals->traffic[WRITE].time = time_at(log, times, layout->times->transfer[WRITE]);
    totals->metadata_time = time_at(log, times, layout->times->metadata);
    record->slowest_rank_time = NAN;
    if (layout->times == &PNETCDF_FILE_TIMES) {
        /* Non-blocking requests do their work in the file's waits. */
        const double *moved = &counters[layout->bytes];
        double wait = log_real(log, times, PNETCDF_WAIT_TIME);
        totals->traffic[READ].time = wait * moved[READ] / fmax(moved[READ] + moved[WRITE], 1);
        totals->traffic[WRITE].time = wait - totals->traffic[READ].time;
    } else if (layout->times->slowest_rank != ABSENT) {
        /* The integers end with the slowest rank and its bytes. */
        record->slowest_rank = log_integer(log, bytes, first_double(layout) - 2);
        record->slowest_rank_bytes = counters[layout->integer_count - 1];
        record->slowest_rank_time = log_real(log, times, layout->times->slowest_rank);
    }
}

static const char *file_id_of(const RecordLayout *layout, const Log *log, const char *bytes)
{
    if (layout->counters != &HDF5_DATASET && layout->counters != &PNETCDF_VARIABLE) {
        return bytes;
    }
    bool has_id = layout->file_id_words > 0 && log_integer(log, bytes, RECORD_HEAD_WORDS) != 0;
    return has_id ? bytes + (size_t)RECORD_HEAD_WORDS * WORD_SIZE : NULL;
}

Record record_decode(const RecordLayout *layout, const Log *log, const char *bytes)
{
    static void (*const DECODERS[])(const double *, Record *) = {
        [LAYER_POSIX] = decode_posix, [LAYER_MPIIO] = decode_mpiio, [LAYER_STDIO] = decode_stdio};
    double counters[MOST_INTEGERS] = {0};
    Record record = {.layer = layout->layer,
                     .totals = {.is_present = true, .records = 1},
                     .file_id = file_id_of(layout, log, bytes),
                     .has_overflowed = !unpack_integers(layout, log, bytes, counters)};
    Layer *totals = &record.totals;
    if (layout->counters != NULL) {
        decode_by_masks(layout, counters, totals);
    } else {
        DECODERS[layout->layer](counters, &record);
    }
    Traffic *reads = &totals->traffic[READ];
    if (reads->bytes == 0 && !record.has_overflowed) {
        reads->empty = reads->requests;
        reads->small = 0;
    }
    totals->metadata_calls += totals->opens + totals->seeks + totals->stats;
    take_times(layout, log, bytes, counters, &record);
    record.is_stream = layout->stream_counters > 0 &&
                       log_integer(log, bytes, RECORD_HEAD_WORDS + POSIX_V1_FOPENS) > 0;
    return record;
}
