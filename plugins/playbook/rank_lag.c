#include "playbook/rank_lag.h"

static const unsigned char STEPS_SQL[] = {
#include "plugins/playbook/queries/rank_steps.sql.inc"
};

enum { STEP_RANK = 1, STEP_TURN, STEP_START, STEP_NUMBER, STEP_NODE, STEP_GPU, STEP_TIMES };
enum { MOST_CELLS = 200000, LEAST_OWN_STEPS = 4 };

/* In standard errors. Less will do if the same rank is behind each time. */
static const double BEYOND_CHANCE = 3;
static const double BEYOND_CHANCE_FOR_ONE_RANK = 1.8;
/* The share of the loss that makes one rank the straggler. */
static const double MAIN_PART = 0.6;

/* One rank at one step. */
typedef struct Cell {
    const PrValue *row;
    size_t rank;
    double ms;
    double expected_ms;
    double cost_ms; /* by how much it held the step up; 0 if it did not */
    double lost_ms; /* the greatest cost at this step */
} Cell;

/* A run's cells, step after step. */
typedef struct Grid {
    Cell *cells;
    size_t count;
    double step_count;
    double late_steps;
    double loss_ms; /* the mean over the steps */
    double loss_variance;
} Grid;

typedef struct Rank {
    double stage; /* its usual time in the baseline, as a multiple of its peers' */
    double ms;
    double expected_ms;
    double cost_ms;
    double shared_ms; /* what was lost in the steps that it held up */
    double late_steps;
    double late_before; /* in the baseline */
} Rank;

static PrValue metric_list(const Comparison *comparison, const char *name)
{
    return pr_text(pr_intern_format(" %s ", comparison_signal(comparison, name)->metrics));
}

bool rank_steps_fetch(const Comparison *comparison, Rows *steps, PrError *error)
{
    EngineParameter parameters[] = {
        {"compute", PR_TEXT, metric_list(comparison, "compute_time")},
        {"step", PR_TEXT, metric_list(comparison, "step_time")},
        {"collective", PR_TEXT, metric_list(comparison, "collective_time")},
        {"cells", PR_INT, pr_int(MOST_CELLS)}};
    SessionQuery query = {"rank_steps", (const char *)STEPS_SQL, parameters,
                          .parameter_count = PR_COUNT(parameters)};
    return comparison_fetch(comparison, query, steps, error);
}

static Grid grid_of(const Comparison *comparison, const Rows *steps, Role role, Timing timing,
                    PrDict *ranks)
{
    Grid grid = {.cells = pr_allocate(steps->count + 1, sizeof(Cell))};
    for (size_t i = 0; i < steps->count; i++) {
        const PrValue *row = rows_at(steps, i);
        double ms = row[STEP_TIMES + timing].real;
        if (row_is_of(comparison, row, role) && ms > 0) {
            grid.cells[grid.count++] = (Cell){
                row, pr_dict_add(ranks, pr_text_of(row[STEP_RANK].text)), ms, .expected_ms = NAN};
        }
    }
    return grid;
}

/* Leaving one rank out gives one of three medians, by which side of the middle that rank is on. */
static double median_of_others(const double *sorted, size_t count, double own)
{
    size_t low = (count - 2) / 2;
    size_t high = (count - 1) / 2;
    return (sorted[low + (sorted[low] >= own)] + sorted[high + (sorted[high] >= own)]) / 2;
}

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A rank holds a step up if it is behind what its peers' pace leads one to expect of it, and also
 * clearly later than the longest stage should be. Returns the time lost. */
static double judge_step(Cell *cells, size_t count, const Rank *ranks, double lag, double *paces)
{
    double longest = 0;
    for (size_t i = 0; i < count; i++) {
        paces[i] = cells[i].ms / ranks[cells[i].rank].stage;
        longest = fmax(longest, ranks[cells[i].rank].stage);
    }
    qsort(paces, count, sizeof *paces, compare_values);
    double lost = 0;
    for (Cell *cell = cells; cell < cells + count; cell++) {
        double stage = ranks[cell->rank].stage;
        double pace = median_of_others(paces, count, cell->ms / stage);
        cell->expected_ms = pace * stage;
        bool holds_up =
            cell->ms >= cell->expected_ms * (1 + lag) && cell->ms >= pace * longest * (1 + lag / 2);
        cell->cost_ms = holds_up ? cell->ms - pace * longest : 0;
        lost = fmax(lost, cell->cost_ms);
    }
    for (size_t i = 0; i < count; i++) {
        cells[i].lost_ms = lost;
    }
    return lost;
}

