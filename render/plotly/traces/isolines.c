#include "render/plotly/traces/isolines.h"

/* Nodes count from -1: a ring of them, lower than any level, lies on the border and closes every
 * outline. */
typedef struct Node {
    long x;
    long y;
} Node;

/* The place where an outline passes between two neighbours. */
typedef struct Crossing {
    Node above;
    Node below;
} Crossing;

typedef struct March {
    const Field *field;
    double level;
    double smoothing;
    bool *seen; /* by node: the crossing between it and its left neighbour, which is below */
    Spots spots;
    bool *on_border;
} March;

static bool is_real(const Field *field, Node node)
{
    return node.x >= 0 && node.y >= 0 && (size_t)node.x < field->counts[0] &&
           (size_t)node.y < field->counts[1];
}

static size_t index_of(const Field *field, Node node)
{
    return (size_t)node.y * field->counts[0] + (size_t)node.x;
}

static bool is_above(const March *march, Node node)
{
    return is_real(march->field, node) &&
           march->field->z[index_of(march->field, node)] > march->level;
}

static void add_crossing(March *march, Crossing crossing)
{
    const Field *field = march->field;
    Spot spot = {field->places[0][crossing.above.x], field->places[1][crossing.above.y]};
    bool on_border = !is_real(field, crossing.below);
    if (!on_border) {
        double high = field->z[index_of(field, crossing.above)];
        double share =
            clamp((high - march->level) / (high - field->z[index_of(field, crossing.below)]), 0, 1);
        spot.x += share * (field->places[0][crossing.below.x] - spot.x);
        spot.y += share * (field->places[1][crossing.below.y] - spot.y);
    }
    Spot *last = march->spots.count > 0 ? &march->spots.items[march->spots.count - 1] : NULL;
    if (last == NULL || on_border || march->on_border[march->spots.count - 1] ||
        hypot(last->x - spot.x, last->y - spot.y) > 0.5) {
        march->on_border = mem_append(march->on_border, march->spots.count, sizeof(bool));
        march->on_border[march->spots.count] = on_border;
        spots_add(&march->spots, spot);
    }
}

/* At a saddle, the mean of the four corners says whether the two high ones are joined. */
static bool joins_across(const March *march, const Node corners[4])
{
    double sum = 0;
    for (size_t i = 0; i < 4; i++) {
        sum += is_real(march->field, corners[i])
                   ? march->field->z[index_of(march->field, corners[i])]
                   : -INFINITY;
    }
    return sum / 4 > march->level;
}

static Crossing next_crossing(const March *march, Crossing from)
{
    Node ahead = {from.below.y - from.above.y, from.above.x - from.below.x};
    Node past_above = {from.above.x + ahead.x, from.above.y + ahead.y};
    Node past_below = {from.below.x + ahead.x, from.below.y + ahead.y};
    bool stays_high = is_above(march, past_above);
    if (is_above(march, past_below) &&
        (stays_high ||
         joins_across(march, (Node[]){from.above, from.below, past_above, past_below}))) {
        return (Crossing){past_below, from.below};
    }
    return stays_high ? (Crossing){past_above, past_below} : (Crossing){from.above, past_above};
}

static void trace_loop(const March *march, Isolines *found)
{
    size_t count = march->spots.count;
    size_t start = 0;
    while (start < count && !march->on_border[start]) {
        start++;
    }
    if (start == count) {
        path_through(&found->region, march->spots.items, count, march->smoothing, true);
        path_move(&found->lines, march->spots.items[0]);
        path_through(&found->lines, march->spots.items, count, march->smoothing, true);
        return;
    }
    Spots run = {0};
    for (size_t step = 0; step <= count; step++) {
        size_t i = (start + step) % count;
        if (!march->on_border[i]) {
            spots_add(&run, march->spots.items[i]);
            continue;
        }
        if (run.count > 0) {
            path_through(&found->region, run.items, run.count, march->smoothing, false);
            path_move(&found->lines, run.items[0]);
            path_through(&found->lines, run.items, run.count, march->smoothing, false);
            free(run.items);
            run = (Spots){0};
        }
        path_line(&found->region, march->spots.items[i]);
    }
    path_close(&found->region);
}

static void follow_loop(March *march, Node start, Isolines *found)
{
    Crossing crossing = {start, {start.x - 1, start.y}};
    for (;;) {
        if (crossing.below.x < crossing.above.x) {
            bool *seen = &march->seen[index_of(march->field, crossing.above)];
            if (*seen) {
                break;
            }
            *seen = true;
        }
        add_crossing(march, crossing);
        crossing = next_crossing(march, crossing);
    }
    trace_loop(march, found);
    free(march->spots.items);
    free(march->on_border);
    march->spots = (Spots){0};
    march->on_border = NULL;
}

Isolines find_isolines(const Field *field, double level, double smoothing)
{
    March march = {field, level, smoothing,
                   .seen = mem_allocate(field->counts[0] * field->counts[1], sizeof(bool))};
    Isolines found = {0};
    for (Node node = {0, 0}; (size_t)node.y < field->counts[1]; node.y++) {
        for (node.x = 0; (size_t)node.x < field->counts[0]; node.x++) {
            if (!march.seen[index_of(field, node)] && is_above(&march, node) &&
                !is_above(&march, (Node){node.x - 1, node.y})) {
                follow_loop(&march, node, &found);
            }
        }
    }
    free(march.seen);
    return found;
}
