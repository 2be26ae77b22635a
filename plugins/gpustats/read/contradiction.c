/* Time is cut into slots that hold a sample of each log. The differences within slots then get a
 * paired t-test, since two loggers catch a busy GPU at different moments. */
#include "contradiction.h"

#include "survey.h"

enum { MOST_BYTES = 256 << 20, MOST_SLOTS = 128, FEWEST_PAIRS = 10, STANDARD_ERRORS = 5 };

/* Two tools may differ by this much in what they make of one GPU. */
static const struct {
    Field field;
    double margin;
} READINGS[] = {
    {FIELD_UTILIZATION, 10}, {FIELD_MEMORY_USED, 2048}, {FIELD_TEMPERATURE, 3}, {FIELD_POWER, 50}};

/* Of one reading of one GPU. */
typedef struct Pairs {
    double waiting[MOST_SLOTS]; /* the later log's value; NaN without one, or once it is paired */
    double count;
    double sum; /* of differences */
    double squares;
} Pairs;

typedef struct GpuPairs {
    Pairs readings[PR_COUNT(READINGS)];
} GpuPairs;

typedef struct Comparison {
    const Options *options;
    int64_t *bytes_read;
    PrTime start;
    PrTime slot_width;
    PrDict *ids; /* numbers `gpus` */
    GpuPairs *gpus;
    size_t gpu_count;
} Comparison;

/* NULL for a row that does not say which of several GPUs it is. */
static GpuPairs *gpu_of(Comparison *comparison, const Block *block, size_t row)
{
    int32_t identity = block->rows[row].identity;
    const GpuId *id = identity != ID_MISSING ? &block->identities[identity].id : NULL;
    if (id == NULL || (id->field == NO_FIELD && block->log->sweeps.size > 1)) {
        return NULL;
    }
    const char *key[] = {id->node, id->id};
    size_t known = comparison->gpu_count;
    PrText text = {(const char *)key, sizeof key};
    size_t number = known < LARGEST_SWEEP ? pr_dict_add(comparison->ids, text)
                                          : pr_dict_find(comparison->ids, text);
    if (number == known) {
        comparison->gpus =
            pr_array_append(comparison->gpus, comparison->gpu_count++, sizeof(GpuPairs));
        for (size_t i = 0; i < PR_COUNT(READINGS); i++) {
            Pairs *pairs = &comparison->gpus[number].readings[i];
            *pairs = (Pairs){0};
            for (size_t slot = 0; slot < MOST_SLOTS; slot++) {
                pairs->waiting[slot] = NAN;
            }
        }
    }
    return number != PR_NOT_FOUND ? &comparison->gpus[number] : NULL;
}

typedef void (*Take)(Pairs *pairs, size_t slot, double value);

static void offer(Pairs *pairs, size_t slot, double value)
{
    pairs->waiting[slot] = isnan(pairs->waiting[slot]) ? value : pairs->waiting[slot];
}

static void pair(Pairs *pairs, size_t slot, double value)
{
    double difference = value - pairs->waiting[slot];
    if (!isnan(difference)) {
        pairs->waiting[slot] = NAN;
        pairs->count++;
        pairs->sum += difference;
        pairs->squares += difference * difference;
    }
}

/* False once a row lies past the last slot. */
static bool take_block(Comparison *comparison, const Block *block, Take take)
{
    for (size_t row = 0; row < block->row_count; row++) {
        PrTime time = block->columns[FIELD_TIME][row].integer;
        if (time < comparison->start) {
            continue;
        }
        PrTime slot = time_between(comparison->start, time) / comparison->slot_width;
        if (slot >= MOST_SLOTS) {
            return false;
        }
        GpuPairs *gpu = gpu_of(comparison, block, row);
        for (size_t i = 0; gpu != NULL && i < PR_COUNT(READINGS); i++) {
            const PrValue *column = block->columns[READINGS[i].field];
            take(&gpu->readings[i], (size_t)slot, column != NULL ? column[row].real : NAN);
        }
    }
    return true;
}

static void take_log(Comparison *comparison, const Log *given, Take take)
{
    /* The cache does not say how a file is written. */
    PrArena arena = {0};
    Surveyor surveyor = {comparison->options, .arena = &arena};
    Log log = *given;
    bool goes_on =
        !log.is_passed_over || survey_file(&surveyor, &log, 0).verdict == VERDICT_READABLE;
    Block block = {0};
    block_prepare(&block, comparison->options, &(FieldSet){.has = {[FIELD_TIME] = true}}, true);
    PrError unused;
    PrStream *stream = pr_stream_open(log.file.path, PR_READ_TEXT, &unused);
    Layout layout = *log.opening;
    for (PrChunk chunk; goes_on && stream != NULL && *comparison->bytes_read < MOST_BYTES &&
                        pr_stream_next_chunk(stream, &chunk);) {
        *comparison->bytes_read += (int64_t)chunk.text.size;
        block_parse(&block, &log, &layout, chunk.text);
        layout = block.sorter.layout;
        goes_on = take_block(comparison, &block, take);
    }
    pr_stream_close(stream, NULL);
    block_release(&block);
    surveyor_release(&surveyor);
    pr_arena_release(&arena);
}

static bool differ(const Pairs *pairs, double margin)
{
    if (pairs->count < FEWEST_PAIRS) {
        return false;
    }
    double mean = pairs->sum / pairs->count;
    double variance = fmax(0, pairs->squares - pairs->sum * mean) / (pairs->count - 1);
    return fabs(mean) > margin + STANDARD_ERRORS * sqrt(variance / pairs->count);
}

bool logs_contradict(const Options *options, const Log *earlier, const Log *later,
                     int64_t *bytes_read)
{
    PrTime width = earlier->interval > later->interval ? earlier->interval : later->interval;
    PrTime start = later->surveyed.first;
    if (width == 0 || time_between(start, earlier->span.last) / width < FEWEST_PAIRS - 1 ||
        *bytes_read >= MOST_BYTES) {
        return false;
    }
    Comparison comparison = {options, bytes_read, start, width, .ids = pr_dict_create()};
    take_log(&comparison, later, offer);
    take_log(&comparison, earlier, pair);
    bool contradict = false;
    for (size_t gpu = 0; gpu < comparison.gpu_count; gpu++) {
        for (size_t i = 0; i < PR_COUNT(READINGS); i++) {
            contradict |= differ(&comparison.gpus[gpu].readings[i], READINGS[i].margin);
        }
    }
    pr_dict_destroy(comparison.ids);
    free(comparison.gpus);
    return contradict;
}
