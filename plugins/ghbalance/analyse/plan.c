/* Proposes which of a suite's tests each shard should run. */
#include "ghbalance/analyse/partition.h"
#include "ghbalance/analyse/phases.h"

#include <stdlib.h>

static const double MICROSECONDS = 1e6;

/* Null if the test did not run in that round. */
static int64_t shard_in(const Analysis *analysis, const Series *series, const Round *round)
{
    for (size_t i = series->count; i-- > 0;) {
        const Job *job = job_of_attempt(analysis, series->attempts[i]);
        if (job->round == round->slowest->round) {
            return job->shard;
        }
    }
    return PR_NULL_INT;
}

static int compare_placements(const void *left, const void *right)
{
    const Placement *a = left;
    const Placement *b = right;
    return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds)
                                    : COMPARE(a->series, b->series);
}

/* A sharded suite holds the tests of its model run, and any other all that ran. */
static void choose_tests(const Analysis *analysis, Suite *suite)
{
    Plan *plan = &suite->plan;
    plan->placements = pr_allocate(suite->series_count, sizeof(Placement));
    for (size_t i = 0; i < suite->series_count; i++) {
        const Series *series = &suite->series[i];
        int64_t shard = shard_in(analysis, series, suite->model);
        if (suite->model->shard_count > 1 ? shard != PR_NULL_INT : series->tally.runs > 0) {
            double seconds = isnan(series->weight) ? 0 : series->weight;
            plan->placements[plan->count++] = (Placement){series, seconds, shard, shard};
        }
    }
    qsort(plan->placements, plan->count, sizeof(Placement), compare_placements);
}

static int compare_loads(const void *left, const void *right)
{
    return COMPARE(((const ShardLoad *)left)->number, ((const ShardLoad *)right)->number);
}

/* Lists the shards that run tests now, in order, then numbers further ones for the plan. Tests
 * that have no shard count as the first's. Returns how many there are now. */
static size_t list_shards(Plan *plan)
{
    PrDict *numbers = pr_dict_create();
    plan->loads = pr_allocate(plan->count + plan->shard_count, sizeof(ShardLoad));
    for (size_t i = 0; i < plan->count; i++) {
        const Placement *placement = &plan->placements[i];
        int64_t number = placement->current != PR_NULL_INT ? placement->current : 0;
        ShardLoad *load =
            &plan->loads[pr_dict_add(numbers, (PrText){(const char *)&number, sizeof number})];
        load->number = number;
        load->current = tidy_seconds(load->current + placement->seconds);
        plan->current = fmax(plan->current, load->current);
    }
    size_t current_count = pr_dict_count(numbers);
    qsort(plan->loads, current_count, sizeof(ShardLoad), compare_loads);
    for (size_t i = current_count; i < plan->shard_count; i++) {
        plan->loads[i] = (ShardLoad){.number = plan->loads[i - 1].number + 1, .current = NAN};
    }
    plan->load_count = current_count > plan->shard_count ? current_count : plan->shard_count;
    pr_dict_destroy(numbers);
    return current_count;
}

/* Also leaves each placement's shard, from 0, in `shards`. */
static double slowest_with(const Plan *plan, size_t shard_count, size_t *shards)
{
    if (shard_count == 0) {
        return NAN;
    }
    int64_t *weights = pr_allocate(plan->count, sizeof *weights);
    for (size_t i = 0; i < plan->count; i++) {
        weights[i] = llround(plan->placements[i].seconds * MICROSECONDS);
    }
    int64_t slowest = partition(weights, plan->count, shard_count, shards);
    free(weights);
    return (double)slowest / MICROSECONDS;
}

static void place_tests(Plan *plan, size_t current_count)
{
    size_t *shards = pr_allocate(plan->count, sizeof *shards);
    plan->one_fewer = slowest_with(plan, plan->shard_count - 1, shards);
    plan->one_more = slowest_with(plan, plan->shard_count + 1, shards);
    plan->planned = slowest_with(plan, plan->shard_count, shards);
    /* Nothing moves unless that helps. */
    bool stays =
        plan->shard_count == current_count && current_count > 1 && plan->planned >= plan->current;
    plan->planned = stays ? plan->current : plan->planned;
    for (size_t i = 0; i < plan->count; i++) {
        Placement *placement = &plan->placements[i];
        ShardLoad *load = &plan->loads[shards[i]];
        if (stays) {
            ShardLoad key = {.number = placement->current};
            load = bsearch(&key, plan->loads, current_count, sizeof key, compare_loads);
        }
        placement->planned = load->number;
        load->planned = tidy_seconds(load->planned + placement->seconds);
        load->tests++;
    }
    for (size_t i = plan->shard_count; i < plan->load_count; i++) {
        plan->loads[i].planned = NAN;
    }
    free(shards);
}

void plan_make(const Analysis *analysis, Suite *suite)
{
    double wanted = pr_option_number(analysis->history->source, "shards");
    Plan *plan = &suite->plan;
    *plan = (Plan){.current = NAN, .planned = NAN, .one_fewer = NAN, .one_more = NAN};
    if (suite->model == NULL || (isnan(wanted) && suite->model->shard_count < 2)) {
        return;
    }
    if (suite->model->unnamed_seconds * 2 > suite->model->test_seconds) {
        pr_note(analysis->history->source, PR_INFO, NULL, 0,
                "%s has no shard plan: most of its time is in tests that its logs do not name; run "
                "pytest with --durations=0",
                suite->name);
        return;
    }
    choose_tests(analysis, suite);
    if (plan->count > 0) {
        plan->shard_count = isnan(wanted) ? suite->model->shard_count : (size_t)wanted;
        place_tests(plan, list_shards(plan));
    }
}
