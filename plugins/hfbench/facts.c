#include "hfbench/facts.h"

enum { RUNS_SHOWN_BEFORE = 30 };

const PrEntity *facts_about(const Analysis *analysis, const Group *group, const char *metric,
                            PrEntity extra)
{
    const PrEntity about[] = {
        {"benchmark", group->model},
        {"gpu_type", group->gpu},
        {"variant", group->variant},
        {"metric", metric},
        extra,
        NO_ENTITY,
    };
    return memcpy(pr_arena_allocate(pr_arena(analysis->source), 1, sizeof about), about,
                  sizeof about);
}

static PrEvidence evidence_of(const Analysis *analysis, const Series *series, size_t index)
{
    size_t first = index > RUNS_SHOWN_BEFORE ? index - RUNS_SHOWN_BEFORE : 0;
    size_t count = series->length - first;
    PrTime *times = pr_arena_allocate(pr_arena(analysis->source), count, sizeof *times);
    double *values = pr_arena_allocate(pr_arena(analysis->source), count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        times[i] = series->line[first + i]->run->time;
        values[i] = series->line[first + i]->measure->value;
    }
    return (PrEvidence){series->name, series->latest->measure->unit,
                        times[0] != PR_NULL_INT ? times : NULL, values, count};
}

/* The host, if every run from `index` on had the same. */
static const PrEntity *sole_host(const Analysis *analysis, const Series *series, size_t index)
{
    const char *host = series->line[index]->run->host;
    for (size_t i = index; i < series->length; i++) {
        if (series->line[i]->run->host != host) {
            return NULL;
        }
    }
    PrEntity *hosts = pr_arena_allocate(pr_arena(analysis->source), 2, sizeof *hosts);
    hosts[0] = (PrEntity){"node", host};
    return hosts;
}

void facts_set_figures(const Analysis *analysis, PrFact *fact, const Measure *measure,
                       double before, double after)
{
    PrFigures *figures = pr_arena_allocate(pr_arena(analysis->source), 1, sizeof *figures);
    *figures = (PrFigures){after, before, measure->unit};
    fact->figures = figures;
    double step = fabs(after - before);
    fact->says.weight = step > 0 ? step / (step + fabs(before)) : 0;
    double loss = worse_by(measure->better, before, after);
    if (loss > 0) {
        fact->impact.share = fmin(loss / fabs(before), 1);
    }
}

static PrTime known_time(const Run *run)
{
    return run->time != PR_NULL_INT ? run->time : 0;
}

const char *facts_chart(const Analysis *analysis, const Series *series)
{
    return series->has_chart
               ? pr_keep_format(analysis->source, "history/%s/%s", series->benchmark, series->name)
               : "series";
}

PrFact facts_of_move(const Analysis *analysis, const Series *series, size_t index, double before,
                     double after)
{
    PrFact fact = {
        .says.subject = group_phrase(series->group),
        .says.chart = facts_chart(analysis, series),
        .about = facts_about(analysis, series->group, series->name, NO_ENTITY),
        .concerns = sole_host(analysis, series, index),
        .start = known_time(series->line[index]->run),
        .end = known_time(series->line[series->length - 1]->run),
        .evidence = evidence_of(analysis, series, index),
    };
    facts_set_figures(analysis, &fact, series->latest->measure, before, after);
    return fact;
}

const char *facts_advice_on(const Analysis *analysis, const PrCoincidence *coincidences)
{
    if (coincidences->field == NULL) {
        return NULL;
    }
    return pr_keep_format(
        analysis->source,
        "Run it again with %s %s in place of %s, to see whether that is the cause.",
        coincidences->field, coincidences->before, coincidences->after);
}

void facts_relate_hosts(const Analysis *analysis)
{
    for (size_t i = 0; i < analysis->history.run_count; i++) {
        const Run *run = &analysis->history.runs[i];
        if (run->is_charted && run->host != NULL && run->time != PR_NULL_INT) {
            const Group *group = &analysis->groups.items[analysis->groups.of_run[i]];
            const PrEntity hosts[] = {{"node", run->host}, NO_ENTITY};
            pr_relate(analysis->source, (PrEntity){"benchmark", group->model}, hosts, run->time,
                      run->time + PR_SECOND);
        }
    }
}
