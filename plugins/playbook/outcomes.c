#include "playbook/outcomes.h"

#include "lib/warehouse/lengths.h"

static const unsigned char SERVING_SQL[] = {
#include "plugins/playbook/queries/serving.sql.inc"
};
static const unsigned char TRAINING_SQL[] = {
#include "plugins/playbook/queries/training.sql.inc"
};
static const unsigned char WAITS_SQL[] = {
#include "plugins/playbook/queries/waits.sql.inc"
};
static const unsigned char WINDOWS_SQL[] = {
#include "plugins/playbook/queries/request_windows.sql.inc"
};

/* The three outcome queries start alike. */
enum { POINT_NAME = 1, POINT_SCALE, POINT_COUNT, POINT_BASIS, POINT_FIGURES };
enum {
    SERVING_ERRORS = POINT_FIGURES,
    SERVING_P99,
    SERVING_P99_SPREAD,
    SERVING_MEDIAN,
    SERVING_MEAN,
    SERVING_JITTER,
    SERVING_TPOT,
    SERVING_P99_TTFT,
    SERVING_P99_TTFT_SPREAD,
    SERVING_TTFT,
    SERVING_TOKENS,
    SERVING_TOKENS_SPREAD,
    SERVING_REQUESTS,
    SERVING_REQUESTS_SPREAD,
    SERVING_GPUS
};
enum { TRAINING_TOKENS = POINT_FIGURES, TRAINING_STEPS, TRAINING_WALL, TRAINING_FAILURES };
enum { WAITS_P95 = POINT_FIGURES, WAITS_P95_SPREAD, WAITS_MEAN, WAITS_MEAN_SPREAD, WAITS_GPUS };
enum {
    WINDOW_ORIGIN = 1,
    WINDOW_BIN,
    WINDOW_SECONDS,
    WINDOW_P99,
    WINDOW_MEAN,
    WINDOW_P99_TTFT,
    WINDOW_ERRORS,
    WINDOW_TOKENS,
    WINDOW_REQUESTS
};

/* A gap of so many standard errors is not put down to chance. */
static const double BEYOND_CHANCE = 3;

typedef struct Measure {
    const char *title;
    const char *unit;
    Activity activity;
    size_t column;
    const char *threshold; /* NULL if it is never judged alone */
    size_t spread;         /* a column; 0 for none */
    size_t window;         /* the column of request_windows.sql; 0 for none */
} Measure;

static const Measure MEASURES[OUTCOME_COUNT] = {
    [REQUEST_FAILURES] = {"Failed requests", "ratio", SERVING, SERVING_ERRORS, "error_rate",
                          .window = WINDOW_ERRORS},
    [P99_LATENCY] = {"p99 latency", "ms", SERVING, SERVING_P99, "p99_ratio", SERVING_P99_SPREAD,
                     WINDOW_P99},
    [MEAN_LATENCY] = {"Mean latency", "ms", SERVING, SERVING_MEAN, "time_growth", SERVING_JITTER,
                      WINDOW_MEAN},
    [MEDIAN_LATENCY] = {"Median latency", "ms", SERVING, .column = SERVING_MEDIAN},
    [TOKEN_TIME] = {"Time per output token", "ms", SERVING, SERVING_TPOT,
                    .threshold = "time_growth"},
    [P99_FIRST_TOKEN] = {"p99 time to first token", "ms", SERVING, SERVING_P99_TTFT, "ttft_ratio",
                         SERVING_P99_TTFT_SPREAD, WINDOW_P99_TTFT},
    [MEDIAN_FIRST_TOKEN] = {"Median time to first token", "ms", SERVING, SERVING_TTFT,
                            .threshold = "ttft_ratio"},
    [SERVED_TOKENS] = {"Tokens per second", NULL, SERVING, SERVING_TOKENS, "throughput_drop",
                       SERVING_TOKENS_SPREAD, WINDOW_TOKENS},
    [SERVED_REQUESTS] = {"Requests per second", NULL, SERVING, SERVING_REQUESTS, "throughput_drop",
                         SERVING_REQUESTS_SPREAD, WINDOW_REQUESTS},
    [SERVING_GPU_USE] = {"GPU utilization", "%", SERVING, .column = SERVING_GPUS},
    [TRAINED_TOKENS] = {"Tokens per second", NULL, TRAINING, TRAINING_TOKENS,
                        .threshold = "throughput_drop"},
    [TRAINED_STEPS] = {"Steps per second", NULL, TRAINING, TRAINING_STEPS,
                       .threshold = "throughput_drop"},
    [WALL_TIME] = {"Wall time per step", "s", TRAINING, TRAINING_WALL, .threshold = "time_growth"},
    [STEP_FAILURES] = {"Failed or repeated steps", "ratio", TRAINING, TRAINING_FAILURES,
                       .threshold = "error_rate"},
    [P95_WAIT] = {"p95 wait", "s", WAITING, WAITS_P95, "wait_ratio", .spread = WAITS_P95_SPREAD},
    [MEAN_WAIT] = {"Mean wait", "s", WAITING, WAITS_MEAN, "wait_ratio",
                   .spread = WAITS_MEAN_SPREAD},
    [WAITING_GPUS] = {"GPUs asked for", NULL, WAITING, .column = WAITS_GPUS},
};

