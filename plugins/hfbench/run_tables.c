/* The tables with a row for each run, or for each of its measures. */
#include "hfbench/gate.h"
#include "hfbench/tables.h"
#include "hfbench/wording.h"

/* Every row starts with the same cells, which describe the run. */
enum { RUN_CELLS = 10, MOST_OWN_CELLS = 8 };

typedef struct Rows {
    const Analysis *analysis;
    PrTable *table;
    PrValue cells[RUN_CELLS + MOST_OWN_CELLS];
} Rows;

typedef void (*RunWriter)(Rows *rows, const Run *run);

static void start_run(Rows *rows, const Run *run, const Group *group)
{
    const PrValue cells[RUN_CELLS] = {
        pr_int(run->time),
        pr_text(run->model),
        pr_text(run->gpu),
        pr_text(group->variant),
        pr_text(short_commit(run->commit)),
        pr_text(run->commit),
        pr_text(word_lane(run)),
        pr_int(!run->has_failed),
        pr_text(status_name(run->status)),
        pr_text(run->file),
    };
    memcpy(rows->cells, cells, sizeof cells);
}

static void add_row(Rows *rows, const PrValue *own, size_t count)
{
    memcpy(rows->cells + RUN_CELLS, own, count * sizeof *own);
    pr_add_row(rows->table, rows->cells);
}

static void write_records(Rows *rows, const Run *run)
{
    static const char *const DIRECTIONS[] = {
        [PR_BETTER_HIGHER] = "higher", [PR_BETTER_LOWER] = "lower"};
    const Measure *measures = run_measures(&rows->analysis->history, run);
    for (size_t i = 0; i < run->measure_count; i++) {
        const Measure *measure = &measures[i];
        const PrValue own[] = {pr_text(measure->metric), pr_real(measure->value),
                               pr_text(measure->unit), pr_text(DIRECTIONS[measure->better])};
        if (measure->use != USE_COMPARED) {
            add_row(rows, own, PR_COUNT(own));
        }
    }
}

static bool measure_fails(const Run *run, const Measure *measure)
{
    return status_fails(run->status) && measure->breach >= BREACH_BASELINE;
}

static const char *failing_metrics(const Analysis *analysis, const Run *run)
{
    const Measure *measures = run_measures(&analysis->history, run);
    PrBuffer text = {0};
    for (size_t i = 0; i < run->measure_count; i++) {
        if (measure_fails(run, &measures[i])) {
            pr_append_format(&text, "%s%s", text.size > 0 ? ", " : "", measures[i].metric);
        }
    }
    return keep_text(pr_buffer_intern(&text));
}

static void write_run(Rows *rows, const Run *run)
{
    const PrValue own[] = {
        pr_int(run->is_eligible),
        pr_int(run->status != STATUS_UNJUDGED ? (int64_t)run->baseline_runs : PR_NULL_INT),
        pr_text(failing_metrics(rows->analysis, run)),
        pr_int(run->is_on_trial),
        pr_int(run->samples > 0 ? run->samples : PR_NULL_INT),
        pr_text(run_url(rows->analysis, run)),
    };
    add_row(rows, own, PR_COUNT(own));
}

static void write_gate(Rows *rows, const Run *run)
{
    const Measure *measures = run_measures(&rows->analysis->history, run);
    for (size_t i = 0; run->status != STATUS_UNJUDGED && i < run->measure_count; i++) {
        const Measure *measure = &measures[i];
        const PrValue own[] = {
            pr_text(measure->metric),
            pr_real(measure->value),
            pr_text(measure->unit),
            pr_real(measure->baseline),
            pr_real(relative_change(measure->baseline, measure->value)),
            pr_real(measure->tolerance.share),
            pr_int(measure->breach != BREACH_NONE),
            pr_int(measure_fails(run, measure)),
        };
        if (!isnan(measure->tolerance.share) || measure->breach != BREACH_NONE) {
            add_row(rows, own, PR_COUNT(own));
        }
    }
}

static void write_table(const Analysis *analysis, const char *name, RunWriter write)
{
    Rows rows = {analysis, .table = pr_table_open(analysis->source, name, NULL, 0)};
    for (size_t i = 0; i < analysis->history.run_count; i++) {
        const Run *run = &analysis->history.runs[i];
        if (run->is_listed) {
            start_run(&rows, run, &analysis->groups.items[analysis->groups.of_run[i]]);
            write(&rows, run);
        }
    }
}

void tables_write_runs(const Analysis *analysis)
{
    write_table(analysis, "records", write_records);
    if (pr_table_is_wanted(analysis->source, "runs")) {
        write_table(analysis, "runs", write_run);
    }
    if (pr_table_is_wanted(analysis->source, "gate")) {
        write_table(analysis, "gate", write_gate);
    }
}
