#include "plotly/traces/bins.h"

#include "plotly/dates.h"
#include "plotly/read/axes.h"
#include "plotly/steps.h"

typedef struct Pool {
    double *samples; /* without NaN */
    size_t count;
    double min;
    double max;
} Pool;

static Attrs bin_attrs(const Binned *binned)
{
    bool is_automatic =
        attr_is(binned->draft->attrs, binned->dimension == 0 ? "autobinx" : "autobiny", "true");
    return attrs_in(binned->draft->attrs, is_automatic             ? "?"
                                          : binned->dimension == 0 ? "xbins"
                                                                   : "ybins");
}

static Pool pool_samples(Binned *const *group, size_t count)
{
    Pool pool = {.min = INFINITY, .max = -INFINITY};
    for (size_t t = 0; t < count; t++) {
        pool.samples = mem_resize(pool.samples, pool.count + group[t]->count + 1, sizeof(double));
        for (size_t i = 0; i < group[t]->count; i++) {
            double sample = group[t]->samples[i];
            if (fabs(sample) < 1e300) {
                pool.samples[pool.count++] = sample;
                pool.min = sample < pool.min ? sample : pool.min;
                pool.max = sample > pool.max ? sample : pool.max;
            }
        }
    }
    return pool;
}

/* From the spread of the samples, but never finer than they are. */
static double rough_size(Pool pool, bool bins_pairs)
{
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < pool.count; i++) {
        double step = pool.samples[i] - mean;
        mean += step / (double)(i + 1);
        squares += step * (pool.samples[i] - mean);
    }
    double rough =
        2 * sqrt(squares / (double)pool.count) / pow((double)pool.count, bins_pairs ? 0.25 : 0.4);
    /* Two neighbours that are closer than that settle the matter without sorting. */
    for (size_t i = 1; i < pool.count; i++) {
        double gap = fabs(pool.samples[i] - pool.samples[i - 1]);
        if (gap < rough && gap > (pool.max - pool.min) / (double)pool.count / 1e4) {
            return rough;
        }
    }
    double *copy =
        memcpy(mem_allocate(pool.count, sizeof *copy), pool.samples, pool.count * sizeof *copy);
    double finest = 1;
    sort_distinct(copy, pool.count, &finest);
    free(copy);
    double unit = pow(10, floor(log(finest) / M_LN10));
    double share = finest / unit;
    return fmax(rough, unit * (share >= 9.9 ? 9.9 : share >= 4.9 ? 4.9 : share >= 1.9 ? 1.9 : 0.9));
}

static bool is_near_edge(FigStep step, double sample)
{
    return fmod(1 + (sample - step.origin) * 100 / step.size, 100) < 2;
}

/* Whole numbers, and samples that crowd the edges, go to the middles of bins. */
static double shifted_start(FigStep step, Pool pool, bool is_date)
{
    size_t whole = 0;
    size_t on_edges = 0;
    size_t in_middles = 0;
    for (size_t i = 0; i < pool.count; i++) {
        whole += pool.samples[i] == floor(pool.samples[i]);
        on_edges += is_near_edge(step, pool.samples[i]);
        in_middles += is_near_edge(step, pool.samples[i] + step.size / 2);
    }
    if (whole == pool.count && !is_date) {
        double start = step.size < 1 ? pool.min - step.size / 2 : step.origin - 0.5;
        return start + step.size < pool.min ? start + step.size : start;
    }
    bool is_crowded = on_edges * 10 > pool.count * 3 || is_near_edge(step, pool.min) ||
                      is_near_edge(step, pool.max);
    if (in_middles * 10 < pool.count && is_crowded) {
        return step.origin + (step.origin + step.size / 2 < pool.min ? step.size : -step.size) / 2;
    }
    return step.origin;
}

