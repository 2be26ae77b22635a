#include "reduce/reducer.h"

#include "base/memory.h"
#include "stats/stats.h"

/* Bin numbers up to this are exact as doubles. */
static const double LARGEST_BIN = 0x1p52;

void tally_merge(Tally *tally, const Tally *other)
{
    tally->min = tally->min < other->min ? tally->min : other->min;
    tally->max = tally->max > other->max ? tally->max : other->max;
    tally->sum += other->sum;
    tally->count += other->count;
}

double tally_mean(const Tally *tally)
{
    if (tally->count == 0) {
        return (double)NAN;
    }
    /* Rounding, or a sum that overflowed, must not carry the mean outside the range. */
    return fmin(fmax(tally->sum / tally->count, tally->min), tally->max);
}

double usual_step(const double *xs, size_t count, double fraction)
{
    double *steps = mem_allocate(count, sizeof *steps);
    size_t step_count = 0;
    for (size_t i = 1; i < count; i++) {
        if (xs[i] > xs[i - 1]) {
            steps[step_count++] = xs[i] - xs[i - 1];
        }
    }
    double step = step_count > 0 ? stats_quantile_in_place(steps, step_count, fraction) : 0;
    free(steps);
    return step;
}

void reducer_release(Reducer *reducer)
{
    free(reducer->xs);
    free(reducer->notes);
    free(reducer->tallies);
}

static Reducer empty_like(const Reducer *reducer)
{
    return (Reducer){
        .grid = reducer->grid, .value_count = reducer->value_count, .merges = reducer->merges};
}

static void replace(Reducer *reducer, const Reducer *successor)
{
    reducer_release(reducer);
    memcpy(reducer, successor, sizeof *reducer); /* clang-tidy loses track of an assignment */
}

static Tally *entry_at(const Reducer *reducer, size_t index)
{
    return reducer->tallies + index * reducer->value_count;
}

static void clear_tallies(Tally *tallies, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tallies[i] = EMPTY_TALLY;
    }
}

static void merge_entry(const Reducer *reducer, Tally *entry, const Tally *other)
{
    for (size_t i = 0; i < reducer->value_count; i++) {
        tally_merge(&entry[i], &other[i]);
    }
}

static Tally *append_entry(Reducer *reducer, double x, size_t note)
{
    if (reducer->merges && reducer->count > 0 && reducer->xs[reducer->count - 1] == x) {
        return entry_at(reducer, reducer->count - 1);
    }
    if (reducer->count == reducer->allocated) {
        size_t room = reducer->allocated > 0 ? 2 * reducer->allocated : 4;
        reducer->xs = mem_resize(reducer->xs, room, sizeof(double));
        reducer->notes = mem_resize(reducer->notes, room, sizeof(size_t));
        reducer->tallies = mem_resize(reducer->tallies, room * reducer->value_count, sizeof(Tally));
        reducer->allocated = room;
    }
    reducer->xs[reducer->count] = x;
    reducer->notes[reducer->count] = note;
    Tally *entry = entry_at(reducer, reducer->count++);
    clear_tallies(entry, reducer->value_count);
    return entry;
}

Tally *reducer_slot(Reducer *reducer, size_t index, size_t note)
{
    while (reducer->count <= index) {
        append_entry(reducer, (double)reducer->count, PR_NOT_FOUND);
    }
    if (reducer->notes[index] == PR_NOT_FOUND) {
        reducer->notes[index] = note;
    }
    return entry_at(reducer, index);
}

/* By x, then by arrival. */
static int compare_places(const void *a, const void *b)
{
    const double *first = *(const double *const *)a;
    const double *second = *(const double *const *)b;
    if (*first != *second) {
        return *first < *second ? -1 : 1;
    }
    return (first > second) - (first < second);
}

static void sort_entries(Reducer *reducer)
{
    size_t ascending = 1;
    while (ascending < reducer->count && reducer->xs[ascending - 1] <= reducer->xs[ascending]) {
        ascending++;
    }
    if (ascending >= reducer->count) {
        return;
    }
    const double **order = mem_allocate(reducer->count, sizeof *order);
    for (size_t i = 0; i < reducer->count; i++) {
        order[i] = &reducer->xs[i];
    }
    qsort(order, reducer->count, sizeof *order, compare_places);
    Reducer sorted = empty_like(reducer);
    for (size_t i = 0; i < reducer->count; i++) {
        size_t from = (size_t)(order[i] - reducer->xs);
        merge_entry(reducer, append_entry(&sorted, *order[i], reducer->notes[from]),
                    entry_at(reducer, from));
    }
    free(order);
    replace(reducer, &sorted);
}

static double bin_number(const Grid *grid, double width, double x)
{
    return floor((x - grid->origin) / width);
}

static double bin_start(const Reducer *reducer, int64_t bin)
{
    return reducer->grid->origin + (double)bin * reducer->width;
}

static Tally *bin_at(const Reducer *reducer, int64_t bin)
{
    return entry_at(reducer, (size_t)bin & (reducer->allocated - 1));
}

