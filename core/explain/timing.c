#include "explain/timing.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "text/text.h"
#include "time/calendar.h"
#include <perfreport/kit.h>

/* Without measurements to go by, moments count as one within this share of a trouble's length. */
static const double NEAR = 0.05;
/* Where a creep begins is a matter of fit, and two metrics seldom agree on it. */
static const double NEAR_FOR_CREEP = 0.25;
/* A machine shows a fault only under load, which may come later than a benchmark did. */
enum { MEASUREMENTS_OF_LAG = 3 };

/* Times may lie further apart than an integer holds. */
static double between(PrTime from, PrTime to)
{
    return (double)to - (double)from;
}

static PrTime measurement_before(const Finding *finding)
{
    const PrEvidence *evidence = &finding->evidence;
    PrTime found = PR_NULL_INT;
    for (size_t i = 0; evidence->times != NULL && i < evidence->count; i++) {
        found = evidence->times[i] < finding->start && !isnan(evidence->values[i])
                    ? evidence->times[i]
                    : found;
    }
    return finding->last_good != PR_NULL_INT ? finding->last_good : found;
}

static const SourceHealth *source_of(const Finding *finding, const Document *document)
{
    for (size_t i = 0; i < document->source_count; i++) {
        if (text_equal(document->sources[i].name, finding->source) &&
            document->sources[i].first != PR_NULL_INT) {
            return &document->sources[i];
        }
    }
    return NULL;
}

static bool has_onset(const Finding *finding, const SourceHealth *source, const PrPeriod *period,
                      PrTime newest)
{
    if (finding->last_good != PR_NULL_INT || finding->coincidences != NULL) {
        return true;
    }
    if (source == NULL || finding->start == PR_NULL_INT) {
        return false;
    }
    /* The oldest data that its rule is known to have seen. */
    PrTime oldest = period->is_set && period->start > source->first ? period->start : source->first;
    if (finding->evidence.times != NULL && finding->evidence.times[0] < oldest) {
        oldest = finding->evidence.times[0];
    }
    return between(oldest, finding->start) > NEAR * between(oldest, newest) ||
           finding->start < oldest;
}

Timing timing_of(const Finding *finding, const Document *document)
{
    const PrPeriod *period = &document->period;
    const SourceHealth *source = source_of(finding, document);
    PrTime newest = source != NULL ? source->last : period->now;
    newest = period->is_set && period->end < newest ? period->end : newest;
    return (Timing){finding->start,
                    finding->end > finding->start ? finding->end : finding->start,
                    finding->since,
                    measurement_before(finding),
                    newest,
                    has_onset(finding, source, period, newest),
                    pr_name_has_word(finding->what.id, "creep"),
                    finding->may_be_older};
}

bool start_is_uncertain(const Finding *finding, const Document *document)
{
    const SourceHealth *source = source_of(finding, document);
    return source != NULL && finding->start != PR_NULL_INT &&
           between(source->first, finding->start) > (double)PR_DAY &&
           !timing_of(finding, document).has_onset;
}

void timing_widen(Timing *timing, Timing other)
{
    if (other.start != PR_NULL_INT &&
        (timing->start == PR_NULL_INT || other.start < timing->start)) {
        timing->start = other.start;
        timing->last_good = other.last_good;
        timing->has_onset = other.has_onset;
        timing->is_gradual = other.is_gradual;
    }
    if (other.since != PR_NULL_INT &&
        (timing->since == PR_NULL_INT || other.since < timing->since)) {
        timing->since = other.since;
        timing->may_be_older = other.may_be_older;
    }
    timing->end = other.end > timing->end ? other.end : timing->end;
}

double timing_slack(const Timing *timing)
{
    double length = between(timing->start, timing->end);
    if (timing->is_gradual) {
        return NEAR_FOR_CREEP * length;
    }
    return timing->last_good != PR_NULL_INT ? between(timing->last_good, timing->start)
                                            : NEAR * length;
}

bool timings_began_together(const Timing *a, const Timing *b)
{
    if (a->start == PR_NULL_INT || b->start == PR_NULL_INT || a->is_gradual != b->is_gradual) {
        return false;
    }
    /* Runs are never quite evenly spaced, and noise can move a step by one run. */
    return fabs(between(a->start, b->start)) <= 1.5 * fmax(timing_slack(a), timing_slack(b));
}

bool timings_overlap(const Timing *a, const Timing *b)
{
    return a->start != PR_NULL_INT && b->start != PR_NULL_INT && a->start <= b->end &&
           b->start <= a->end;
}

bool timing_held_at_onset(const Timing *fault, const Timing *change)
{
    /* A short period shows only the latest of a fault that the history has known for longer. */
    PrTime start =
        fault->since != PR_NULL_INT && fault->since < fault->start ? fault->since : fault->start;
    return timings_overlap(&(Timing){.start = start, .end = fault->end}, change) &&
           !change->is_gradual &&
           between(change->start, start) <= MEASUREMENTS_OF_LAG * timing_slack(change);
}

static const char *format_time(PrTime time, const Document *document, const char *format)
{
    PrBuffer text = {0};
    time_append(&text, time, document->zone, format);
    return buffer_intern(&text);
}

const char *day_text(PrTime time, const Document *document)
{
    bool is_this_year = civil_from_time(time, document->zone).year ==
                        civil_from_time(document->period.now, document->zone).year;
    return format_time(time, document, is_this_year ? "%a %-d %b" : "%-d %b %Y");
}

const char *clock_text(PrTime time, const Document *document)
{
    return format_time(time, document, "%H:%M");
}

static const char *text_of_stretch(PrTime from, PrTime to, const char *doubt,
                                   const Document *document)
{
    const char *day = day_text(from, document);
    const char *clock = clock_text(from, document);
    if (day != day_text(to, document)) {
        return intern_format("from %s%s to %s", day, doubt, day_text(to, document));
    }
    if (clock == clock_text(to, document)) {
        return intern_format("on %s at %s", day, clock);
    }
    return intern_format("on %s, %s to %s", day, clock, clock_text(to, document));
}

const char *timing_text(const Timing *timing, bool is_over, const Document *document)
{
    PrTime since = timing->since;
    if (since == PR_NULL_INT || (timing->start == PR_NULL_INT && since == document->period.now)) {
        return NULL;
    }
    /* It has stopped if it has been quiet for a good part of the time that it lasted. */
    bool has_stopped = timing->start != PR_NULL_INT && timing->last_good == PR_NULL_INT &&
                       between(timing->end, timing->newest) > between(since, timing->end) / 2;
    const char *doubt = timing->may_be_older && !is_over ? " or before" : "";
    if (timing->start != PR_NULL_INT && (is_over || has_stopped)) {
        return text_of_stretch(since, timing->end, doubt, document);
    }
    double days = between(since, timing->newest) / (double)PR_DAY;
    if (days < 1.5) {
        return intern_format("since %s at %s%s", day_text(since, document),
                             clock_text(since, document), doubt);
    }
    if (timing->may_be_older) {
        return intern_format("since %s or before", day_text(since, document));
    }
    return intern_format("since %s (%s)", day_text(since, document),
                         pr_counted(llround(days), "day"));
}