static void judge_grid(Grid *grid, const Rank *ranks, double lag)
{
    *grid = (Grid){grid->cells, .count = grid->count};
    double *paces = pr_allocate(grid->count + 1, sizeof *paces);
    double sum = 0;
    double squares = 0;
    for (size_t first = 0, end = 0; first < grid->count; first = end) {
        double turn = grid->cells[first].row[STEP_TURN].real;
        do {
            end++;
        } while (end < grid->count && grid->cells[end].row[STEP_TURN].real == turn);
        if (end - first >= 2) {
            double lost = judge_step(grid->cells + first, end - first, ranks, lag, paces);
            sum += lost;
            squares += lost * lost;
            grid->step_count++;
            grid->late_steps += lost > 0;
        }
    }
    free(paces);
    grid->loss_ms = sum / grid->step_count;
    grid->loss_variance = fmax(squares / grid->step_count - grid->loss_ms * grid->loss_ms, 0);
}

typedef struct Ratio {
    double value; /* first, for compare_values */
    size_t rank;
} Ratio;

static int compare_ratios(const void *a, const void *b)
{
    size_t first = ((const Ratio *)a)->rank;
    size_t second = ((const Ratio *)b)->rank;
    return first != second ? (first > second) - (first < second) : compare_values(a, b);
}

/* Sets each rank's stage from the median of its times against each step's mean. Returns the
 * longest stage as a multiple of the median one. */
static double learn_stages(const Grid *baseline, Rank *ranks, size_t rank_count)
{
    Ratio *ratios = pr_allocate(baseline->count + 1, sizeof *ratios);
    for (size_t first = 0, end = 0; first < baseline->count; first = end) {
        const Cell *cells = baseline->cells;
        double sum = 0;
        do {
            sum += cells[end++].ms;
        } while (end < baseline->count &&
                 cells[end].row[STEP_TURN].real == cells[first].row[STEP_TURN].real);
        for (size_t i = first; i < end; i++) {
            ratios[i] = (Ratio){cells[i].ms * (double)(end - first) / sum, cells[i].rank};
        }
    }
    qsort(ratios, baseline->count, sizeof *ratios, compare_ratios);
    double *stages = pr_allocate(rank_count + 1, sizeof *stages);
    size_t count = 0;
    for (size_t first = 0, end = 0; first < baseline->count; first = end) {
        do {
            end++;
        } while (end < baseline->count && ratios[end].rank == ratios[first].rank);
        stages[count++] = ranks[ratios[first].rank].stage = ratios[(first + end - 1) / 2].value;
    }
    double unevenness = pr_quantile(stages, count, 1) / pr_quantile(stages, count, 0.5);
    free(stages);
    free(ratios);
    return unevenness;
}

static size_t choose_suspect(const Grid *run, Rank *ranks, size_t rank_count, bool by_cost)
{
    size_t suspect = run->cells[0].rank;
    for (size_t i = 0; i < rank_count; i++) {
        const Rank *worst = &ranks[suspect];
        if (by_cost ? ranks[i].cost_ms > worst->cost_ms
                    : ranks[i].ms * worst->expected_ms > worst->ms * ranks[i].expected_ms) {
            suspect = i;
        }
    }
    return suspect;
}

static void total_ranks(const Grid *run, Rank *ranks)
{
    for (const Cell *cell = run->cells; cell < run->cells + run->count; cell++) {
        Rank *rank = &ranks[cell->rank];
        if (!isnan(cell->expected_ms)) {
            rank->ms += cell->ms;
            rank->expected_ms += cell->expected_ms;
            rank->cost_ms += cell->cost_ms;
            rank->shared_ms += cell->cost_ms > 0 ? cell->lost_ms : 0;
            rank->late_steps += cell->cost_ms > 0;
        }
    }
}

/* Fills in the suspect, its tracks, and when it was behind. */
static void follow_suspect(const Comparison *comparison, const Grid *run, size_t rank, Lag *lag)
{
    double sums[3][SLOT_COUNT] = {{0}};
    double *counts = sums[2];
    double costs[SLOT_COUNT] = {0};
    double lateness = 0;
    double late_steps = 0;
    double passed = 0;
    lag->first_step = NAN;
    for (const Cell *cell = run->cells; cell < run->cells + run->count; cell++) {
        if (cell->rank != rank || isnan(cell->expected_ms)) {
            continue;
        }
        const PrValue *row = cell->row;
        const size_t slots[] = {OVERALL, window_at(comparison->windows, row[STEP_START].integer)};
        for (size_t i = 0; i < PR_COUNT(slots) && slots[i] != PR_NOT_FOUND; i++) {
            sums[0][slots[i]] += cell->ms;
            sums[1][slots[i]] += cell->expected_ms;
            counts[slots[i]]++;
            costs[slots[i]] += cell->cost_ms;
        }
        if (cell->cost_ms > 0 && late_steps == 0 && passed > run->step_count / 5) {
            lag->first_step = row[STEP_NUMBER].real;
        }
        if (cell->cost_ms > 0 || lag->suspect.rank == NULL) {
            lag->suspect =
                (Suspect){row[STEP_RANK].text, row[STEP_NODE].text, .gpu = row[STEP_GPU].text};
        }
        lateness += cell->cost_ms > 0 ? cell->ms / cell->expected_ms - 1 : 0;
        late_steps += cell->cost_ms > 0;
        passed++;
    }
    lag->lateness = lateness / late_steps;
    lag->step_share = late_steps / passed;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        lag->own.values[slot] = counts[slot] > 0 ? sums[0][slot] / counts[slot] : NAN;
        lag->expected.values[slot] = counts[slot] > 0 ? sums[1][slot] / counts[slot] : NAN;
    }
    for (size_t bin = 0; lag->verdict == SUPPORTED && lag->step_share < 0.8 && bin < BIN_COUNT;
         bin++) {
        lag->suspect.was_behind[bin] = costs[bin] * passed > costs[OVERALL] * counts[bin];
    }
}

