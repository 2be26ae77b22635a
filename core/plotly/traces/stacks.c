#include "plotly/traces/stacks.h"

/* The first trace of the stack that sets it decides for all. */
static int shared_choice(Draft *const *drafts, size_t count, const char *key, const char *choices)
{
    int choice = -1;
    for (size_t i = 0; choice < 0 && i < count; i++) {
        choice = attr_choice(drafts[i]->attrs, key, choices, -1);
    }
    return choice;
}

static double **positions_of(FigTrace *trace)
{
    return trace->horizontal ? &trace->scatter.y : &trace->scatter.x;
}

static double **values_of(FigTrace *trace)
{
    return trace->horizontal ? &trace->scatter.x : &trace->scatter.y;
}

/* A position that one trace has twice, as for a step, is in the stack twice. */
static double *all_positions(Draft *const *drafts, size_t count, size_t *total)
{
    double *all = mem_allocate(1, sizeof *all);
    *total = 0;
    for (size_t t = 0; t < count; t++) {
        FigTrace *trace = drafts[t]->trace;
        double *own = mem_allocate(trace->scatter.count + 1, sizeof *own);
        size_t own_count = 0;
        for (size_t i = 0; i < trace->scatter.count; i++) {
            own[own_count] = (*positions_of(trace))[i];
            own_count += !isnan(own[own_count]);
        }
        qsort(own, own_count, sizeof *own, compare_doubles);
        double *merged = mem_allocate(*total + own_count + 1, sizeof *merged);
        size_t size = 0;
        for (size_t a = 0, b = 0; a < *total || b < own_count; size++) {
            merged[size] = b == own_count || (a < *total && all[a] < own[b]) ? all[a] : own[b];
            a += a < *total && all[a] == merged[size];
            b += b < own_count && own[b] == merged[size];
        }
        free(own);
        free(all);
        all = merged;
        *total = size;
    }
    return all;
}

static void fill_gaps(const double *positions, double *values, size_t count, bool interpolates)
{
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && isnan(values[end])) {
            end++;
        }
        for (size_t i = first; i < end; i++) {
            double before = first > 0 ? values[first - 1] : end < count ? values[end] : 0;
            bool is_between = first > 0 && end < count && positions[end] > positions[first - 1];
            double slope =
                is_between ? (values[end] - before) / (positions[end] - positions[first - 1]) : 0;
            values[i] = !interpolates ? 0
                        : is_between  ? before + slope * (positions[i] - positions[first - 1])
                                      : before;
        }
    }
}

static void spread_over(Draft *draft, double *positions, size_t count, bool interpolates)
{
    FigTrace *trace = draft->trace;
    double *values = reading_allocate(draft->reading, count, sizeof *values);
    size_t *sources = reading_allocate(draft->reading, count, sizeof *sources);
    size_t *taken = mem_allocate(count + 1, sizeof *taken);
    for (size_t i = 0; i < count; i++) {
        values[i] = NAN;
        sources[i] = PR_NOT_FOUND;
    }
    for (size_t i = 0; i < trace->scatter.count; i++) {
        double position = (*positions_of(trace))[i];
        if (!isnan(position)) {
            size_t first = find_distinct(positions, count, nextafter(position, -INFINITY));
            first += positions[first] < position;
            size_t slot = first + taken[first]++;
            values[slot] = (*values_of(trace))[i];
            sources[slot] = isnan(values[slot]) ? PR_NOT_FOUND : i;
        }
    }
    free(taken);
    fill_gaps(positions, values, count, interpolates);
    *positions_of(trace) = positions;
    *values_of(trace) = values;
    trace->scatter.sources = sources;
    trace->scatter.count = count;
}

void stack_scatters(Draft *const *drafts, size_t count)
{
    Reading *reading = drafts[0]->reading;
    bool interpolates = shared_choice(drafts, count, "stackgaps", "infer zero|interpolate") == 1;
    int norm = shared_choice(drafts, count, "groupnorm", "fraction|percent");
    size_t total = 0;
    double *merged = all_positions(drafts, count, &total);
    total = reading_spend(reading, 2 * total * count) ? total : 0;
    double *positions =
        memcpy(reading_allocate(reading, total, sizeof(double)), merged, total * sizeof(double));
    free(merged);
    for (size_t t = 0; t < count && !reading->failed; t++) {
        spread_over(drafts[t], positions, total, interpolates);
    }
    for (size_t i = 0; i < total && !reading->failed; i++) {
        double sum = 0;
        for (size_t t = 0; t < count; t++) {
            sum = (*values_of(drafts[t]->trace))[i] += sum;
        }
        for (size_t t = 0; norm >= 0 && sum != 0 && t < count; t++) {
            (*values_of(drafts[t]->trace))[i] /= norm == 1 ? sum / 100 : sum;
        }
    }
}
