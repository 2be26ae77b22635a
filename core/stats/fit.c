/* Segments are found for independent noise of a known size. So the search is repeated with the
 * size and correlation that its own residuals show, until it settles. Each round is stricter than
 * the last. */
#include "stats/fit.h"

#include "base/memory.h"
#include "stats/noise.h"
#include "stats/stats.h"

enum {
    MOST_ROUNDS = 40,
    PRICE_PER_LOG = 3, /* times ln(values), as in the modified Schwarz criterion */
    /* A series that wanders has no true segments, and only its largest turns are kept: this many,
     * and one more for each VALUES_PER_TURN. */
    FEW_SEGMENTS = 5,
    FEW_SLOPES = 3,
    VALUES_PER_TURN = 500,
    /* The long-run variance of noise with a correlation of 0.8, over the variance that its second
     * differences show. What strays further is taken to have moved. */
    MOST_PERSISTENCE = 62
};

/* A slope has no place to be searched for, so chance makes one less easily than a change. */
static const double SLOPE_DISCOUNT = 0.7;
/* Each fitted number takes some correlation out of the residuals. This many times the first-order
 * bias is put back, since too low an estimate raises false alarms. */
static const double BIAS_FACTOR = 1.5;
static const double MOST_CORRELATION = 0.95;
/* Of the scale in one round. An overfitted round overstates what the next needs. */
static const double MOST_GROWTH = 1.3;
/* Of the noise between neighbours. A curve without any noise still needs a scale. */
static const double LEAST_ABOUT_CURVE = 0.25;
static const double SETTLED_GROWTH = 1.05;

/* What the noise is taken to be. */
typedef struct Scatter {
    double scale; /* the long-run standard deviation, outliers aside */
    double tails; /* by how much clipped outliers raise the variance; at least 1 */
} Scatter;

static void move_levels_to_medians(Fit *fit, double *scratch)
{
    memcpy(scratch, fit->values, fit->count * sizeof *scratch);
    for (size_t i = 0; i < fit->segment_count; i++) {
        Segment *segment = &fit->segments[i];
        if (segment->slope == 0) {
            segment->level = stats_quantile_in_place(scratch + segment->start,
                                                     segment->end - segment->start, 0.5);
        }
    }
}

static void find_residuals(const Fit *fit, double *residuals)
{
    for (size_t i = 0; i < fit->segment_count; i++) {
        const Segment *segment = &fit->segments[i];
        for (size_t at = segment->start; at < segment->end; at++) {
            residuals[at] = fit->values[at] - segment_at(segment, at);
        }
    }
}

static size_t count_slopes(const Fit *fit)
{
    size_t slopes = 0;
    for (size_t i = 0; i < fit->segment_count; i++) {
        slopes += fit->segments[i].slope != 0;
    }
    return slopes;
}

/* The residuals are clipped at outliers' distance, and taken as a first-order autoregression. */
static Scatter scatter_of(const Fit *fit, const double *residuals, double noise)
{
    double squares = 0;
    double products = 0;
    double previous = 0;
    for (size_t i = 0; i < fit->count; i++) {
        double residual = fmin(fmax(residuals[i] / noise, -OUTLIER_DISTANCE), OUTLIER_DISTANCE);
        squares += residual * residual;
        products += residual * previous;
        previous = residual;
    }
    double count = (double)fit->count;
    double fitted = (double)(2 * fit->segment_count - 1 + count_slopes(fit));
    double variance = squares / fmax(count - fitted, 1);
    double correlation = squares > 0 ? products / squares : 0;
    correlation += BIAS_FACTOR * fitted * (1 + 3 * fmax(correlation, 0)) / count;
    correlation = fmin(fmax(correlation, 0), MOST_CORRELATION);
    return (Scatter){noise * sqrt(fmin(variance, 1) * (1 + correlation) / (1 - correlation)),
                     fmax(variance, 1)};
}

/* Moves `scatter` towards what the residuals show. False if the fit can stand. */
static bool tighten(const Fit *fit, Scatter shown, double first_noise, Scatter *scatter)
{
    size_t more = fit->count / VALUES_PER_TURN;
    double scale = fmin(shown.scale, MOST_GROWTH * scatter->scale);
    if (fit->segment_count <= FEW_SEGMENTS + more) {
        scale = fmin(scale, first_noise * sqrt(fmin(MOST_PERSISTENCE, (double)fit->count / 2)));
    }
    double growth = fmax(scale / scatter->scale, 1);
    double tails = fmax(scatter->tails / (growth * growth), shown.tails);
    if (growth * growth * tails < SETTLED_GROWTH * scatter->tails) {
        if (count_slopes(fit) <= FEW_SLOPES + more) {
            return false;
        }
        growth = MOST_GROWTH;
    }
    *scatter = (Scatter){growth * scatter->scale, tails};
    return true;
}

/* One outlier's cost is added so that two at either end do not pay for a change. */
static Prices prices_for(size_t count, Scatter scatter)
{
    double price = PRICE_PER_LOG * log((double)count) * scatter.tails + OUTLIER_COST;
    return (Prices){.noise = scatter.scale, .change = price, .slope = SLOPE_DISCOUNT * price};
}

static void settle(Fit *fit, double first_noise)
{
    double *scratch = mem_allocate(fit->count, sizeof *scratch);
    Scatter scatter = {.scale = first_noise, .tails = 1};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        fit->prices = prices_for(fit->count, scatter);
        fit->segment_count = segments_find(fit->values, fit->count, fit->prices, fit->segments);
        if (fit->segment_count == 1 && count_slopes(fit) == 0) {
            break;
        }
        move_levels_to_medians(fit, scratch);
        find_residuals(fit, scratch);
        fit->noise = noise_of_errors(scratch, fit->count);
        find_residuals(fit, scratch);
        Scatter shown = scatter_of(fit, scratch, fmax(first_noise, fit->noise));
        if (!tighten(fit, shown, first_noise, &scatter)) {
            break;
        }
    }
    free(scratch);
}

Fit fit_series(const double *values, size_t count)
{
    Fit fit = {.values = values, .count = count};
    double noise = count >= NOISE_FEWEST_VALUES ? noise_between_neighbours(values, count) : 0;
    if (noise > 0 && isfinite(noise)) {
        fit.segments = mem_allocate(count, sizeof *fit.segments);
        double about_curve = fmax(noise_about_curve(values, count), LEAST_ABOUT_CURVE * noise);
        settle(&fit, fmin(noise, about_curve));
    }
    return fit;
}
