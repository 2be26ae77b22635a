#include "hfbench/gate.h"

#include "hfbench/series.h"

#include <stdlib.h>

enum {
    BASELINE_RUNS = 5,
    NOISE_RUNS = 30,
    NOISES_PER_JUMP = 6 /* a result that no threshold covers fails only beyond this much noise */
};

/* The defaults of schema 2, and which metrics schema 1 gates. */
static const struct {
    const char *metric;
    double share;
    double amount;
    bool is_in_schema_1;
} POLICY[] = {
    {"latency", 0.08, 0.5, true},      {"throughput", 0.08, 0.05, true},
    {"memory", 0.05, 256, true},       {"text_encoder_time_s", 0.05, 0.25, false},
    {"dit_time_s", 0.05, 0.25, false}, {"vae_decode_time_s", 0.05, 0.25, false},
};

typedef struct Baseline {
    const Run *runs[BASELINE_RUNS]; /* a ring */
    size_t joined;
    bool follows_acceptance;
} Baseline;

/* What the gate remembers of the runs that are compared with each other. */
typedef struct Kind {
    Baseline baseline;
    const Run *recent[NOISE_RUNS]; /* of the main line, failed or not; a ring */
    size_t recent_count;
} Kind;

/* The recipes approved for one workload, variant and version. */
typedef struct Recipes {
    const char *first;
    bool has_others;
} Recipes;

typedef struct Gate {
    const Options *options;
    History *history;
    PrDict *cohorts;
    Kind *kinds;
    size_t kind_capacity;
    PrDict *benchmarks;
    Recipes *recipes;
    size_t recipe_capacity;
} Gate;

const char *status_name(Status status)
{
    static const char *const NAMES[] = {
        [STATUS_PASS] = "PASS",
        [STATUS_ACCEPTED] = "ACCEPTED",
        [STATUS_CALIBRATION_NEEDED] = "CALIBRATION_NEEDED",
        [STATUS_FAIL] = "FAIL",
        [STATUS_REGRESSION] = "REGRESSION",
        [STATUS_RECIPE_MISMATCH] = "RECIPE_MISMATCH",
        [STATUS_INFRA_ERROR] = "INFRA_ERROR",
        [STATUS_INCOMPLETE] = "INCOMPLETE",
    };
    return NAMES[status];
}

bool status_fails(Status status)
{
    return status >= STATUS_FAIL;
}

double gate_reference(const Measure *measure)
{
    return measure->breach == BREACH_LIMIT ? measure->limit : measure->baseline;
}

static bool follows_schema_2(const Options *options, const Run *run)
{
    if (run->tool != TOOL_RECORD || options->gate == GATE_V1) {
        return false;
    }
    return options->gate == GATE_V2 || run->is_schema_2 || cohort_key_count(&run->cohort) > 0;
}

static Kind *kind_of(Gate *gate, const Run *run)
{
    const char *names[] = {run->model, run->gpu, run->variant};
    size_t number = follows_schema_2(gate->options, run)
                        ? number_texts(gate->cohorts, run->cohort.keys, COHORT_KEY_COUNT)
                        : number_texts(gate->cohorts, names, PR_COUNT(names));
    gate->kinds =
        pr_array_reserve(gate->kinds, &gate->kind_capacity, number + 1, sizeof *gate->kinds);
    return &gate->kinds[number];
}

static Recipes *recipes_of(Gate *gate, const Run *run)
{
    const char *const *keys = run->cohort.keys;
    const char *benchmark[] = {keys[COHORT_WORKLOAD], keys[COHORT_VARIANT], keys[COHORT_VERSION]};
    size_t number = number_texts(gate->benchmarks, benchmark, PR_COUNT(benchmark));
    gate->recipes =
        pr_array_reserve(gate->recipes, &gate->recipe_capacity, number + 1, sizeof *gate->recipes);
    return &gate->recipes[number];
}

static double known_or(double value, double fallback)
{
    return isnan(value) ? fallback : value;
}

/* The record beats the policy. The share is NaN if neither has one. */
static Tolerance recorded_tolerance(const Options *options, const Run *run, const Measure *measure)
{
    Tolerance usual = {NAN, 0, true};
    bool is_schema_2 = follows_schema_2(options, run);
    for (size_t i = 0; run->tool == TOOL_RECORD && i < PR_COUNT(POLICY); i++) {
        if (strcmp(POLICY[i].metric, measure->metric) != 0) {
            continue;
        }
        if (is_schema_2) {
            usual = (Tolerance){POLICY[i].share, POLICY[i].amount, true};
        } else if (POLICY[i].is_in_schema_1) {
            usual.share = options->max_regression;
        }
    }
    if (!is_schema_2 && options->gate != GATE_AUTO) {
        return usual;
    }
    const Tolerance *own = &measure->tolerance;
    return (Tolerance){known_or(own->share, usual.share), known_or(own->amount, usual.amount),
                       known_or(own->is_gated, usual.is_gated)};
}

