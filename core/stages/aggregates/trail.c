/* A queue of two stacks. Each entry before `split` holds the state of the entries from itself up
 * to there; later ones hold their own row's. Nothing is ever subtracted, so a huge value leaves no
 * rounding error behind, and a row costs constant time on average. Percentiles use a tree. */
#include "stages/aggregates/trail.h"

#include "stats/stats.h"

typedef struct Entry {
    int64_t position;
    GSequenceIter *node; /* in the tree */
    PrValue state[];
} Entry;

static bool is_percentile(const Aggregate *aggregate)
{
    return aggregate->accumulator == &SAMPLE_ACCUMULATOR;
}

static size_t entry_size(const Aggregate *aggregate)
{
    return offsetof(Entry, state) + aggregate->accumulator->size;
}

static Entry *entry_at(const Trail *trail, const Aggregate *aggregate, size_t index)
{
    return (Entry *)(trail->entries + index * entry_size(aggregate));
}

bool trail_suits(const Aggregate *aggregate)
{
    return is_percentile(aggregate) ||
           (aggregate->accumulator->release == NULL && !aggregate_needs_times(aggregate->call));
}

/* The tree holds each number in the bits of a pointer. */
static double number_in(const void *item)
{
    return pr_text(item).real;
}

static int compare_items(const void *left, const void *right, void *context)
{
    (void)context;
    return (number_in(left) > number_in(right)) - (number_in(left) < number_in(right));
}

void trail_add(Trail *trail, Aggregate *aggregate, size_t row, int64_t position)
{
    const Accumulator *accumulator = aggregate->accumulator;
    if (trail->entries == NULL) {
        trail->newer = mem_allocate(1, accumulator->size);
        trail->ascending = is_percentile(aggregate) ? g_sequence_new(NULL) : NULL;
    }
    trail->entries =
        mem_reserve(trail->entries, &trail->capacity, trail->end + 1, entry_size(aggregate));
    Entry *entry = entry_at(trail, aggregate, trail->end++);
    memset(entry, 0, entry_size(aggregate));
    entry->position = position;
    if (trail->ascending != NULL) {
        void *item = (void *)aggregate->values[row].text;
        entry->node = g_sequence_insert_sorted(trail->ascending, item, compare_items, NULL);
    } else {
        accumulator->add(aggregate, entry->state, row);
        accumulator->add(aggregate, trail->newer, row);
    }
}

/* With no older entries left, makes the newer ones the older. */
static void turn_over(Trail *trail, Aggregate *aggregate)
{
    size_t count = trail->end - trail->head;
    memmove(trail->entries, entry_at(trail, aggregate, trail->head), count * entry_size(aggregate));
    trail->head = 0;
    trail->split = count;
    trail->end = count;
    memset(trail->newer, 0, aggregate->accumulator->size);
    for (size_t i = count - 1; trail->ascending == NULL && i > 0; i--) {
        aggregate->accumulator->merge(aggregate, entry_at(trail, aggregate, i - 1)->state,
                                      entry_at(trail, aggregate, i)->state);
    }
}

void trail_drop(Trail *trail, Aggregate *aggregate, int64_t position)
{
    while (trail->head < trail->end &&
           entry_at(trail, aggregate, trail->head)->position <= position) {
        if (trail->head == trail->split) {
            turn_over(trail, aggregate);
        }
        if (trail->ascending != NULL) {
            g_sequence_remove(entry_at(trail, aggregate, trail->head)->node);
        }
        trail->head++;
    }
}

static double percentile(const Trail *trail, double fraction)
{
    QuantileRank rank = stats_rank(trail->end - trail->head, fraction);
    GSequenceIter *low = g_sequence_get_iter_at_pos(trail->ascending, (int)rank.below);
    GSequenceIter *high = rank.weight > 0 ? g_sequence_iter_next(low) : low;
    return stats_interpolate(number_in(g_sequence_get(low)), number_in(g_sequence_get(high)),
                             rank.weight);
}

PrValue trail_result(const Trail *trail, Aggregate *aggregate, void *scratch)
{
    const Accumulator *accumulator = aggregate->accumulator;
    memset(scratch, 0, accumulator->size);
    if (trail->head == trail->end) {
        return aggregate->type->result(aggregate, scratch);
    }
    if (trail->ascending != NULL) {
        return pr_real(percentile(trail, aggregate->parameter));
    }
    if (trail->head < trail->split) {
        memcpy(scratch, entry_at(trail, aggregate, trail->head)->state, accumulator->size);
    }
    accumulator->merge(aggregate, scratch, trail->newer);
    return aggregate->type->result(aggregate, scratch);
}

void trail_release(Trail *trail)
{
    if (trail->ascending != NULL) {
        g_sequence_free(trail->ascending);
    }
    free(trail->entries);
    free(trail->newer);
}
