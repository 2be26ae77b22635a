#include "hfbench/gaps.h"

#include "hfbench/facts.h"
#include "hfbench/findings.h"
#include "hfbench/gate.h"
#include "hfbench/wording.h"

#include <stdlib.h>

#define RULE_STOPPED "benchmark-stopped"

enum {
    SHORTEST_REST_DAYS = 7,
    USUAL_RUNS = 5,  /* what most of these had is expected */
    MISSED_TURNS = 3 /* a benchmark has stopped after so many times its longest recent pause */
};

static bool is_judged(const Run *run)
{
    return run->is_reported && (run->is_on_trial || run->is_newest) && !run->is_broken;
}

/* The newest point of the line from before `run`, as a count of points; 0 if there is none. */
static size_t points_before(const Series *series, const Run *run)
{
    size_t count = series->length;
    while (count > 0 && series->line[count - 1]->run > run) {
        count--;
    }
    return count;
}

/* A metric that came only now and then is not missed, nor one that ended long ago. */
static bool is_expected(const Series *series, const Run *run)
{
    size_t count = points_before(series, run);
    if (count == 0) {
        return false;
    }
    const Run *last = series->line[count - 1]->run;
    size_t had = 0;
    while (had < count && last->turn - series->line[count - 1 - had]->run->turn < USUAL_RUNS) {
        had++;
    }
    size_t runs = last->turn < USUAL_RUNS ? last->turn : USUAL_RUNS;
    return 2 * had > runs && last->acceptances == run->acceptances && !is_long_ago(last, run->time);
}

/* In any unit, since a change of unit starts another series. */
static bool has_metric(const History *history, const Run *run, const char *metric)
{
    const Measure *measures = run_measures(history, run);
    for (size_t i = 0; i < run->measure_count; i++) {
        if (measures[i].metric == metric) {
            return true;
        }
    }
    return false;
}

static void add_gap(Analysis *analysis, Run *run, const Series *series)
{
    analysis->gaps = pr_array_append(analysis->gaps, analysis->gap_count, sizeof(Gap));
    analysis->gaps[analysis->gap_count++] = (Gap){run, series};
    if (run->status != STATUS_UNJUDGED && !status_fails(run->status)) {
        run->status = STATUS_INCOMPLETE;
    }
}

void gaps_find(Analysis *analysis)
{
    History *history = &analysis->history;
    for (size_t i = 0; i < history->run_count; i++) {
        Run *run = &history->runs[i];
        const Group *group = &analysis->groups.items[analysis->groups.of_run[i]];
        if (!is_judged(run)) {
            continue;
        }
        size_t known = analysis->gap_count;
        for (size_t j = group->first_series; j < group->first_series + group->series_count; j++) {
            const Series *series = &analysis->series.items[j];
            if (!has_metric(history, run, series->latest->measure->metric) &&
                is_expected(series, run)) {
                add_gap(analysis, run, series);
            }
        }
        if (run->measure_count == 0 && analysis->gap_count == known) {
            add_gap(analysis, run, NULL);
        }
    }
}

static void report_gap(const Analysis *analysis, Gap gap)
{
    const Group *group =
        &analysis->groups.items[analysis->groups.of_run[gap.run - analysis->history.runs]];
    const char *metric = gap.series != NULL ? gap.series->name : NULL;
    PrEntity lane = gap.run->is_newest ? NO_ENTITY : (PrEntity){"lane", word_lane(gap.run)};
    pr_could_not_examine(analysis->source, NULL, facts_about(analysis, group, metric, lane),
                         pr_keep_format(analysis->source, "%s has no %s, so it was not checked.",
                                        word_run(group, gap.run),
                                        metric != NULL ? metric : "results"));
}

/* The longest of the recent pauses between a series' runs; 0 if they are too few to tell. */
static PrTime longest_pause(const Series *series)
{
    PrTime longest = 0;
    if (series->length <= USUAL_RUNS || series->line[0]->run->time == PR_NULL_INT) {
        return 0;
    }
    for (size_t i = series->length - USUAL_RUNS; i < series->length; i++) {
        PrTime pause = series->line[i]->run->time - series->line[i - 1]->run->time;
        longest = pause > longest ? pause : longest;
    }
    return longest;
}