/* The same for samples that are whole days, months or years. */
static double shifted_month(FigStep step, Pool pool)
{
    size_t exact[3] = {0};
    for (size_t i = 0; i < pool.count; i++) {
        if (fmod(pool.samples[i], FIG_DAY) == 0) {
            struct tm parts = fig_date_split(pool.samples[i]);
            exact[0]++;
            exact[1] += parts.tm_mday == 1;
            exact[2] += parts.tm_yday == 0;
        }
    }
    if (exact[0] * 5 <= pool.count * 4) {
        return step.origin;
    }
    if (exact[2] * 5 > pool.count * 4 && fmod(step.size, 12) == 0) {
        step.origin = fig_date_add_months(step.origin, -6) + 1.5 * FIG_DAY;
    } else if (exact[1] * 5 > pool.count * 4) {
        step.origin = fig_date_add_months(step.origin, -1) + 15.5 * FIG_DAY;
    } else {
        step.origin -= FIG_DAY / 2;
    }
    return fig_step_mark(step, 1) <= pool.min ? fig_step_mark(step, 1) : step.origin;
}

static FigStep automatic_step(Binned *const *group, size_t count, Pool pool)
{
    const FigAxis *axis = group[0]->draft->trace->axes[group[0]->dimension];
    FigStep step = {0};
    double wanted = 0;
    for (size_t t = 0; t < count && step.size == 0; t++) {
        step = read_step(axis, attr_item(bin_attrs(group[t]), "size"));
        wanted = fmax(wanted, attr_size(group[t]->draft->attrs,
                                        group[t]->dimension == 0 ? "nbinsx" : "nbinsy", 0));
    }
    if (fig_has_categories(axis)) {
        return (FigStep){FIG_STEP_EVEN, fmax(step.size, 1), pool.min - 0.5};
    }
    if (step.size == 0 || step.kind == FIG_STEP_DATA || step.kind == FIG_STEP_DIGITS) {
        double rough = wanted > 0 ? (pool.max - pool.min) / wanted
                                  : rough_size(pool, group[0]->draft->type->bins_pairs);
        step = fig_step_round(axis->type == FIG_DATE ? FIG_DATE : FIG_LINEAR, rough, NULL);
    }
    step.origin =
        fig_step_mark(step, fig_step_first(step, pool.min - (pool.max - pool.min) * 1e-4) - 1);
    step.origin = step.kind == FIG_STEP_MONTHS ? shifted_month(step, pool)
                                               : shifted_start(step, pool, axis->type == FIG_DATE);
    return step;
}

static double given_edge(const Binned *binned, const char *key)
{
    return position_of(binned->draft->trace->axes[binned->dimension],
                       attr_item(bin_attrs(binned), key));
}

/* The number of the bin that holds `sample`, which may be below 0. */
static double bin_number(FigStep step, double sample)
{
    if (step.kind == FIG_STEP_MONTHS) {
        return fig_step_first(step, sample + 0.5) - 1;
    }
    return floor((sample - step.origin) / step.size + 1e-9);
}

static void cut_bins(Binned *binned, FigStep step, Pool pool, bool is_first_start)
{
    double start = given_edge(binned, "start");
    double end = given_edge(binned, "end");
    double first = bin_number(step, isnan(start) ? pool.min : start);
    step.origin = fig_step_mark(step, isnan(start) && !is_first_start ? fmin(first, 0) : first);
    double last = bin_number(step, pool.max);
    double count =
        isnan(end) ? last + 1
                   : fig_step_first(step, end - (step.kind == FIG_STEP_EVEN ? step.size / 1e6 : 1));
    count = binned->draft->type->bins_pairs ? count : fmin(count, last + 1);
    count = count > 0 ? fmin(count, FIG_MAX_BINS + 1) : 0;
    bool fits = reading_allows(binned->draft->reading, (size_t)count, FIG_MAX_BINS,
                               "bins in a histogram") &&
                reading_spend(binned->draft->reading, 8 * (size_t)count);
    binned->bins = (Bins){step, fits ? (size_t)count : 0};
}

void choose_bins(Binned *const *group, size_t count)
{
    Pool pool = pool_samples(group, count);
    if (pool.count > 0) {
        FigStep step = automatic_step(group, count, pool);
        double start = NAN;
        for (size_t t = 0; t < count && isnan(start); t++) {
            start = given_edge(group[t], "start");
        }
        step.origin = isnan(start) ? step.origin : start;
        for (size_t t = 0; t < count; t++) {
            cut_bins(group[t], step, pool, !isnan(start));
        }
    }
    free(pool.samples);
}

size_t find_bin(Bins bins, double sample)
{
    double number = isnan(sample) ? -1 : bin_number(bins.step, sample);
    return number >= 0 && number < (double)bins.count ? (size_t)number : PR_NOT_FOUND;
}
