/* A finding for each lasting change. */
#include "hfbench/findings.h"
#include "hfbench/wording.h"

static const char *word_time(const Analysis *analysis, PrTime time)
{
    PrBuffer text = {0};
    pr_append_time(&text, time, pr_zone(analysis->source), "%Y-%m-%d %H:%M:%S");
    return keep_buffer(&text);
}

/* What tells `run` from `other`: its commit, else its time, else its file. */
static const char *word_place(const Analysis *analysis, const Run *run, const Run *other)
{
    if (run->commit != NULL && other->commit != NULL && run->commit != other->commit) {
        return short_commit(run->commit);
    }
    return run->time != other->time ? word_time(analysis, run->time) : run->file;
}

static const char *message_of(const Analysis *analysis, const Series *series, const Change *change)
{
    const Measure *measure = change->first_after->measure;
    const Run *earlier = change->last_before->run;
    const Run *later = change->first_after->run;
    double share = relative_change(change->before, change->after);
    PrBuffer text = {0};
    pr_append_format(&text, "%s of %s %s", measure->label, group_phrase(series->group),
                     change->after > change->before ? "rose" : "fell");
    if (!isnan(share)) {
        pr_append_format(&text, " %s", word_share(share));
    }
    pr_append_format(&text, " between %s and %s, from %s to %s",
                     word_place(analysis, earlier, later), word_place(analysis, later, earlier),
                     pr_figure(change->before, measure->unit),
                     pr_figure(change->after, measure->unit));
    if (change->is_accepted) {
        pr_append(&text, pr_text_of("; this is accepted"));
    } else if (change->is_undone) {
        pr_append(&text, pr_text_of("; it has since gone back"));
    }
    return keep_buffer(&text);
}

static const char *advice_of(const Change *change)
{
    const char *earlier = change->last_before->run->commit;
    const char *later = change->first_after->run->commit;
    if (earlier == NULL || later == NULL) {
        return "Look for what changed between those runs, in the code or on the machine.";
    }
    if (earlier == later) {
        return "Both runs are of one commit, so look at the machine and its software.";
    }
    return pr_intern_format("Review %s..%s. If the shift is intended, set accept = %s.",
                            short_commit(earlier), short_commit(later), short_commit(later));
}

static void add_finding(const Analysis *analysis, const Series *series, const Change *change)
{
    bool is_open = change->verdict == VERDICT_WORSE && !change->is_accepted && !change->is_undone;
    double step = fabs(change->after - change->before);
    const char *place = word_place(analysis, change->first_after->run, change->last_before->run);
    PrFinding finding = {
        .severity = is_open ? PR_WARNING : PR_INFO,
        .id = pr_intern_format("change/%s/%s/%s", series->benchmark, series->name, place),
        .subject = group_phrase(series->group),
        .message = message_of(analysis, series, change),
        .advice = is_open ? advice_of(change) : NULL,
        .chart = series->has_chart
                     ? pr_intern_format("history/%s/%s", series->benchmark, series->name)
                     : "series",
        .url = change_url(analysis, change),
        .weight = step / (step + fabs(change->before)),
    };
    pr_finding(analysis->source, &finding);
}

void findings_of_changes(const Analysis *analysis)
{
    for (size_t i = 0; i < analysis->series.count; i++) {
        const Series *series = &analysis->series.items[i];
        for (size_t j = 0; j < series->change_count; j++) {
            if (series->changes[j].first_after->run->is_reported) {
                add_finding(analysis, series, &series->changes[j]);
            }
        }
    }
}
