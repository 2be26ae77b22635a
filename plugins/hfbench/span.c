#include "hfbench/span.h"

#include <stdlib.h>

enum { DEFAULT_DAYS = 30, NANOSECONDS_PER_MICROSECOND = 1000 };

static bool is_within_days(const Run *run, const PrPeriod *period, double days)
{
    return run->time == PR_NULL_INT || days == 0 ||
           run->time >= period->now - (PrTime)(days * (double)PR_DAY);
}

/* Other tools' files are named to be looked at, however old, so only records have a default. It
 * never hides them all. */
static double default_days(const History *history, const PrPeriod *period)
{
    const Run *newest = history_newest_record(history);
    bool is_recent = newest != NULL && is_within_days(newest, period, DEFAULT_DAYS);
    return is_recent && !period->is_set ? DEFAULT_DAYS : 0;
}

static void mark_newest(History *history)
{
    bool *has_newest = pr_allocate(history->lineage_count, sizeof *has_newest);
    for (size_t i = history->run_count; i-- > 0;) {
        Run *run = &history->runs[i];
        run->is_newest = run->is_past && run->lane == LANE_MAIN && !has_newest[run->lineage];
        has_newest[run->lineage] |= run->is_newest;
    }
    free(has_newest);
}

size_t span_mark(Analysis *analysis)
{
    const PrPeriod *period = pr_period(analysis->source);
    double record_days = default_days(&analysis->history, period);
    size_t listed = 0;
    for (size_t i = 0; i < analysis->history.run_count; i++) {
        Run *run = &analysis->history.runs[i];
        double days = !isnan(analysis->options.days) ? analysis->options.days
                      : run->tool == TOOL_RECORD     ? record_days
                                                     : 0;
        bool is_bound = run->time != PR_NULL_INT && period->is_set;
        run->is_listed = is_within_days(run, period, days);
        run->is_charted =
            run->is_listed &&
            (!is_bound || (run->time >= period->previous_start && run->time < period->end));
        run->is_reported = run->is_charted && (!is_bound || run->time >= period->start);
        run->is_past = !is_bound || run->time < period->end;
        listed += run->is_listed;
    }
    mark_newest(&analysis->history);
    size_t older = analysis->history.run_count - listed;
    if (older > 0) {
        pr_note(analysis->source, listed > 0 ? PR_INFO : PR_WARNING, NULL, 0,
                "runs too old to be shown: %zu; days = 0 shows them all", older);
    }
    return listed;
}

/* As pandas prints it, since scripts may read the line. */
static void append_time(PrBuffer *line, PrTime time)
{
    PrTime microseconds = (time % PR_SECOND + PR_SECOND) % PR_SECOND / NANOSECONDS_PER_MICROSECOND;
    pr_append_time(line, time, NULL, "%Y-%m-%d %H:%M:%S");
    if (microseconds > 0) {
        pr_append_format(line, ".%06d", (int)microseconds);
    }
    pr_append(line, pr_text_of("+00:00"));
}

static void add_name(PrDict *names, const char *name)
{
    if (name != NULL) {
        number_texts(names, &name, 1);
    }
}

void span_announce(const Analysis *analysis)
{
    PrDict *models = pr_dict_create();
    PrDict *gpus = pr_dict_create();
    PrTime first = PR_NULL_INT;
    PrTime last = PR_NULL_INT;
    size_t count = 0;
    for (size_t i = 0; i < analysis->history.run_count; i++) {
        const Run *run = &analysis->history.runs[i];
        if (run->is_listed && run->tool == TOOL_RECORD) {
            add_name(models, run->model);
            add_name(gpus, run->gpu);
            first = first != PR_NULL_INT ? first : run->time;
            last = run->time;
            count++;
        }
    }
    PrBuffer line = {0};
    pr_append_format(&line, "Loaded %zu records across %zu model(s), %zu GPU type(s)", count,
                     pr_dict_count(models), pr_dict_count(gpus));
    if (first != PR_NULL_INT) {
        pr_append(&line, pr_text_of(", date range: "));
        append_time(&line, first);
        pr_append(&line, pr_text_of(" \u2192 "));
        append_time(&line, last);
    }
    bool is_wanted =
        !pr_is_quiet(analysis->source) || pr_option_flag(analysis->source, "script_lines");
    if (count > 0 && is_wanted) {
        pr_print(analysis->source, (PrText){line.data, line.size});
    }
    free(line.data);
    pr_dict_destroy(models);
    pr_dict_destroy(gpus);
}