bool outcomes_fetch(Comparison *comparison, PrError *error)
{
    const SessionQuery queries[ACTIVITY_COUNT] = {
        [SERVING] = {"serving", .sql = (const char *)SERVING_SQL},
        [TRAINING] = {"training", .sql = (const char *)TRAINING_SQL},
        [WAITING] = {"waits", .sql = (const char *)WAITS_SQL}};
    bool ok = true;
    for (size_t i = 0; ok && i < ACTIVITY_COUNT; i++) {
        ok = comparison_fetch(comparison, queries[i], &comparison->points[i], error);
    }
    return ok;
}

Activity outcome_activity(Outcome outcome)
{
    return MEASURES[outcome].activity;
}

/* The workloads that a run served at the concurrency of `point`. Release `items` with free(). */
static Names workloads_beside(const Comparison *comparison, const PrValue *point, Role role)
{
    const Rows *points = &comparison->points[SERVING];
    Names names = {0};
    for (size_t i = 0; i < points->count; i++) {
        const PrValue *row = rows_at(points, i);
        if (row_is_of(comparison, row, role) && row[POINT_NAME].text != NULL &&
            row[POINT_SCALE].text == point[POINT_SCALE].text) {
            names_add(&names, row[POINT_NAME].text);
        }
    }
    return names;
}

/* What another run calls the workload of `point`, whose measured lengths may differ there. */
static const char *workload_in(const Comparison *comparison, const PrValue *point, Role role)
{
    const char *name = point[POINT_NAME].text;
    if (role == RUN || point_without_lengths(name) == name) {
        return name;
    }
    Names ours = workloads_beside(comparison, point, RUN);
    Names theirs = workloads_beside(comparison, point, role);
    const char *counterpart = point_counterpart(name, ours, theirs);
    free(ours.items);
    free(theirs.items);
    return counterpart != NULL ? counterpart : name;
}

static double cell_at(const Comparison *comparison, Activity activity, const PrValue *point,
                      Role role, size_t column)
{
    if (point == NULL) {
        return NAN;
    }
    const Rows *points = &comparison->points[activity];
    const char *name =
        activity == SERVING ? workload_in(comparison, point, role) : point[POINT_NAME].text;
    for (size_t i = 0; i < points->count; i++) {
        const PrValue *row = rows_at(points, i);
        if (row_is_of(comparison, row, role) && row[POINT_NAME].text == name &&
            row[POINT_SCALE].text == point[POINT_SCALE].text) {
            return row[column].real;
        }
    }
    return NAN;
}

double outcome_value(const Comparison *comparison, Outcome outcome, const PrValue *point, Role role)
{
    return cell_at(comparison, MEASURES[outcome].activity, point, role, MEASURES[outcome].column);
}

static bool is_failure_rate(Outcome outcome)
{
    return outcome == REQUEST_FAILURES || outcome == STEP_FAILURES;
}

static bool is_beyond_chance(const Comparison *comparison, Outcome outcome, const PrValue *point,
                             double value, double before)
{
    const Measure *measure = &MEASURES[outcome];
    double count = point[POINT_COUNT].real;
    double count_before = cell_at(comparison, measure->activity, point, BASELINE, POINT_COUNT);
    double spread = measure->spread != 0
                        ? cell_at(comparison, measure->activity, point, BASELINE, measure->spread)
                        : NAN;
    if (is_failure_rate(outcome)) {
        /* Laplace's estimate, since a baseline without failures could have had one. */
        double rate = (before * count_before + 1) / (count_before + 2);
        spread = sqrt(rate * (1 - rate));
    }
    double error = spread * sqrt(1 / count + 1 / count_before);
    return !isfinite(error) || fabs(value - before) >= BEYOND_CHANCE * error;
}

Figure outcome_figure(const Comparison *comparison, Outcome outcome, const PrValue *point)
{
    const Measure *measure = &MEASURES[outcome];
    double value = outcome_value(comparison, outcome, point, RUN);
    double before = outcome_value(comparison, outcome, point, BASELINE);
    before = isnan(before) && is_failure_rate(outcome) ? 0 : before;
    const char *const RECORDS[] = {"requests", "steps", "scheduler_events"};
    Signal shown = {.title = measure->title,
                    .metrics = point != NULL ? point[POINT_BASIS].text : RECORDS[measure->activity],
                    .unit = measure->unit};
    Figure figure = figure_of(&shown, track_of(value), track_of(before));
    figure.is_speed = outcome == TRAINED_TOKENS || outcome == TRAINED_STEPS ||
                      outcome == SERVED_TOKENS || outcome == SERVED_REQUESTS;
    if (measure->threshold == NULL || point == NULL) {
        return figure;
    }
    figure.verdict =
        verdict_by_rule(comparison_signal(comparison, measure->threshold), value, before);
    bool is_brief = measure->activity == WAITING &&
                    value < before + comparison_threshold(comparison, "wait_seconds");
    if (figure.verdict == SUPPORTED &&
        (is_brief || !is_beyond_chance(comparison, outcome, point, value, before))) {
        figure.verdict = NOT_SUPPORTED;
    }
    return figure;
}

