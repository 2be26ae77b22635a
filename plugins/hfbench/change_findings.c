/* A finding for each lasting change. */
#include "hfbench/findings.h"
#include "hfbench/wording.h"

static const char *word_time(const Analysis *analysis, PrTime time)
{
    const PrHost *host = analysis->host;
    PrBuffer text = {0};
    host->parse->append_time(&text, time, host->source->zone(analysis->source),
                             "%Y-%m-%d %H:%M:%S");
    return keep_buffer(host, &text);
}

/* What tells `run` from `other`: its commit, else its time, else its file. */
static const char *word_place(const Analysis *analysis, const Run *run, const Run *other)
{
    if (run->commit != NULL && other->commit != NULL && run->commit != other->commit) {
        return short_commit(analysis->host, run->commit);
    }
    return run->time != other->time ? word_time(analysis, run->time) : run->file;
}

static const char *message_of(const Analysis *analysis, const Series *series, const Change *change)
{
    const PrHost *host = analysis->host;
    const Measure *measure = change->first_after->measure;
    const Run *earlier = change->last_before->run;
    const Run *later = change->first_after->run;
    double share = relative_change(change->before, change->after);
    PrBuffer text = {0};
    host->text->append_format(&text, "%s of %s %s", measure->label,
                              group_phrase(host, series->group),
                              change->after > change->before ? "rose" : "fell");
    if (!isnan(share)) {
        host->text->append_format(&text, " %s", word_share(host, share));
    }
    host->text->append_format(
        &text, " between %s and %s, from %s to %s", word_place(analysis, earlier, later),
        word_place(analysis, later, earlier), host->text->figure(change->before, measure->unit),
        host->text->figure(change->after, measure->unit));
    if (change->is_accepted) {
        host->text->append(&text, pr_text_of("; this is accepted"));
    } else if (change->is_undone) {
        host->text->append(&text, pr_text_of("; it has since gone back"));
    }
    return keep_buffer(host, &text);
}

static const char *advice_of(const Analysis *analysis, const Change *change)
{
    const PrHost *host = analysis->host;
    const char *earlier = change->last_before->run->commit;
    const char *later = change->first_after->run->commit;
    if (earlier == NULL || later == NULL) {
        return "Look for what changed between those runs, in the code or on the machine.";
    }
    if (earlier == later) {
        return "Both runs are of one commit, so look at the machine and its software.";
    }
    return host->text->intern_format("Review %s..%s. If the shift is intended, set accept = %s.",
                                     short_commit(host, earlier), short_commit(host, later),
                                     short_commit(host, later));
}

static void add_finding(const Analysis *analysis, const Series *series, const Change *change)
{
    const PrHost *host = analysis->host;
    bool is_open = change->verdict == VERDICT_WORSE && !change->is_accepted && !change->is_undone;
    double step = fabs(change->after - change->before);
    const char *place = word_place(analysis, change->first_after->run, change->last_before->run);
    PrFinding finding = {
        .severity = is_open ? PR_WARNING : PR_INFO,
        .id = host->text->intern_format("change/%s/%s/%s", series->benchmark, series->name, place),
        .subject = group_phrase(host, series->group),
        .message = message_of(analysis, series, change),
        .advice = is_open ? advice_of(analysis, change) : NULL,
        .chart = series->has_chart
                     ? host->text->intern_format("history/%s/%s", series->benchmark, series->name)
                     : "series",
        .url = change_url(analysis, change),
        .weight = step / (step + fabs(change->before)),
    };
    host->source->finding(analysis->source, &finding);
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