static double value_like(const History *history, const Run *run, const Measure *wanted)
{
    const Measure *measures = run_measures(history, run);
    for (size_t i = 0; i < run->measure_count; i++) {
        if (measures[i].use != USE_LISTED && measures[i].metric == wanted->metric &&
            measures[i].unit == wanted->unit) {
            return measures[i].value;
        }
    }
    return NAN;
}

static size_t baseline_size(const Baseline *baseline)
{
    return baseline->joined < BASELINE_RUNS ? baseline->joined : BASELINE_RUNS;
}

static double baseline_median(const Gate *gate, const Baseline *baseline, const Measure *measure)
{
    double values[BASELINE_RUNS];
    for (size_t i = 0; i < baseline_size(baseline); i++) {
        values[i] = value_like(gate->history, baseline->runs[i], measure);
    }
    return pr_quantile(values, baseline_size(baseline), 0.5);
}

/* The scatter of recent runs as a share of `level`; NaN if they are too few. */
static double noise_share(const Gate *gate, const Kind *kind, const Measure *measure, double level)
{
    double values[NOISE_RUNS];
    size_t count = kind->recent_count < NOISE_RUNS ? kind->recent_count : NOISE_RUNS;
    for (size_t i = 0; i < count; i++) {
        const Run *run = kind->recent[(kind->recent_count - count + i) % NOISE_RUNS];
        values[i] = value_like(gate->history, run, measure);
    }
    return count >= BASELINE_RUNS ? pr_noise(values, count) / fabs(level) : NAN;
}

/* Other tools state no limits, so their main metrics fail only on a jump that is beyond doubt. */
static bool is_gated_on_jumps(const Kind *kind, const Run *run, const Measure *measure)
{
    return run->tool != TOOL_RECORD && !measure->is_minor && measure->better != PR_BETTER_NEITHER &&
           kind->baseline.joined >= BASELINE_RUNS;
}

/* The config beats the record. The share is NaN if the measure is not gated. */
static Tolerance tolerance_of(const Gate *gate, const Kind *kind, const Run *run,
                              const Measure *measure)
{
    const Options *options = gate->options;
    const MetricRule *rule = options_threshold(options, run, measure);
    if (rule != NULL && !isnan(rule->share)) {
        return (Tolerance){rule->share, 0, true};
    }
    if (rule == NULL && !is_gated_on_jumps(kind, run, measure)) {
        return recorded_tolerance(options, run, measure);
    }
    double level = baseline_median(gate, &kind->baseline, measure);
    double noise = noise_share(gate, kind, measure, level);
    if (rule == NULL) {
        return (Tolerance){fmax(options->max_jump, NOISES_PER_JUMP * noise), 0, true};
    }
    if (isfinite(noise)) {
        return (Tolerance){fmax(options->min_change, rule->noises * noise), 0, true};
    }
    Tolerance recorded = recorded_tolerance(options, run, measure);
    return isnan(recorded.share) ? (Tolerance){options->max_jump, 0, true} : recorded;
}

static Breach breach_of(const Measure *measure)
{
    if (measure->value > measure->limit) {
        return BREACH_LIMIT;
    }
    double worse = worse_by(measure->better, measure->baseline, measure->value);
    bool is_exceeded = measure->baseline > 0 &&
                       worse / measure->baseline > measure->tolerance.share &&
                       worse > measure->tolerance.amount;
    if (!is_exceeded) {
        return BREACH_NONE;
    }
    return measure->tolerance.is_gated != 0 ? BREACH_BASELINE : BREACH_UNGATED;
}

/* Returns the gravest breach, and says whether any measure has a tolerance. */
static Breach judge_measures(const Gate *gate, const Kind *kind, const Run *run,
                             bool *has_tolerance)
{
    Breach gravest = BREACH_NONE;
    Measure *measures = run_measures(gate->history, run);
    for (size_t i = 0; i < run->measure_count; i++) {
        Measure *measure = &measures[i];
        if (measure->use == USE_LISTED) {
            continue;
        }
        measure->tolerance = tolerance_of(gate, kind, run, measure);
        if (!isnan(measure->tolerance.share)) {
            measure->baseline = baseline_median(gate, &kind->baseline, measure);
            *has_tolerance = true;
        }
        measure->breach = breach_of(measure);
        gravest = measure->breach > gravest ? measure->breach : gravest;
    }
    return gravest;
}