const PrValue *outcome_worst_point(const Comparison *comparison, Outcome outcome)
{
    if (MEASURES[outcome].threshold == NULL) {
        return NULL;
    }
    const Rows *points = &comparison->points[MEASURES[outcome].activity];
    bool should_be_high =
        comparison_signal(comparison, MEASURES[outcome].threshold)->rule == RULE_FALLS;
    const PrValue *worst = NULL;
    Verdict worst_verdict = NO_DATA;
    double worst_gap = INFINITY;
    for (size_t i = 0; i < points->count; i++) {
        const PrValue *point = rows_at(points, i);
        if (!row_is_of(comparison, point, RUN)) {
            continue;
        }
        Figure figure = outcome_figure(comparison, outcome, point);
        double value = figure.value.values[OVERALL];
        double before = figure.reference.values[OVERALL];
        double ratio = should_be_high ? before / value : value / before;
        double gap = is_failure_rate(outcome) ? value - before : ratio;
        if (figure.verdict != worst_verdict ? figure.verdict > worst_verdict : gap > worst_gap) {
            worst = point;
            worst_verdict = figure.verdict;
            worst_gap = gap;
        }
    }
    return worst;
}

bool outcome_fetch_at(const Comparison *comparison, SessionQuery query, const PrValue *point,
                      EngineParameter extra, Rows *rows, PrError *error)
{
    const char *workload = point[POINT_NAME].text;
    const char *concurrency = point[POINT_SCALE].text;
    EngineParameter parameters[] = {
        {"workload_point", PR_TEXT, pr_text(workload != NULL ? workload : "")},
        {"concurrency_point", PR_TEXT, pr_text(concurrency != NULL ? concurrency : "")},
        extra};
    query.parameters = parameters;
    query.parameter_count = PR_COUNT(parameters);
    return comparison_fetch(comparison, query, rows, error);
}

static bool add_request_windows(const Comparison *comparison, size_t column, const PrValue *point,
                                Figure *figure, PrError *error)
{
    Rows rows = {0};
    bool ok = outcome_fetch_at(
        comparison, (SessionQuery){"request_windows", .sql = (const char *)WINDOWS_SQL}, point,
        (EngineParameter){"bins", PR_INT, pr_int(BIN_COUNT)}, &rows, error);
    for (size_t i = 0; i < rows.count; i++) {
        const PrValue *row = rows_at(&rows, i);
        size_t bin = (size_t)fmin(row[WINDOW_BIN].real, BIN_COUNT - 1);
        bool is_last = i + 1 == rows.count || rows_at(&rows, i + 1)[0].text != row[0].text;
        if (is_last && figure->is_speed) {
            continue; /* the run ended within this window */
        }
        if (row_is_of(comparison, row, RUN)) {
            figure->value.values[bin] = row[column].real;
            figure->windows = (Windows){row[WINDOW_ORIGIN].integer, row[WINDOW_SECONDS].real};
        } else if (row_is_of(comparison, row, BASELINE)) {
            figure->reference.values[bin] = row[column].real;
        }
    }
    free(rows.cells);
    return ok;
}

bool outcome_add_timeline(const Comparison *comparison, Outcome outcome, const PrValue *point,
                          Figure *figure, PrError *error)
{
    const Measure *measure = &MEASURES[outcome];
    if (point == NULL) {
        return true;
    }
    if (measure->window != 0) {
        return add_request_windows(comparison, measure->window, point, figure, error);
    }
    bool is_wait = measure->activity == WAITING;
    if (!is_wait && outcome != TRAINED_TOKENS && outcome != TRAINED_STEPS) {
        return true;
    }
    const Signal *signal = is_wait                     ? &WAIT_TIMELINE
                           : outcome == TRAINED_TOKENS ? &TOKEN_TIMELINE
                                                       : &STEP_TIMELINE;
    figure->timeline_title = signal->title;
    Track *tracks[] = {[RUN] = &figure->value, [BASELINE] = &figure->reference};
    for (Role role = RUN; role <= BASELINE; role++) {
        Track course = tracks_overall(comparison, signal, role, BLEND_SUM);
        for (size_t bin = 0; bin < BIN_COUNT; bin++) {
            double value = course.values[bin];
            double per_second = outcome == TRAINED_TOKENS ? 1000 * value : 1000 / value;
            tracks[role]->values[bin] = is_wait ? value : per_second;
        }
    }
    return true;
}

const char *outcome_where(Outcome outcome, const PrValue *point)
{
    if (point == NULL || MEASURES[outcome].activity != SERVING) {
        return "";
    }
    const char *workload = point[POINT_NAME].text;
    const char *concurrency = point[POINT_SCALE].text;
    if (concurrency == NULL) {
        return workload != NULL ? pr_intern_format(" That was with %s.", workload) : "";
    }
    return pr_intern_format(" That was at concurrency %s%s%s.", concurrency,
                            workload != NULL ? " with " : "", workload != NULL ? workload : "");
}
