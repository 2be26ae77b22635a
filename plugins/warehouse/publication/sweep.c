#include "warehouse/publication/sweep.h"

#include "lib/warehouse/lengths.h"

#include <stdlib.h>

#define RATE_MARK ", rate "

/* Smaller changes are not called better or worse, however sure. Without repeats nothing tells how
 * much is noise, so it takes more. */
static const double LEAST_CHANGE = 0.05;
static const double LEAST_LONE_CHANGE = 0.10;

const PrColumn METRIC_COLUMNS[METRIC_COUNT] = {
    {"tokens_per_second", PR_REAL, "Throughput", "tokens/s", .better = PR_BETTER_HIGHER},
    {"p99_latency_ms", PR_REAL, "p99 latency", "ms", .better = PR_BETTER_LOWER},
    {"p99_ttft_ms", PR_REAL, "p99 time to first token", "ms", .better = PR_BETTER_LOWER},
    {"tpot_ms", PR_REAL, "Time per output token", "ms", .better = PR_BETTER_LOWER},
    {"gpu_utilization_pct", PR_REAL, "GPU use", "%", .better = PR_BETTER_HIGHER},
};

static Spread spread_of(const SweepPoint *point, Metric metric)
{
    Spread spread = {.least = NAN, .most = NAN};
    double squares = 0;
    for (size_t i = 0; i < point->count; i++) {
        double value = point->trials[i].metrics[metric].real;
        if (!isnan(value)) {
            double before = value - spread.mean;
            spread.mean += before / ++spread.count;
            squares += before * (value - spread.mean);
            spread.least = fmin(spread.least, value);
            spread.most = fmax(spread.most, value);
        }
    }
    spread.mean = spread.count > 0 ? spread.mean : NAN;
    spread.deviation = spread.count > 1 ? sqrt(squares / (spread.count - 1)) : NAN;
    return spread;
}

/* A workload with a finite rate is part of a sweep over rates; any other, of one over concurrency.
 */
static void place_in_sweep(SweepPoint *point)
{
    const char *workload =
        point->trials->workload.text != NULL ? point->trials->workload.text : "Requests";
    int64_t concurrency = point->trials->concurrency.integer;
    const char *mark = strstr(workload, RATE_MARK);
    double rate = NAN;
    if (mark != NULL) {
        PrText rest = pr_text_of(mark + strlen(RATE_MARK));
        pr_parse_number(pr_text_cut(&rest, ','), &rate);
        workload = pr_intern_format("%.*s%s%s", (int)(mark - workload), workload,
                                    rest.size > 0 ? "," : "", rest.size > 0 ? rest.data : "");
    }
    if (isfinite(rate)) {
        const char *limit = concurrency != PR_NULL_INT
                                ? pr_intern_format(", %lld at once", (long long)concurrency)
                                : "";
        point->level = rate;
        point->load = pr_intern_format("rate %g", rate);
        point->sweep = pr_intern_format("By rate: %s%s", workload, limit);
    } else if (concurrency != PR_NULL_INT) {
        point->level = (double)concurrency;
        point->load = pr_intern_format("concurrency %lld", (long long)concurrency);
        point->sweep = pr_intern_format("By concurrency: %s", workload);
    } else {
        point->level = NAN;
        point->load = pr_intern_string("full load");
        point->sweep = pr_intern_string(workload);
    }
}

static void sum_up(SweepPoint *point)
{
    place_in_sweep(point);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        point->metrics[metric] = spread_of(point, metric);
    }
    for (const Trial *trial = point->trials; trial < point->trials + point->count; trial++) {
        double requests =
            trial->requests.integer != PR_NULL_INT ? (double)trial->requests.integer : NAN;
        point->requests += requests;
        point->failed += round(requests * trial->error_rate.real);
    }
}

static bool is_same_point(const Trial *a, const Trial *b)
{
    return a->workload.text == b->workload.text && a->concurrency.integer == b->concurrency.integer;
}

static int compare_points(const void *first, const void *second)
{
    const SweepPoint *a = first;
    const SweepPoint *b = second;
    int order = strcmp(a->sweep, b->sweep);
    return order != 0 ? order : (a->level > b->level) - (a->level < b->level);
}

static void name_points(const Sweep *sweep)
{
    bool is_ambiguous = false;
    PrDict *loads = pr_dict_create();
    for (size_t i = 0; i < sweep->count; i++) {
        is_ambiguous |= pr_dict_add(loads, pr_text_of(sweep->points[i].load)) != i;
    }
    pr_dict_destroy(loads);
    for (SweepPoint *point = sweep->points; point < sweep->points + sweep->count; point++) {
        point->name =
            is_ambiguous ? pr_intern_format("%s (%s)", point->load, point->sweep) : point->load;
    }
}

