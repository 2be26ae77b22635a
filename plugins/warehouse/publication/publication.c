#include "warehouse/publication/publication.h"

#include "warehouse/publication/setup.h"
#include "warehouse/publication/sweep.h"

#include <stdlib.h>

#define KEY(name, label)                          \
    {                                             \
        name, PR_TEXT, label, .role = PR_ROLE_KEY \
    }
#define POINT_KEYS                                                                        \
    KEY("role", "Role"), KEY("run", "Run"), KEY("sweep", "Sweep"), KEY("point", "Point"), \
    {                                                                                     \
        "load", PR_TEXT, .label = "Load"                                                  \
    }

static const unsigned char RUNS_SQL[] = {
#include "plugins/warehouse/publication/runs.sql.inc"
};
static const unsigned char TRIALS_SQL[] = {
#include "plugins/warehouse/publication/trials.sql.inc"
};

/* The metrics follow the columns of these two. */
static const PrColumn TRIAL_COLUMNS[] = {
    POINT_KEYS,
    {"trial", PR_INT, "Trial", .role = PR_ROLE_KEY},
    {"from_mean", PR_REAL, "Throughput against the point's mean", .unit = "ratio"},
    {"source_file", PR_TEXT, .label = "File"},
};
static const PrColumn POINT_COLUMNS[] = {
    POINT_KEYS,
    {"level", PR_REAL, .label = "Rate or concurrency"},
    {"trials", PR_INT, .label = "Trials"},
    {"requests", PR_INT, .label = "Requests"},
    {"failed", PR_INT, "Failed", .better = PR_BETTER_LOWER},
    {"throughput_low", PR_REAL, "Lowest throughput", .unit = "tokens/s"},
    {"throughput_high", PR_REAL, "Highest throughput", .unit = "tokens/s"},
    {"variation", PR_REAL, "Spread", "ratio", .better = PR_BETTER_LOWER},
};
static const PrColumn CHANGE_COLUMNS[] = {
    POINT_KEYS,
    KEY("metric", "Metric"),
    {"baseline_run", PR_TEXT, .label = "Baseline run"},
    {"baseline", PR_REAL, .label = "Baseline"},
    {"candidate", PR_REAL, .label = "Candidate"},
    {"unit", PR_TEXT, .label = "Unit"},
    {"change", PR_REAL, "Change", .unit = "ratio"},
    {"margin", PR_REAL, "± (95%)", .unit = "ratio"},
    {"verdict", PR_TEXT, .label = "Verdict"},
};

static const char *const JUDGEMENTS[] = {[JUDGED_SAME] = "same",
                                         [JUDGED_UNSURE] = "not sure",
                                         [JUDGED_BETTER] = "better",
                                         [JUDGED_WORSE] = "worse"};

/* A query's result, row after row. Release `cells` with free(). */
typedef struct Result {
    size_t width;
    PrValue *cells;
    size_t capacity;
    size_t count;
} Result;

static bool take_rows(void *argument, const char *table, const PrValue *const *values, size_t count,
                      PrError *error)
{
    (void)table;
    (void)error;
    Result *result = argument;
    result->cells = pr_array_reserve(result->cells, &result->capacity,
                                     (result->count + count) * result->width, sizeof(PrValue));
    for (size_t row = 0; row < count; row++, result->count++) {
        for (size_t column = 0; column < result->width; column++) {
            result->cells[result->count * result->width + column] = values[column][row];
        }
    }
    return true;
}

static PrRow *open_table(PrSource *source, const char *name, const PrColumn *own, size_t count,
                         size_t metric_count)
{
    PrTableSpec *spec = pr_arena_allocate(pr_arena(source), 1, sizeof *spec);
    PrColumn *columns = pr_arena_allocate(pr_arena(source), count + metric_count, sizeof *columns);
    memcpy(columns, own, count * sizeof *columns);
    memcpy(columns + count, METRIC_COLUMNS, metric_count * sizeof *columns);
    *spec = (PrTableSpec){name, .columns = columns, .column_count = count + metric_count};
    return pr_row_open(source, spec);
}

static void put_keys(PrRow *row, const char *role, const SweepPoint *point)
{
    pr_row_text(row, "role", role);
    pr_row_text(row, "run", point->trials->run.text);
    pr_row_text(row, "sweep", point->sweep);
    pr_row_text(row, "point", point->name);
    pr_row_text(row, "load", point->load);
}

static void put_point(PrRow *points, PrRow *trials, const char *role, const SweepPoint *point)
{
    Spread throughput = point->metrics[METRIC_THROUGHPUT];
    put_keys(points, role, point);
    pr_row_number(points, "level", point->level);
    pr_row_number(points, "trials", (double)point->count);
    pr_row_number(points, "requests", point->requests);
    pr_row_number(points, "failed", point->failed);
    pr_row_number(points, "throughput_low", throughput.least);
    pr_row_number(points, "throughput_high", throughput.most);
    pr_row_number(points, "variation", throughput.deviation / throughput.mean);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        pr_row_number(points, METRIC_COLUMNS[metric].name, point->metrics[metric].mean);
    }
    pr_row_end(points);
    for (const Trial *trial = point->trials; trial < point->trials + point->count; trial++) {
        put_keys(trials, role, point);
        pr_row_put(trials, "trial", trial->number);
        pr_row_number(trials, "from_mean",
                      point->count > 1
                          ? relative_change(trial->metrics[METRIC_THROUGHPUT].real, throughput.mean)
                          : NAN);
        pr_row_put(trials, "source_file", trial->file);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            pr_row_put(trials, METRIC_COLUMNS[metric].name, trial->metrics[metric]);
        }
        pr_row_end(trials);
    }
}

