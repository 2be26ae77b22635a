/* Starts from longest-first greedy. Then it repacks all the shards together, which settles small
 * suites exactly, and failing that a few shards at a time. */
#include "ghbalance/analyse/partition.h"

#include <stdlib.h>

enum {
    /* Only the heaviest items of a group are searched; the rest fill the gaps. */
    SEARCHED_ITEMS = 256,
    LARGEST_GROUP = 6,
    STEPS_FOR_ALL = 100000,
    STEPS_FOR_GROUP = 2000,
    STEPS_IN_TOTAL = 3000000,
    /* One part in this many above the lower bound is close enough. */
    TOLERANCE = 5000
};

#define UNPLACED SIZE_MAX

/* Items in descending order of weight, and a way to split them. */
typedef struct Split {
    const int64_t *weights;
    size_t count;
    size_t shard_count;
    size_t *shards;
    int64_t *loads; /* by shard */
} Split;

/* A search for a split in which no shard exceeds `capacity`. */
typedef struct Packing {
    Split split;
    int64_t capacity;
    int64_t steps_left;
} Packing;

static bool is_lighter(const int64_t *loads, size_t a, size_t b)
{
    return loads[a] < loads[b] || (loads[a] == loads[b] && a < b);
}

static void sift_down(size_t *heap, size_t size, size_t at, const int64_t *loads)
{
    for (size_t child = 2 * at + 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && is_lighter(loads, heap[child + 1], heap[child]);
        if (!is_lighter(loads, heap[child], heap[at])) {
            return;
        }
        size_t parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

static size_t heaviest_shard(const Split *split)
{
    size_t heaviest = 0;
    for (size_t i = 1; i < split->shard_count; i++) {
        heaviest = split->loads[i] > split->loads[heaviest] ? i : heaviest;
    }
    return heaviest;
}

static int64_t heaviest_load(const Split *split)
{
    return split->loads[heaviest_shard(split)];
}

/* Keeps the first `placed` items where they are, and gives each other to the lightest shard. */
static void finish_greedily(Split *split, size_t placed)
{
    size_t *heap = pr_allocate(split->shard_count, sizeof *heap);
    memset(split->loads, 0, split->shard_count * sizeof *split->loads);
    for (size_t i = 0; i < placed; i++) {
        split->loads[split->shards[i]] += split->weights[i];
    }
    for (size_t i = split->shard_count; i-- > 0;) {
        heap[i] = i;
        sift_down(heap, split->shard_count, i, split->loads);
    }
    for (size_t i = placed; i < split->count; i++) {
        split->shards[i] = heap[0];
        split->loads[heap[0]] += split->weights[i];
        sift_down(heap, split->shard_count, 0, split->loads);
    }
    free(heap);
}

static int64_t sum(const int64_t *weights, size_t count)
{
    int64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += weights[i];
    }
    return total;
}

/* Every load is a multiple of this. */
static int64_t common_divisor(const Split *split)
{
    int64_t divisor = 0;
    for (size_t i = 0; i < split->count; i++) {
        for (int64_t other = split->weights[i]; other != 0;) {
            int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    return divisor > 0 ? divisor : 1;
}

/* No split is lighter than the mean, the heaviest item, or two that must share a shard. */
static int64_t lower_bound(const Split *split, int64_t unit)
{
    int64_t shards = (int64_t)split->shard_count;
    int64_t bound = (sum(split->weights, split->count) / unit + shards - 1) / shards * unit;
    int64_t forced = split->count > 0 ? split->weights[0] : 0;
    if (split->count > split->shard_count) {
        int64_t pair = split->weights[shards - 1] + split->weights[shards];
        forced = pair > forced ? pair : forced;
    }
    return forced > bound ? forced : bound;
}

static bool open_shard(Packing *packing, size_t shard, int64_t unplaced);

/* Adds items from `first` on to a shard, then goes on to the next. `within_reach` is the weight
 * of the unplaced items from `first` on, and `unplaced` that of all. */
static bool fill_shard(Packing *packing, size_t shard, size_t first, int64_t room,
                       int64_t within_reach, int64_t unplaced)
{
    Split *split = &packing->split;
    int64_t needed = unplaced - (int64_t)(split->shard_count - shard - 1) * packing->capacity;
    int64_t tried = -1;
    for (size_t i = first; i < split->count && within_reach >= needed; i++) {
        int64_t weight = split->weights[i];
        if (split->shards[i] != UNPLACED) {
            continue;
        }
        if (--packing->steps_left < 0) {
            return false;
        }
        within_reach -= weight;
        if (weight <= room && weight != tried) {
            tried = weight;
            split->shards[i] = shard;
            if (fill_shard(packing, shard, i + 1, room - weight, within_reach, unplaced - weight)) {
                return true;
            }
            split->shards[i] = UNPLACED;
        }
    }
    /* If another item fitted, stopping here can only leave more for the others. */
    return tried < 0 && needed <= 0 && open_shard(packing, shard + 1, unplaced);
}

/* Shards are alike, so the heaviest item left may as well go into this one. */
static bool open_shard(Packing *packing, size_t shard, int64_t unplaced)
{
    Split *split = &packing->split;
    size_t first = 0;
    while (first < split->count && split->shards[first] != UNPLACED) {
        first++;
    }
    if (first == split->count || shard == split->shard_count) {
        return first == split->count;
    }
    int64_t weight = split->weights[first];
    split->shards[first] = shard;
    if (fill_shard(packing, shard, first + 1, packing->capacity - weight, unplaced - weight,
                   unplaced - weight)) {
        return true;
    }
    split->shards[first] = UNPLACED;
    return false;
}

static bool pack(Packing *packing)
{
    Split *split = &packing->split;
    for (size_t i = 0; i < split->count; i++) {
        split->shards[i] = UNPLACED;
    }
    return open_shard(packing, 0, sum(split->weights, split->count));
}

/* Bisects on the capacity, with up to `steps` for each try, and takes them from *budget. Returns
 * whether the result is known to be close enough to the best. */
static bool repack(Split *split, int64_t steps, int64_t *budget)
{
    int64_t unit = common_divisor(split);
    int64_t low = lower_bound(split, unit);
    int64_t high = heaviest_load(split);
    size_t searched = split->count < SEARCHED_ITEMS ? split->count : SEARCHED_ITEMS;
    Split trial = *split;
    trial.shards = pr_allocate(split->count + 1, sizeof *trial.shards);
    trial.loads = pr_allocate(split->shard_count, sizeof *trial.loads);
    bool is_proven = true;
    while (high - low > low / TOLERANCE) {
        Packing packing = {trial, low + (high - low) / unit / 2 * unit, steps};
        packing.split.count = searched;
        bool fits = pack(&packing);
        if (fits) {
            finish_greedily(&trial, searched);
        }
        if (fits && heaviest_load(&trial) <= packing.capacity) {
            high = heaviest_load(&trial);
            memcpy(split->shards, trial.shards, split->count * sizeof *trial.shards);
            memcpy(split->loads, trial.loads, split->shard_count * sizeof *trial.loads);
        } else {
            low = packing.capacity + unit;
            is_proven = is_proven && !fits && packing.steps_left >= 0;
        }
        *budget -= steps - packing.steps_left + (int64_t)split->count;
    }
    free(trial.shards);
    free(trial.loads);
    return is_proven;
}

static size_t place_in(const size_t *list, size_t count, size_t wanted)
{
    size_t place = 0;
    while (place < count && list[place] != wanted) {
        place++;
    }
    return place;
}

static void repack_group(Split *split, const size_t *members, size_t size, int64_t *budget)
{
    int64_t *weights = pr_allocate(split->count, sizeof *weights);
    size_t *items = pr_allocate(split->count, sizeof *items);
    int64_t loads[LARGEST_GROUP] = {0};
    Split group = {weights, 0, size, pr_allocate(split->count, sizeof(size_t)), loads};
    for (size_t i = 0; i < split->count; i++) {
        size_t place = place_in(members, size, split->shards[i]);
        if (place < size) {
            loads[place] += split->weights[i];
            weights[group.count] = split->weights[i];
            group.shards[group.count] = place;
            items[group.count++] = i;
        }
    }
    repack(&group, STEPS_FOR_GROUP, budget);
    for (size_t i = 0; i < group.count; i++) {
        split->shards[items[i]] = members[group.shards[i]];
    }
    for (size_t i = 0; i < size; i++) {
        split->loads[members[i]] = loads[i];
    }
    *budget -= (int64_t)split->count;
    free(weights);
    free(items);
    free(group.shards);
}

/* Knuth's linear congruential generator. */
static size_t random_shard(uint64_t *state, size_t shard_count)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(*state >> 33) % shard_count;
}

/* Every other group holds the heaviest shard. The rest stir things up for it. */
static void repack_groups(Split *split, int64_t budget)
{
    int64_t bound = lower_bound(split, common_divisor(split));
    uint64_t state = 0;
    for (size_t turn = 0; budget > 0 && heaviest_load(split) - bound > bound / TOLERANCE; turn++) {
        size_t members[LARGEST_GROUP] = {heaviest_shard(split)};
        size_t size = turn % 2 == 0;
        size_t wanted = 2 + turn / 2 % (LARGEST_GROUP - 1);
        while (size < wanted && size < split->shard_count) {
            members[size] = random_shard(&state, split->shard_count);
            size += place_in(members, size, members[size]) == size;
        }
        repack_group(split, members, size, &budget);
    }
}

int64_t partition(const int64_t *weights, size_t count, size_t shard_count, size_t *shards)
{
    Split split = {weights, count, shard_count, shards, pr_allocate(shard_count, sizeof(int64_t))};
    int64_t budget = STEPS_IN_TOTAL;
    finish_greedily(&split, 0);
    if (!repack(&split, STEPS_FOR_ALL, &budget)) {
        repack_groups(&split, budget);
    }
    int64_t heaviest = heaviest_load(&split);
    free(split.loads);
    return heaviest;
}