/* Empty bins from `low` to `high`, doubled from `width` until they fit the grid's capacity. */
static Reducer make_bins(const Reducer *model, double width, double low, double high)
{
    const Grid *grid = model->grid;
    Reducer bins = empty_like(model);
    for (bins.width = width;; bins.width *= 2) {
        double first = bin_number(grid, bins.width, low);
        double last = bin_number(grid, bins.width, high);
        if (last - first < (double)grid->capacity && first > -LARGEST_BIN && last < LARGEST_BIN) {
            bins.low_bin = (int64_t)first;
            bins.high_bin = (int64_t)last;
            break;
        }
    }
    bins.allocated = grid->capacity;
    bins.tallies = mem_resize(NULL, bins.allocated * bins.value_count, sizeof(Tally));
    clear_tallies(bins.tallies, bins.allocated * bins.value_count);
    return bins;
}

static void add_to_bin(Reducer *bins, double x, const Tally *entry)
{
    merge_entry(bins, bin_at(bins, (int64_t)bin_number(bins->grid, bins->width, x)), entry);
}

/* For sorted entries, of which there is at least one. */
static void fold(Reducer *reducer, double width)
{
    Grid *grid = reducer->grid;
    if (grid->step == 0) {
        double step = usual_step(reducer->xs, reducer->count, 0.5);
        grid->step = step > 0 ? step : 1;
        /* Edges lie between rows, where jitter cannot move a row across. */
        grid->origin = reducer->xs[0] - grid->step / 2;
    }
    Reducer bins = make_bins(reducer, fmax(width, grid->step), reducer->xs[0],
                             reducer->xs[reducer->count - 1]);
    for (size_t i = 0; i < reducer->count; i++) {
        add_to_bin(&bins, reducer->xs[i], entry_at(reducer, i));
    }
    replace(reducer, &bins);
}

static double bin_middle(const Reducer *reducer, int64_t bin)
{
    return bin_start(reducer, bin) + reducer->width / 2;
}

/* Makes bins of at least `width` that also cover `x`. */
static void refold(Reducer *reducer, double width, double x)
{
    Reducer bins = make_bins(reducer, width, fmin(x, bin_middle(reducer, reducer->low_bin)),
                             fmax(x, bin_middle(reducer, reducer->high_bin)));
    for (int64_t bin = reducer->low_bin; bin <= reducer->high_bin; bin++) {
        add_to_bin(&bins, bin_middle(reducer, bin), bin_at(reducer, bin));
    }
    replace(reducer, &bins);
}

static Tally *place_in_bin(Reducer *reducer, double x)
{
    double number = bin_number(reducer->grid, reducer->width, x);
    double span = fmax(number, (double)reducer->high_bin) - fmin(number, (double)reducer->low_bin);
    if (span >= (double)reducer->allocated) {
        refold(reducer, reducer->width, x);
        number = bin_number(reducer->grid, reducer->width, x);
    }
    int64_t bin = (int64_t)number;
    reducer->low_bin = bin < reducer->low_bin ? bin : reducer->low_bin;
    reducer->high_bin = bin > reducer->high_bin ? bin : reducer->high_bin;
    reducer->current = bin_at(reducer, bin);
    reducer->current_start = bin_start(reducer, bin);
    reducer->current_end = bin_start(reducer, bin + 1);
    return reducer->current;
}

Tally *reducer_place(Reducer *reducer, double x, size_t note)
{
    if (reducer->width == 0 && reducer->count >= reducer->grid->capacity) {
        /* Sorting merges rows of one x, which may leave room enough. */
        sort_entries(reducer);
        if (reducer->count > reducer->grid->capacity / 2) {
            fold(reducer, 0);
        }
    }
    return reducer->width == 0 ? append_entry(reducer, x, note) : place_in_bin(reducer, x);
}

static bool is_empty(const Reducer *reducer, const Tally *entry)
{
    for (size_t i = 0; i < reducer->value_count; i++) {
        if (entry[i].count > 0) {
            return false;
        }
    }
    return true;
}

static void list_bins(Reducer *reducer)
{
    Reducer list = empty_like(reducer);
    list.width = reducer->width;
    for (int64_t bin = reducer->low_bin; bin <= reducer->high_bin; bin++) {
        const Tally *entry = bin_at(reducer, bin);
        if (!is_empty(reducer, entry)) {
            double x = bin_start(reducer, bin) + reducer->grid->step / 2;
            merge_entry(reducer, append_entry(&list, x, PR_NOT_FOUND), entry);
        }
    }
    replace(reducer, &list);
}

void reducer_finish(Reducer *reducer, double width)
{
    if (reducer->width == 0) {
        sort_entries(reducer);
        if (width > 0 && reducer->count > 0) {
            fold(reducer, width);
        }
    } else if (reducer->width < width) {
        refold(reducer, width, bin_middle(reducer, reducer->low_bin));
    }
    if (reducer->width > 0) {
        list_bins(reducer);
    }
}
