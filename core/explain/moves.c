#include "explain/moves.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "table/unit.h"
#include "text/text.h"

enum { MOST_NAMED = 3 };

static const double LEAST_MOVE = 0.03;
static const double LEAST_POINTS = 1;
/* Of all the movement, in either direction: what the named must have, together and each. */
static const double LEAST_TOGETHER = 0.4;
static const double LEAST_EACH = 0.1;
/* How much more of the movement than of the heads they must have, or all just moved alike. */
static const double LEAST_LEAD = 0.05;
/* Someone can talk to a user, so users win a near tie. */
static const double USERS_BONUS = 0.1;

static bool is_share(const Tile *tile)
{
    return unit_meaning(tile->unit).family == UNIT_SHARE;
}

static double points_in_one(const Tile *tile)
{
    return unit_meaning(tile->unit).in_base * 100;
}

bool tile_has_moved(const Tile *tile)
{
    double size = fabs(tile->value - tile->previous);
    if (!isfinite(size) || size == 0) {
        return false;
    }
    return is_share(tile) ? size * points_in_one(tile) >= LEAST_POINTS
                          : size >= LEAST_MOVE * fabs(tile->previous);
}

/* If nothing changed, the counted rows fall into the two periods as all rows do, or evenly. A move
 * is within chance unless it is two standard deviations from that, less half a row. */
bool tile_may_have_moved_by_chance(const Tile *tile)
{
    RowCounts now = tile->rows;
    RowCounts before = tile->previous_rows;
    /* A figure from the history has no rows, and is taken to stand for as many. */
    if (before.counted + before.among == 0 && now.counted > 0) {
        before = (RowCounts){now.counted * tile->previous / tile->value, now.among};
    }
    double counted = now.counted + before.counted;
    double among = now.among + before.among;
    double share_now = among > 0 ? now.among / among : 0.5;
    double variance = counted * share_now * (1 - share_now) * (among > 0 ? 1 - counted / among : 1);
    return tile_has_moved(tile) && variance > 0 &&
           fabs(now.counted - counted * share_now) - 0.5 < 2 * sqrt(variance);
}

/* Amounts are printed as whole numbers of one grain, so that the printed ones add up too. */
typedef struct Ruler {
    const char *unit; /* as printed; NULL for points or none */
    double size;      /* of that, in the tile's unit */
    int decimals;
} Ruler;

static Ruler ruler_for(const Tile *tile)
{
    double move = fabs(tile->value - tile->previous);
    UnitScale scale = unit_scale(move, tile->unit);
    Ruler ruler = {scale.name, scale.size, 0};
    if (is_share(tile)) {
        ruler = (Ruler){NULL, 1 / points_in_one(tile), 0};
    }
    ruler.decimals = (int)fmin(fmax(1 - floor(log10(move / ruler.size * 1.005)), 0), 9);
    return ruler;
}

static double in_grains(const Ruler *ruler, double amount)
{
    return round(amount / ruler->size * pow(10, ruler->decimals));
}

static const char *grains_text(const Ruler *ruler, double grains)
{
    PrBuffer text = {0};
    int decimals =
        ruler->decimals > 0 && fmod(grains, pow(10, ruler->decimals)) == 0 ? 0 : ruler->decimals;
    unit_append_number(&text, fabs(grains) / pow(10, ruler->decimals), decimals);
    unit_append_name(&text, ruler->unit);
    return buffer_intern(&text);
}

/* "GPU utilization fell 10 points". */
static const char *move_text(const Tile *tile)
{
    Ruler ruler = ruler_for(tile);
    const char *size = grains_text(&ruler, in_grains(&ruler, tile->value - tile->previous));
    const char *verb = tile->value > tile->previous ? "rose" : "fell";
    if (is_share(tile)) {
        return intern_format("%s %s %s point%s", tile->label, verb, size,
                             text_equal(size, "1") ? "" : "s");
    }
    return intern_format("%s %s by %s", tile->label, verb, size);
}

typedef struct Candidate {
    const Partition *partition;
    Contribution named[MOST_NAMED]; /* their amounts are shares of the whole move */
    size_t count;
    double merit;
} Candidate;

/* An entity moves a mean by lying above or below the old mean, and by weighing more or less. So one
 * that only grows, at the mean, moves nothing; and the parts add up to the change exactly. */
static double *contributions(const Partition *partition, bool is_mean)
{
    double total_before = 0;
    double weights[PERIOD_COUNT] = {0};
    for (size_t i = 0; i < partition->count; i++) {
        total_before += partition->portions[i].total[BEFORE];
        weights[BEFORE] += partition->portions[i].weight[BEFORE];
        weights[NOW] += partition->portions[i].weight[NOW];
    }
    double old_mean = total_before / weights[BEFORE];
    double *amounts = mem_allocate(partition->count, sizeof *amounts);
    for (size_t i = 0; i < partition->count; i++) {
        const Portion *own = &partition->portions[i];
        amounts[i] =
            !is_mean ? own->total[NOW] - own->total[BEFORE]
                     : (own->total[NOW] - own->weight[NOW] * old_mean) / weights[NOW] -
                           (own->total[BEFORE] - own->weight[BEFORE] * old_mean) / weights[BEFORE];
    }
    return amounts;
}

/* The largest that has a name and is not yet taken, or PR_NOT_FOUND. */
static size_t find_largest(const Partition *partition, const double *amounts)
{
    size_t best = PR_NOT_FOUND;
    for (size_t i = 0; i < partition->count; i++) {
        if (partition->portions[i].name != NULL && amounts[i] != 0 &&
            (best == PR_NOT_FOUND || fabs(amounts[i]) > fabs(amounts[best]))) {
            best = i;
        }
    }
    return best;
}

