#include "prometheus/repeats.h"

#include "prometheus/promql.h"

#include <stdlib.h>

/* No server repeats a sample for so long, so a greater age is no answer to the question. */
enum { OLDEST_SECONDS = 86400 };
/* A sample that comes within so many intervals was late, and not missed. */
static const double LATEST_SAMPLE = 1.5;

/* In the answer to timestamp(), a point's time is a step and its value the time of a sample. */
static double seconds_of(PrTime time)
{
    return (double)time / PR_SECOND;
}

static double age_of(Point point)
{
    return round((seconds_of(point.time) - point.value) * 1000) / 1000;
}

/* timestamp() drops the metric's name, so a series that has one is the answer to something else. */
static bool holds_times(const Series *series, const Query *query)
{
    bool holds = series->origin == query->expression;
    for (size_t i = 0; holds && i < series->point_count; i++) {
        double age = age_of(series->points[i]);
        holds = age >= 0 && age < OLDEST_SECONDS;
    }
    return holds;
}

/* The usual seconds between samples; NaN if the steps show only one. */
static double usual_interval(const Series *times)
{
    double *gaps = pr_allocate(times->point_count, sizeof *gaps);
    size_t count = 0;
    for (size_t i = 1; i < times->point_count; i++) {
        double gap = times->points[i].value - times->points[i - 1].value;
        if (gap > 0) {
            gaps[count++] = gap;
        }
    }
    double seconds = count > 0 ? round(pr_quantile(gaps, count, 0.5) * 1000) / 1000 : NAN;
    free(gaps);
    return seconds;
}

/* Whether the sample after the one at `index` came in time, or still may when the span ends. */
static bool is_followed(const Series *times, size_t index, double interval, Span span)
{
    double taken = times->points[index].value;
    double latest = taken + LATEST_SAMPLE * interval;
    size_t i = index;
    for (; i < times->point_count && times->points[i].value == taken; i++) {
        if (seconds_of(times->points[i].time) >= latest) {
            return false;
        }
    }
    return i < times->point_count ? times->points[i].value < latest
                                  : times->points[i - 1].time > span.last - span.step;
}

static void remove_overdue(Series *series, const Series *times, double interval, Span span)
{
    double fresh = fmax(interval, seconds_of(span.step));
    size_t kept = 0;
    size_t at = 0;
    for (size_t i = 0; i < series->point_count; i++) {
        PrTime step = series->points[i].time;
        while (at < times->point_count && times->points[at].time < step) {
            at++;
        }
        if (at == times->point_count || times->points[at].time != step ||
            age_of(times->points[at]) < fresh || is_followed(times, at, interval, span)) {
            series->points[kept++] = series->points[i];
        }
    }
    series->point_count = kept;
}

/* A series with a single sample is judged by the slowest of its kind. */
static void remove_all_overdue(const Answered *answered, const Collection *answer,
                               const Query *query)
{
    Collection *collection = answered->collection;
    double slowest = NAN;
    for (size_t i = 0; i < answer->count; i++) {
        if (!holds_times(&answer->series[i], query)) {
            return;
        }
        slowest = fmax(slowest, usual_interval(&answer->series[i]));
    }
    for (size_t i = 0; !isnan(slowest) && i < answer->count; i++) {
        const Series *times = &answer->series[i];
        const Series *found = collection_look_up(collection, times->metric, times->label_text);
        double interval = usual_interval(times);
        if (found != NULL) {
            remove_overdue(&collection->series[found - collection->series], times,
                           isnan(interval) ? slowest : interval, answered->span);
        }
    }
}

static bool remove_from_metric(const Answered *answered, const Series *example, PrError *error)
{
    const char *selector = promql_narrowed(answered->query.expression, example->origin);
    Query query = {example->metric, pr_intern_format("timestamp(%s)", selector), .is_quiet = true};
    Collection answer = {.source = answered->collection->source};
    bool ok =
        request_span(answered->client, query.expression, answered->span, &query, &answer, error);
    if (ok) {
        remove_all_overdue(answered, &answer, &query);
    }
    collection_release(&answer);
    return ok;
}

/* Each metric is asked for apart, since without their names two may have the same labels. */
bool repeats_remove(const Answered *answered, PrError *error)
{
    const Collection *collection = answered->collection;
    PrDict *asked = pr_dict_create();
    bool ok = true;
    for (size_t i = answered->first_series; ok && i < collection->count; i++) {
        const Series *series = &collection->series[i];
        size_t count = pr_dict_count(asked);
        if (pr_dict_add(asked, pr_text_of(series->origin)) == count) {
            ok = (int64_t)count < MAX_REQUESTS / span_request_count(answered->span)
                     ? remove_from_metric(answered, series, error)
                     : pr_fail(error, "that takes over %d requests", MAX_REQUESTS);
        }
    }
    pr_dict_destroy(asked);
    return ok;
}