static Status status_in_schema_2(Gate *gate, const Run *run, Breach breach)
{
    size_t keys = cohort_key_count(&run->cohort);
    if (keys < COHORT_KEY_COUNT && (keys > 0 || run->is_schema_2)) {
        return STATUS_INFRA_ERROR;
    }
    const Recipes *recipes = recipes_of(gate, run);
    bool has_other_recipe =
        recipes->has_others ||
        (recipes->first != NULL && recipes->first != run->cohort.keys[COHORT_RECIPE]);
    if (run->baseline_runs == 0 && has_other_recipe) {
        return STATUS_RECIPE_MISMATCH;
    }
    if (breach == BREACH_LIMIT) {
        return STATUS_REGRESSION;
    }
    if (run->is_broken) {
        return STATUS_INFRA_ERROR;
    }
    if (run->baseline_runs == 0) {
        return keys > 0 ? STATUS_CALIBRATION_NEEDED : STATUS_PASS;
    }
    return breach == BREACH_BASELINE ? STATUS_REGRESSION : STATUS_PASS;
}

static Status status_of(Gate *gate, const Kind *kind, const Run *run)
{
    bool is_gated = run->tool == TOOL_RECORD;
    Breach breach = judge_measures(gate, kind, run, &is_gated);
    Status status = breach >= BREACH_BASELINE ? STATUS_FAIL : STATUS_PASS;
    if (follows_schema_2(gate->options, run)) {
        status = status_in_schema_2(gate, run, breach);
    } else if (!is_gated) {
        return STATUS_UNJUDGED;
    } else if (run->is_broken) {
        return STATUS_INFRA_ERROR;
    }
    /* Accepting a shift lifts neither a fixed limit nor a broken run. */
    bool can_be_accepted =
        status != STATUS_INFRA_ERROR && breach != BREACH_LIMIT && !run->is_broken;
    return run->is_accepted && can_be_accepted && status != STATUS_PASS ? STATUS_ACCEPTED : status;
}

static void approve_recipe(Gate *gate, const Run *run)
{
    const char *recipe = run->cohort.keys[COHORT_RECIPE];
    Recipes *recipes = recipes_of(gate, run);
    recipes->first = recipes->first != NULL ? recipes->first : recipe;
    recipes->has_others |= recipes->first != recipe;
}

/* Runs that fail here join a baseline if their writer passed them, but never outvote those that
 * passed: a regression would then become the baseline by lasting. */
static bool would_take_over(const Baseline *baseline, const Run *run)
{
    size_t passed = 0;
    for (size_t i = 0; i < baseline_size(baseline); i++) {
        passed += !status_fails(baseline->runs[i]->status);
    }
    const Run *displaced = baseline->runs[baseline->joined % BASELINE_RUNS];
    return status_fails(run->status) && passed == BASELINE_RUNS / 2 + 1 && displaced != NULL &&
           !status_fails(displaced->status);
}

static void update_baseline(Gate *gate, Baseline *baseline, Run *run)
{
    bool is_sound = run_is_on_main(run) && !status_fails(run->status);
    if (run->is_accepted && is_sound) {
        *baseline = (Baseline){.follows_acceptance = true};
    }
    /* A record's writer knows nothing of the acceptance, and goes on failing the new level. */
    run->is_reinstated = baseline->follows_acceptance && is_sound && run->tool == TOOL_RECORD;
    bool is_eligible = run->is_eligible || gate->options->gate == GATE_V1;
    bool has_cohort = cohort_key_count(&run->cohort) == COHORT_KEY_COUNT;
    if ((run->is_reinstated || (!run->has_failed && is_eligible)) &&
        !would_take_over(baseline, run) && (has_cohort || !follows_schema_2(gate->options, run))) {
        baseline->runs[baseline->joined++ % BASELINE_RUNS] = run;
    }
    if (!run->has_failed && run->is_approved && run->cohort.keys[COHORT_RECIPE] != NULL) {
        approve_recipe(gate, run);
    }
}

void gate_judge(const Options *options, History *history)
{
    Gate gate = {
        .options = options,
        .history = history,
        .cohorts = pr_dict_create(),
        .benchmarks = pr_dict_create(),
    };
    for (size_t i = 0; options->gate != GATE_NONE && i < history->run_count; i++) {
        Run *run = &history->runs[i];
        Kind *kind = kind_of(&gate, run);
        run->baseline_runs = baseline_size(&kind->baseline);
        run->status = status_of(&gate, kind, run);
        update_baseline(&gate, &kind->baseline, run);
        if (run_is_on_main(run)) {
            kind->recent[kind->recent_count++ % NOISE_RUNS] = run;
        }
    }
    pr_dict_destroy(gate.cohorts);
    pr_dict_destroy(gate.benchmarks);
    free(gate.kinds);
    free(gate.recipes);
}