void trials_align(Trial *trials, size_t count, const char *candidate)
{
    Names now = {0};
    Names before = {0};
    for (const Trial *trial = trials; trial < trials + count; trial++) {
        Names *names = same(trial->run.text, candidate) ? &now : &before;
        if (trial->workload.text != NULL && !names_have(*names, trial->workload.text)) {
            names_add(names, trial->workload.text);
        }
    }
    for (size_t i = 0; i < before.count; i++) {
        const char *name = point_counterpart(before.items[i], before, now);
        for (Trial *trial = trials; name != NULL && trial < trials + count; trial++) {
            trial->workload.text =
                trial->workload.text == before.items[i] ? name : trial->workload.text;
        }
    }
    free(now.items);
    free(before.items);
}

Sweep sweep_of(const ServingRun *run, const Trial *trials, size_t count)
{
    Sweep sweep = {run, .points = pr_allocate(count, sizeof(SweepPoint))};
    for (size_t i = 0; run != NULL && i < count; i++) {
        if (!same(trials[i].run.text, run->id.text)) {
            continue;
        }
        if (sweep.count == 0 || !is_same_point(sweep.points[sweep.count - 1].trials, &trials[i])) {
            sweep.points[sweep.count++].trials = &trials[i];
        }
        sweep.points[sweep.count - 1].count++;
    }
    for (size_t i = 0; i < sweep.count; i++) {
        sum_up(&sweep.points[i]);
    }
    qsort(sweep.points, sweep.count, sizeof(SweepPoint), compare_points);
    name_points(&sweep);
    return sweep;
}

const SweepPoint *sweep_find(const Sweep *sweep, const SweepPoint *like)
{
    for (size_t i = 0; i < sweep->count; i++) {
        if (is_same_point(sweep->points[i].trials, like->trials)) {
            return &sweep->points[i];
        }
    }
    return NULL;
}

const SweepPoint *sweep_find_moved(const Sweep *sweep, const Sweep *own, const SweepPoint *like)
{
    const Trial *wanted = like->trials;
    for (size_t i = 0; i < sweep->count; i++) {
        const Trial *trial = sweep->points[i].trials;
        if (trial->concurrency.integer == wanted->concurrency.integer &&
            point_without_lengths(trial->workload.text) ==
                point_without_lengths(wanted->workload.text) &&
            sweep_find(own, &sweep->points[i]) == NULL) {
            return &sweep->points[i];
        }
    }
    return NULL;
}

bool sweeps_share_a_point(const Sweep *a, const Sweep *b)
{
    for (size_t i = 0; i < a->count; i++) {
        if (sweep_find(b, &a->points[i]) != NULL) {
            return true;
        }
    }
    return false;
}

/* The 97.5th percentile of Student's t. Degrees are rounded down, which widens an interval. */
static double student(double degrees)
{
    static const struct {
        double degrees;
        double t;
    } TABLE[] = {{60, 2.000}, {30, 2.042}, {20, 2.086}, {15, 2.131}, {12, 2.179},
                 {10, 2.228}, {9, 2.262},  {8, 2.306},  {7, 2.365},  {6, 2.447},
                 {5, 2.571},  {4, 2.776},  {3, 3.182},  {2, 4.303},  {1, 12.706}};
    static const double ROUNDING = 1e-9;
    size_t i = 0;
    while (i + 1 < PR_COUNT(TABLE) && !(degrees + ROUNDING >= TABLE[i].degrees)) {
        i++;
    }
    return TABLE[i].t;
}

/* Welch's interval, which does not take the two to vary alike. */
static double margin_of(Spread a, Spread b)
{
    double first = a.deviation * a.deviation / a.count;
    double second = b.deviation * b.deviation / b.count;
    double degrees =
        pow(first + second, 2) / (first * first / (a.count - 1) + second * second / (b.count - 1));
    return student(degrees) * sqrt(first + second);
}

double relative_change(double value, double base)
{
    static const double PRECISION = 1e12;
    double steps = round((value / base - 1) * PRECISION);
    return steps != 0 ? steps / PRECISION : 0;
}

Difference difference_of(const SweepPoint *candidate, const SweepPoint *baseline, Metric metric)
{
    Spread now = candidate->metrics[metric];
    Spread before = baseline->metrics[metric];
    if (!(before.mean > 0) || isnan(now.mean)) {
        return (Difference){NAN, NAN, JUDGED_SAME};
    }
    Difference difference = {relative_change(now.mean, before.mean),
                             margin_of(now, before) / before.mean, JUDGED_SAME};
    double size = fabs(difference.change);
    bool is_better = (difference.change > 0) == (METRIC_COLUMNS[metric].better == PR_BETTER_HIGHER);
    if (size >= LEAST_CHANGE) {
        bool is_sure =
            isnan(difference.margin) ? size >= LEAST_LONE_CHANGE : size > difference.margin;
        Judgement sure = is_better ? JUDGED_BETTER : JUDGED_WORSE;
        difference.judgement = is_sure ? sure : JUDGED_UNSURE;
    }
    return difference;
}