static void weigh_loss(const Comparison *comparison, const Grid *run, const Grid *baseline,
                       const Rank *worst, double step_ms, Lag *lag)
{
    double variance = run->loss_variance / run->step_count;
    lag->lost_ms = run->loss_ms;
    if (baseline->step_count > 0) {
        variance += baseline->loss_variance / baseline->step_count;
        lag->lost_ms -= baseline->loss_ms;
    }
    lag->any_share = run->late_steps / run->step_count;
    lag->is_moving = worst->shared_ms < MAIN_PART * lag->lost_ms * run->step_count;
    bool is_one_rank = worst->late_steps >= fmin(LEAST_OWN_STEPS, run->step_count) &&
                       worst->shared_ms >= MAIN_PART * run->loss_ms * run->step_count;
    double errors = is_one_rank ? BEYOND_CHANCE_FOR_ONE_RANK : BEYOND_CHANCE;
    bool is_lost = lag->lost_ms >= comparison_threshold(comparison, "lost_time") * step_ms &&
                   lag->lost_ms >= errors * sqrt(variance) &&
                   lag->any_share >= comparison_threshold(comparison, "lagging_share");
    /* Chance hiccups blur the totals, but they do not keep striking one rank. */
    double usual = worst->late_before / baseline->step_count * run->step_count;
    double own_ms = worst->cost_ms / run->step_count;
    if (!is_lost && own_ms >= comparison_threshold(comparison, "lost_time") * step_ms &&
        worst->late_steps >= usual + BEYOND_CHANCE * sqrt(2 * usual + 1) &&
        worst->late_steps >= LEAST_OWN_STEPS &&
        worst->late_steps >= comparison_threshold(comparison, "lagging_share") * run->step_count) {
        is_lost = true;
        lag->lost_ms = own_ms;
        lag->is_moving = false;
    }
    lag->verdict = is_lost ? SUPPORTED : NOT_SUPPORTED;
}

Lag rank_lag_find(const Comparison *comparison, const Rows *steps, Timing timing, double step_ms)
{
    double threshold = comparison_threshold(comparison, "lag");
    PrDict *names = pr_dict_create();
    Grid baseline = grid_of(comparison, steps, BASELINE, timing, names);
    size_t known = pr_dict_count(names);
    Grid run = grid_of(comparison, steps, RUN, timing, names);
    size_t rank_count = pr_dict_count(names);
    Rank *ranks = pr_allocate(rank_count + 1, sizeof *ranks);
    for (size_t i = 0; i < rank_count; i++) {
        ranks[i].stage = 1;
    }
    Lag lag = {
        .own = track_empty(), .expected = track_empty(), .has_baseline = known == rank_count};
    if (lag.has_baseline) {
        lag.is_uneven = learn_stages(&baseline, ranks, rank_count) >= 1 + threshold;
    }
    judge_grid(&baseline, ranks, threshold);
    for (size_t i = 0; i < baseline.count; i++) {
        ranks[baseline.cells[i].rank].late_before += baseline.cells[i].cost_ms > 0;
    }
    judge_grid(&run, ranks, threshold);
    if (run.step_count > 0) {
        total_ranks(&run, ranks);
        const Rank *worst = &ranks[choose_suspect(&run, ranks, rank_count, true)];
        weigh_loss(comparison, &run, &baseline, worst, step_ms, &lag);
        follow_suspect(comparison, &run,
                       choose_suspect(&run, ranks, rank_count, lag.verdict == SUPPORTED), &lag);
        double fair_ms = worst->cost_ms / (lag.is_moving ? 10 : 2);
        for (size_t i = 0; i < rank_count; i++) {
            lag.rank_count += ranks[i].cost_ms > fair_ms;
        }
    }
    free(ranks);
    free(run.cells);
    free(baseline.cells);
    pr_dict_destroy(names);
    return lag;
}