/* One benchmark that stops while others go on. */
static void judge_silence(const Analysis *analysis, const Group *group)
{
    const Series *series = &analysis->series.items[group->first_series];
    PrTime pause = longest_pause(series);
    const PrEntity *about = facts_about(analysis, group, NULL, NO_ENTITY);
    if (pause == 0 || group->last_on_main == NULL) {
        return;
    }
    PrTime last = group->last_on_main->time;
    PrTime silence = analysis->groups.last_time - last;
    if (group->is_retired || silence / MISSED_TURNS <= pause || silence < 2 * PR_DAY) {
        pr_examined(analysis->source, RULE_STOPPED, about);
        return;
    }
    PrFact fact = {
        .says = {PR_WARNING, RULE_STOPPED, group_phrase(group),
                 pr_keep_format(analysis->source,
                                "%s last ran on %s. Other benchmarks ran %s longer.",
                                group_phrase(group), word_day(analysis, last),
                                pr_counted(silence / PR_DAY, "day")),
                 "See whether its job still runs. If it was removed on purpose, mute this finding.",
                 .chart = "series"},
        .trouble = "stopped running",
        .about = about,
        .start = last,
        .end = analysis->groups.last_time,
    };
    pr_report(analysis->source, &fact);
}

/* How long all benchmarks may rest: over a weekend and its holidays, or as their pauses suggest. */
static PrTime allowed_rest(const Analysis *analysis)
{
    PrTime pause = 0;
    for (size_t i = 0; i < analysis->series.count; i++) {
        const Series *series = &analysis->series.items[i];
        PrTime own = series->group->is_retired ? 0 : longest_pause(series);
        pause = own > 0 && (pause == 0 || own < pause) ? own : pause;
    }
    if (pause == 0 || pause > REMEMBERED_DAYS * PR_DAY / MISSED_TURNS) {
        return REMEMBERED_DAYS * PR_DAY;
    }
    return MISSED_TURNS * pause > SHORTEST_REST_DAYS * PR_DAY ? MISSED_TURNS * pause
                                                              : SHORTEST_REST_DAYS * PR_DAY;
}

/* With a period the host says when there is no data. Whoever asks for all days, or for one commit,
 * is not asking about the present. */
static void judge_store(const Analysis *analysis)
{
    const PrPeriod *period = pr_period(analysis->source);
    const Run *newest = history_newest_record(&analysis->history);
    if (newest == NULL || period->is_set || analysis->options.days == 0 ||
        analysis->options.commit != NULL) {
        return;
    }
    if (newest->time >= period->now - allowed_rest(analysis)) {
        pr_examined(analysis->source, RULE_STOPPED, NULL);
        return;
    }
    const char *message =
        pr_keep_format(analysis->source, "The benchmarks last ran on %s, %s ago.",
                       word_day(analysis, newest->time),
                       pr_counted(period->now / PR_DAY - newest->time / PR_DAY, "day"));
    pr_report(analysis->source,
              &(PrFact){.says = {PR_WARNING, RULE_STOPPED, "The benchmarks", message,
                                 "See whether their job still runs. For an archive, set days = 0.",
                                 .chart = "series"},
                        .trouble = "stopped running",
                        .start = newest->time,
                        .end = period->now});
    if (is_long_ago(newest, period->now) && analysis->options.gate != GATE_NONE) {
        pr_could_not_examine(analysis->source, "gate", NULL,
                             "There is no recent run to check for regressions.");
    }
}

void findings_of_gaps(const Analysis *analysis)
{
    judge_store(analysis);
    for (size_t i = 0; i < analysis->gap_count; i++) {
        report_gap(analysis, analysis->gaps[i]);
    }
    for (size_t i = 0; i < analysis->groups.count; i++) {
        if (analysis->groups.items[i].series_count > 0) {
            judge_silence(analysis, &analysis->groups.items[i]);
        }
    }
}
