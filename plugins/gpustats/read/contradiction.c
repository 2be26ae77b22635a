/* Time is cut into slots as long as a step of the slower log. Where both logs have rows in a slot,
 * a rotated or copied log has the other's very rows, and another machine's log has not. */
#include "contradiction.h"

#include "survey.h"

/* One slot may differ by a cut last row, or where one logger takes over from the other. */
enum { MOST_SKIPPED_BYTES = 256 << 20, MOST_SLOTS = 128, MOST_ROWS = 1 << 16, FEWEST_SLOTS = 2 };

static const Field READINGS[] = {FIELD_UTILIZATION, FIELD_MEMORY_USED, FIELD_TEMPERATURE,
                                 FIELD_POWER};

/* Without padding, to be a dictionary's key. */
typedef struct Sample {
    PrTime time;
    const char *gpu;
    double readings[PR_COUNT(READINGS)];
} Sample;

/* Counts of rows. */
typedef struct Slot {
    size_t earlier;
    size_t later;
    size_t shared;
} Slot;

typedef struct Comparison {
    const Options *options;
    const Log *earlier;
    const Log *later;
    int64_t *bytes_skipped;
    PrTime slot_width;
    PrDict *samples; /* of the later log */
    bool has_given_up;
    Slot slots[MOST_SLOTS];
} Comparison;

static Sample sample_of(const Comparison *comparison, const Block *block, size_t row)
{
    int32_t identity = block->rows[row].identity;
    Sample sample = {block->columns[FIELD_TIME][row].integer,
                     .gpu = identity != ID_MISSING ? block->identities[identity].id.id : NULL};
    for (size_t i = 0; i < PR_COUNT(READINGS); i++) {
        Field field = READINGS[i];
        const PrValue *column = block->columns[field];
        if (comparison->earlier->fields.has[field] && comparison->later->fields.has[field] &&
            column != NULL && !isnan(column[row].real)) {
            sample.readings[i] = column[row].real;
        }
    }
    return sample;
}

/* False once no further row can count. */
static bool take_block(Comparison *comparison, const Block *block, size_t size, bool is_later)
{
    PrTime start = comparison->later->surveyed.first;
    bool has_reached_start = false;
    for (size_t row = 0; row < block->row_count; row++) {
        PrTime time = block->columns[FIELD_TIME][row].integer;
        PrTime number = time_between(start, time) / comparison->slot_width;
        if (number >= MOST_SLOTS && block->log->order == OLDEST_FIRST) {
            return false;
        }
        if (time < start || number >= MOST_SLOTS) {
            continue;
        }
        has_reached_start = true;
        Slot *slot = &comparison->slots[number];
        Sample sample = sample_of(comparison, block, row);
        PrText key = {(const char *)&sample, sizeof sample};
        if (!is_later) {
            slot->earlier++;
            slot->shared += pr_dict_find(comparison->samples, key) != PR_NOT_FOUND;
        } else if (pr_dict_add(comparison->samples, key) < MOST_ROWS) {
            slot->later++;
        } else {
            return false;
        }
    }
    if (!has_reached_start) {
        *comparison->bytes_skipped += (int64_t)size;
        comparison->has_given_up |= *comparison->bytes_skipped > MOST_SKIPPED_BYTES;
    }
    return !comparison->has_given_up;
}

static void take_log(Comparison *comparison, const Log *given)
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
    for (PrChunk chunk; goes_on && stream != NULL && pr_stream_next_chunk(stream, &chunk);) {
        block_parse(&block, &log, &layout, chunk.text);
        layout = block.sorter.layout;
        goes_on = take_block(comparison, &block, chunk.text.size, given == comparison->later);
    }
    pr_stream_close(stream, NULL);
    block_release(&block);
    surveyor_release(&surveyor);
    pr_arena_release(&arena);
}

bool logs_contradict(const Options *options, const Log *earlier, const Log *later,
                     int64_t *bytes_skipped)
{
    PrTime width = earlier->interval > later->interval ? earlier->interval : later->interval;
    Comparison comparison = {options,
                             earlier,
                             later,
                             bytes_skipped,
                             width > 0 ? width : PR_SECOND,
                             .samples = pr_dict_create()};
    take_log(&comparison, later);
    take_log(&comparison, earlier);
    pr_dict_destroy(comparison.samples);
    size_t differing = 0;
    for (size_t i = 0; i < MOST_SLOTS; i++) {
        const Slot *slot = &comparison.slots[i];
        differing += slot->shared < slot->earlier && slot->shared < slot->later;
    }
    return differing >= FEWEST_SLOTS || comparison.has_given_up;
}
