#include "prometheus/markers.h"

#include "prometheus/promql.h"

/* A yes that only a server which worked out the question would give. */
enum { YES = 73914682 };

static bool ask_for_markers(const Answered *answered, const char *search, bool *has_any,
                            PrError *error)
{
    Query query = {.expression = answered->query.expression, .is_quiet = true};
    Collection answer = {.source = answered->collection->source};
    bool ok = request_span(answered->client, pr_intern_format("0 * (%s) + %d", search, YES),
                           answered->span, &query, &answer, error);
    *has_any = ok && answer.count == 1 && answer.series->point_count > 0 &&
               answer.series->points->value == YES;
    collection_release(&answer);
    return ok;
}

/* Where the new answer has a point, sorting keeps that in place of the blank one. */
static bool replace_answer(const Answered *answered, const Collection *answer, PrError *error)
{
    Collection *collection = answered->collection;
    for (size_t i = answered->first_series; i < collection->count; i++) {
        for (size_t p = 0; p < collection->series[i].point_count; p++) {
            collection->series[i].points[p].value = NAN;
        }
    }
    for (size_t i = 0; i < answer->count; i++) {
        const Series *series = &answer->series[i];
        SeriesName name = {series->metric, series->origin, series->meaning,
                           .label_count = series->label_count};
        memcpy(name.labels, series->labels, series->label_count * sizeof(Label));
        size_t number = 0;
        if (!collection_find(collection, &name, &number, error)) {
            return false;
        }
        for (size_t p = 0; p < series->point_count; p++) {
            collection_add(collection, number, series->points[p]);
        }
    }
    return true;
}

bool markers_remove(const Answered *answered, PrError *error)
{
    MarkerQueries queries = promql_marker_queries(answered->query.expression);
    bool has_any = false;
    bool ok = queries.search == NULL || ask_for_markers(answered, queries.search, &has_any, error);
    if (!has_any) {
        return ok;
    }
    Query query = answered->query;
    Collection answer = {.source = answered->collection->source};
    ok = request_span(answered->client, queries.filtered, answered->span, &query, &answer, error) &&
         replace_answer(answered, &answer, error);
    collection_release(&answer);
    return ok;
}
