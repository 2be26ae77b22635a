#include "reduce/rounds.h"

#include "base/processor.h"
#include "table/value.h"

enum { LONGEST_ROUND = 64 };

/* Neighbouring rows. Row `first + i` belongs to the entry `i % length`. */
typedef struct Rounds {
    size_t first;
    size_t end;
    size_t length;
    bool has_avx2;
    Tally *entries[LONGEST_ROUND];
} Rounds;

/* Whether the rows of a split differ in one key, and leave nothing behind but their tallies. */
static bool is_only_tallied(const Collection *collection, const Split *split)
{
    const ChartSpec *spec = collection->spec;
    bool has_remarks = spec->annotate != PR_NOT_FOUND || spec->unit_column != PR_NOT_FOUND;
    return collection->has_tallies && !collection->has_specks && collection->keys.count == 1 &&
           spec->hover.count == 0 && !has_remarks && split->x_column != PR_NOT_FOUND &&
           split->x_kind != AXIS_CATEGORY;
}

/* Goes as far as the rows are as expected, and records them. */
static void follow_rounds(Collection *collection, const Batch *batch, Rounds *rounds)
{
    Track *const start = collection->latest;
    Track *track = start;
    const Split *split = track->split;
    const PrValue *keys = batch->columns[collection->keys.items[0]];
    const PrValue *xs = batch->columns[split->x_column];
    PrType x_type = collection->spec->schema.columns[split->x_column].type;
    bool is_first_round = true;
    size_t row = rounds->first;
    for (size_t end = batch->rows; row < end; row++) {
        Track *next = track->successor;
        double x = value_number(x_type, xs[row]);
        if (is_first_round && (next == NULL || next->split != split)) {
            break;
        }
        if (next->keys[0].integer != keys[row].integer || !reducer_is_at(&next->reducer, x)) {
            break;
        }
        track = next;
        if (track->recorder != NULL) {
            recorder_add(track->recorder, x, collection->numbers, row);
        }
        if (is_first_round) {
            rounds->entries[rounds->length++] = track->reducer.current;
            is_first_round = track != start;
            end = is_first_round && rounds->length == LONGEST_ROUND ? row + 1 : end;
        }
    }
    rounds->end = row;
    collection->latest = track;
}

#if defined(__x86_64__)
#include <immintrin.h>

enum { LANES = 4 };

/* Tallies LANES neighbours side by side, in each of `count` rounds. If any value is not finite it
 * adds nothing, and returns false. */
AVX2 static bool tally_lanes(Tally *const *entries, size_t input, const PrValue *values,
                             size_t stride, size_t count)
{
    Tally *of[] = {entries[0] + input, entries[1] + input, entries[2] + input, entries[3] + input};
    __m256d min = {of[0]->min, of[1]->min, of[2]->min, of[3]->min};
    __m256d max = {of[0]->max, of[1]->max, of[2]->max, of[3]->max};
    __m256d sum = {of[0]->sum, of[1]->sum, of[2]->sum, of[3]->sum};
    for (size_t round = 0; round < count; round++) {
        __m256d value = _mm256_loadu_pd(&values[round * stride].real);
        min = _mm256_min_pd(value, min);
        max = _mm256_max_pd(value, max);
        sum += value;
    }
    if (!isfinite(sum[0] + sum[1] + sum[2] + sum[3])) {
        return false;
    }
    for (int lane = 0; lane < LANES; lane++) {
        *of[lane] = (Tally){min[lane], max[lane], sum[lane], of[lane]->count + (double)count};
    }
    return true;
}
#endif

static void tally_input(const Rounds *rounds, size_t input, const PrValue *values)
{
    size_t length = rounds->length;
    size_t whole = (rounds->end - rounds->first) / length;
    size_t lanes_done = 0;
#if defined(__x86_64__)
    while (rounds->has_avx2 && whole > 1 && lanes_done + LANES <= length &&
           tally_lanes(rounds->entries + lanes_done, input, values + rounds->first + lanes_done,
                       length, whole)) {
        lanes_done += LANES;
    }
#endif
    for (size_t lane = 0; lane < length; lane++) {
        Tally tally = rounds->entries[lane][input];
        size_t row = rounds->first + lane + (lane < lanes_done ? whole * length : 0);
        for (; row < rounds->end; row += length) {
            tally_add(&tally, values[row].real);
        }
        rounds->entries[lane][input] = tally;
    }
}

size_t rounds_add(Collection *collection, const Batch *batch, size_t row)
{
    if (collection->latest == NULL || !is_only_tallied(collection, collection->latest->split)) {
        return row;
    }
    Rounds rounds;
    rounds.first = row;
    rounds.length = 0;
    rounds.has_avx2 = collection->has_avx2;
    follow_rounds(collection, batch, &rounds);
    for (size_t i = 0; rounds.length > 0 && i < collection->inputs.count; i++) {
        tally_input(&rounds, i, collection->numbers[i]);
    }
    return rounds.end;
}