static Candidate consider(const Partition *partition, bool is_mean)
{
    double *amounts = contributions(partition, is_mean);
    double net = 0;
    double gross = 0;
    for (size_t i = 0; i < partition->count; i++) {
        net += amounts[i];
        gross += fabs(amounts[i]);
    }
    Candidate candidate = {.partition = partition};
    double covered = 0;
    bool goes_along = false;
    for (size_t next = find_largest(partition, amounts);
         candidate.count < MOST_NAMED && next != PR_NOT_FOUND &&
         fabs(amounts[next]) >= LEAST_EACH * gross;
         next = find_largest(partition, amounts)) {
        candidate.named[candidate.count++] =
            (Contribution){partition->portions[next].name, amounts[next] / net, NULL};
        covered += fabs(amounts[next]) / gross;
        goes_along |= amounts[next] / net > 0;
        amounts[next] = 0;
        /* The merit is that of the best prefix, so that naming a small third costs nothing. */
        candidate.merit =
            fmax(candidate.merit, covered - (double)candidate.count / (double)partition->count);
    }
    free(amounts);
    bool explains = goes_along && isfinite(1 / net) && covered >= LEAST_TOGETHER &&
                    candidate.merit >= LEAST_LEAD;
    candidate.merit =
        explains ? candidate.merit + USERS_BONUS * text_equal(partition->kind, "user") : 0;
    return candidate;
}

static int compare_shares(const void *a, const void *b)
{
    double first = ((const Contribution *)a)->amount;
    double second = ((const Contribution *)b)->amount;
    return (first < second) - (first > second);
}

static const char *name_part(const Partition *partition, const char *name, bool is_first)
{
    if (name == NULL) {
        return "the rest";
    }
    name = entities_name(&(PrEntity){partition->kind, name}, 1);
    bool owns_jobs = partition->is_of_jobs && text_equal(partition->kind, "user");
    return owns_jobs ? intern_format("%s's%s", name, is_first ? " jobs" : "") : name;
}

/* "6 from u10 and 5 from u03, offset by 1 from the rest". `grains` are signed as the parts are. */
static const char *word_parts(const Breakdown *split, const Partition *partition,
                              const Ruler *ruler, const double *grains, double direction)
{
    const char *phrases[2][MOST_NAMED + 1];
    size_t counts[2] = {0};
    for (size_t i = 0; i < split->part_count; i++) {
        bool is_against = grains[i] * direction < 0;
        if (grains[i] != 0) {
            phrases[is_against][counts[is_against]++] =
                intern_format("%s from %s", grains_text(ruler, grains[i]),
                              name_part(partition, split->parts[i].name, i == 0));
        }
    }
    if (counts[0] == 1 && counts[1] == 0) {
        return intern_format(", all of it from %s",
                             name_part(partition, split->parts[0].name, true));
    }
    return intern_format(": %s%s%s", pr_listed(phrases[0], counts[0], counts[0]),
                         counts[1] > 0 ? ", offset by " : "",
                         counts[1] > 0 ? pr_listed(phrases[1], counts[1], counts[1]) : "");
}

static void fill_split(Tile *tile, Candidate *best, PrArena *arena)
{
    double move = tile->value - tile->previous;
    Ruler ruler = ruler_for(tile);
    Breakdown *split = &tile->split;
    *split = (Breakdown){best->partition->kind,
                         arena_allocate(arena, best->count + 1, sizeof(Contribution)),
                         .part_count = best->count + 1};
    qsort(best->named, best->count, sizeof(Contribution), compare_shares);
    double grains[MOST_NAMED + 1] = {0};
    Contribution *rest = &split->parts[best->count];
    rest->amount = move;
    grains[best->count] = in_grains(&ruler, move);
    for (size_t i = 0; i < best->count; i++) {
        split->parts[i] = (Contribution){best->named[i].name, best->named[i].amount * move, NULL};
        grains[i] = in_grains(&ruler, split->parts[i].amount);
        rest->amount -= split->parts[i].amount;
        grains[best->count] -= grains[i];
    }
    /* Where there is no rest, the largest part takes what rounding leaves over. */
    if (fabs(rest->amount) < 1e-9 * fabs(move)) {
        grains[0] += grains[--split->part_count];
    } else if (grains[best->count] == 0) {
        split->remainder = split->parts[--split->part_count].amount;
    }
    for (size_t i = 0; i < split->part_count; i++) {
        const char *sign = grains[i] == 0 ? "" : (grains[i] > 0 ? "+" : "−");
        const char *size = grains_text(&ruler, grains[i]);
        const char *points = text_equal(size, "1") ? " pt" : " pts";
        split->parts[i].text = intern_format("%s%s%s", sign, size, is_share(tile) ? points : "");
    }
    split->sentence = intern_format("%s%s.", move_text(tile),
                                    word_parts(split, best->partition, &ruler, grains, move));
}

void tile_split_move(Tile *tile, const Partition *partitions, size_t count, bool is_mean,
                     PrArena *arena)
{
    Candidate best = {0};
    for (size_t i = 0; tile_has_moved(tile) && i < count; i++) {
        Candidate candidate = consider(&partitions[i], is_mean);
        best = candidate.merit > best.merit ? candidate : best;
    }
    if (best.partition != NULL) {
        fill_split(tile, &best, arena);
    }
}