static void put_changes(PrRow *row, const SweepPoint *point, const SweepPoint *before)
{
    for (Metric metric = 0; metric < METRIC_GPU_USE; metric++) {
        Difference difference = difference_of(point, before, metric);
        if (!isnan(difference.change)) {
            put_keys(row, "candidate", point);
            pr_row_text(row, "metric", METRIC_COLUMNS[metric].label);
            pr_row_text(row, "baseline_run", before->trials->run.text);
            pr_row_number(row, "baseline", before->metrics[metric].mean);
            pr_row_number(row, "candidate", point->metrics[metric].mean);
            pr_row_text(row, "unit", METRIC_COLUMNS[metric].unit);
            pr_row_number(row, "change", difference.change);
            pr_row_number(row, "margin", difference.margin);
            pr_row_text(row, "verdict", JUDGEMENTS[difference.judgement]);
            pr_row_end(row);
        }
    }
}

static void write_tables(PrSource *source, const Sweep *candidate, const Sweep *baseline)
{
    PrRow *points =
        open_table(source, POINTS_TABLE, POINT_COLUMNS, PR_COUNT(POINT_COLUMNS), METRIC_COUNT);
    PrRow *trials =
        open_table(source, TRIALS_TABLE, TRIAL_COLUMNS, PR_COUNT(TRIAL_COLUMNS), METRIC_COUNT);
    PrRow *changes = baseline->run != NULL ? open_table(source, CHANGES_TABLE, CHANGE_COLUMNS,
                                                        PR_COUNT(CHANGE_COLUMNS), 0)
                                           : NULL;
    for (size_t i = 0; i < candidate->count; i++) {
        const SweepPoint *before = sweep_find(baseline, &candidate->points[i]);
        put_point(points, trials, "candidate", &candidate->points[i]);
        if (before != NULL) {
            put_changes(changes, &candidate->points[i], before);
        }
    }
    for (size_t i = 0; i < baseline->count; i++) {
        put_point(points, trials, "baseline", &baseline->points[i]);
    }
}

/* Runs that name no case are alike if their workloads are. */
static bool is_same_case(const ServingRun *a, const ServingRun *b)
{
    return a->benchmark_case.text == b->benchmark_case.text &&
           (a->benchmark_case.text != NULL || a->workload.text == b->workload.text);
}

/* The run that the option `role` names. Without the option, the newest of the period, or with a
 * `successor` the one before it of the same case. */
static const ServingRun *choose_run(Context *context, const char *role, const Result *result,
                                    const ServingRun *successor)
{
    const ServingRun *runs = (const ServingRun *)result->cells;
    const PrPeriod *period = pr_period(context->source);
    const char *id = option(context, role);
    for (size_t i = 0; i < result->count; i++) {
        const ServingRun *run = &runs[i];
        PrTime time = run->finished_at.integer;
        bool is_default = successor != NULL ? run > successor && is_same_case(run, successor)
                                            : time >= period->start && time < period->end;
        if (id != NULL ? same(run->id.text, id) && run != successor : is_default) {
            return run;
        }
    }
    if (id != NULL) {
        pr_could_not_examine(context->source, NULL, PR_ABOUT({"run", id}),
                             pr_keep_format(context->source,
                                            "The %s %s is no %sserving run in the tables.", role,
                                            id, successor != NULL ? "other " : ""));
    }
    return NULL;
}

static bool write_for(Context *context, Session *session, const ServingRun *run,
                      const ServingRun *earlier)
{
    const char *const ids[] = {run->id.text, earlier != NULL ? earlier->id.text : NULL};
    SessionQuery query = {TRIALS_TABLE, (const char *)TRIALS_SQL, .runs = ids,
                          .run_count = earlier != NULL ? 2 : 1, .is_published = true};
    Result result = {.width = sizeof(Trial) / sizeof(PrValue)};
    const PrCoincidence *changes = NULL;
    bool ok =
        session_query(session, &query, &(PrReceiver){&result, .rows = take_rows}, context->error) &&
        (earlier == NULL || setup_changes(context, session, ids[1], ids[0], &changes));
    if (ok) {
        trials_align((Trial *)result.cells, result.count, run->id.text);
        Sweep candidate = sweep_of(run, (const Trial *)result.cells, result.count);
        Sweep baseline = sweep_of(earlier, (const Trial *)result.cells, result.count);
        pr_provenance(context->source, POINTS_TABLE, "candidate", run->id.text);
        if (baseline.run != NULL) {
            pr_provenance(context->source, POINTS_TABLE, "baseline", baseline.run->id.text);
        }
        write_tables(context->source, &candidate, &baseline);
        publication_findings(context->source, &candidate, &baseline, changes);
        free(candidate.points);
        free(baseline.points);
    }
    free(result.cells);
    return ok;
}

bool publication_write(Context *context, Session *session, Names runs)
{
    SessionQuery query = {"runs", (const char *)RUNS_SQL, .runs = runs.items,
                          .run_count = runs.count};
    Result result = {.width = sizeof(ServingRun) / sizeof(PrValue)};
    bool ok =
        session_query(session, &query, &(PrReceiver){&result, .rows = take_rows}, context->error);
    const ServingRun *candidate = ok ? choose_run(context, "candidate", &result, NULL) : NULL;
    ok =
        ok && (candidate == NULL || write_for(context, session, candidate,
                                              choose_run(context, "baseline", &result, candidate)));
    free(result.cells);
    return ok;
}
