#include "render/html/details.h"

#include "base/buffer.h"
#include "render/html/numbers.h"
#include "stats/stats.h"

/* For all the charts of a page together. */
static const double MOST_BYTES = 2.5e6;
/* Outranks any interest. */
static const double NEAR_FINDING = 1e9;

enum { MOST_FINDINGS = 64, STEPS_NEAR_FINDING = 128 };

typedef struct DetailWriter {
    const DetailList *list;
    bool is_time;
    double moments[2 * MOST_FINDINGS]; /* where the chart's findings start and end */
    size_t moment_count;
    double least_rank; /* that a stretch needs to keep its rows */
} DetailWriter;

size_t details_add(DetailList *list, const TrackDetail *detail)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] == detail) {
            return i;
        }
    }
    list->items = mem_append(list->items, list->count, sizeof(TrackDetail *));
    list->items[list->count] = detail;
    return list->count++;
}

static bool has_detail(const Chart *chart)
{
    for (size_t p = 0; p < chart->panel_count; p++) {
        for (const Panel *layer = &chart->panels[p]; layer != NULL; layer = layer->overlay) {
            for (size_t i = 0; i < layer->series_count; i++) {
                if (layer->series[i].detail != NULL) {
                    return true;
                }
            }
        }
    }
    return false;
}

static double share_of_page(const Document *document)
{
    size_t count = 0;
    const Chart **charts = document_charts(document, &count);
    double sharers = 0;
    for (size_t i = 0; i < count; i++) {
        sharers += has_detail(charts[i]);
    }
    free(charts);
    return MOST_BYTES / sharers;
}

static void find_moments(DetailWriter *writer, const Document *document, const Chart *chart)
{
    for (size_t f = 0; f < document->finding_count; f++) {
        const Finding *finding = &document->findings[f];
        const PrTime ends[] = {finding->start, finding->end};
        for (size_t i = 0; finding->what.chart == chart->id && i < PR_COUNT(ends); i++) {
            if (ends[i] != PR_NULL_INT && writer->moment_count < PR_COUNT(writer->moments)) {
                writer->moments[writer->moment_count++] = (double)ends[i] / (double)PR_SECOND;
            }
        }
    }
}

static double rank_of(const DetailWriter *writer, const TrackDetail *detail,
                      const RowStretch *stretch)
{
    double near = STEPS_NEAR_FINDING * detail->step;
    for (size_t i = 0; i < writer->moment_count; i++) {
        if (stretch->from <= writer->moments[i] + near &&
            stretch->to >= writer->moments[i] - near) {
            return NEAR_FINDING + stretch->interest;
        }
    }
    return stretch->interest;
}

/* One detail, as its rows and the summaries of its other stretches. */
typedef struct Choice {
    const TrackDetail *detail;
    bool *has_rows; /* for each stretch */
    double *values; /* room for any one column */
} Choice;

static void put_rows(PrJsonWriter *json, const char *key, const Choice *choice, size_t place,
                     Precision precision)
{
    const TrackDetail *detail = choice->detail;
    size_t count = 0;
    for (size_t s = 0; s < detail->count; s++) {
        const RowStretch *stretch = &detail->stretches[s];
        for (size_t row = 0; choice->has_rows[s] && row < stretch->rows; row++) {
            choice->values[count++] = stretch->samples[row * (1 + detail->measure_count) + place];
        }
    }
    numbers_put(json, key, choice->values, count, precision);
}

/* `member` is the offset of a double: in the measure's RowSummary, or for PR_NOT_FOUND in
 * RowStretch. */
static void put_summaries(PrJsonWriter *json, const char *key, const Choice *choice, size_t measure,
                          size_t member, Precision precision)
{
    size_t count = 0;
    for (size_t s = 0; s < choice->detail->count; s++) {
        const RowStretch *stretch = &choice->detail->stretches[s];
        const char *owner = measure == PR_NOT_FOUND ? (const char *)stretch
                                                    : (const char *)&stretch->summaries[measure];
        if (!choice->has_rows[s]) {
            memcpy(&choice->values[count++], owner + member, sizeof(double));
        }
    }
    numbers_put(json, key, choice->values, count, precision);
}

static void put_measure(PrJsonWriter *json, const Choice *choice, size_t measure)
{
    pr_json_open(json, NULL, '{', PR_JSON_ONE_LINE);
    put_rows(json, "y", choice, 1 + measure, PRECISION_EXACT);
    put_summaries(json, "mean", choice, measure, offsetof(RowSummary, mean), PRECISION_MEAN);
    put_summaries(json, "low", choice, measure, offsetof(RowSummary, low), PRECISION_EXTREME);
    put_summaries(json, "high", choice, measure, offsetof(RowSummary, high), PRECISION_EXTREME);
    pr_json_close(json, '}');
}

static void put_detail(PrJsonWriter *json, const DetailWriter *writer, const TrackDetail *detail)
{
    Choice choice = {detail, mem_allocate(detail->count, sizeof(bool)), NULL};
    size_t room = detail->count;
    for (size_t s = 0; s < detail->count; s++) {
        const RowStretch *stretch = &detail->stretches[s];
        choice.has_rows[s] =
            stretch->samples != NULL && rank_of(writer, detail, stretch) >= writer->least_rank;
        room += choice.has_rows[s] ? stretch->rows : 0;
    }
    choice.values = mem_resize(NULL, room, sizeof(double));
    Precision places = writer->is_time ? PRECISION_TIME : PRECISION_EXACT;
    pr_json_open(json, NULL, '{', PR_JSON_ONE_LINE);
    number_put(json, "step", detail->step);
    number_put(json, "gap", detail->gap);
    put_rows(json, "x", &choice, 0, places);
    put_summaries(json, "from", &choice, PR_NOT_FOUND, offsetof(RowStretch, from), places);
    put_summaries(json, "to", &choice, PR_NOT_FOUND, offsetof(RowStretch, to), places);
    pr_json_open(json, "measures", '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < detail->measure_count; i++) {
        put_measure(json, &choice, i);
    }
    pr_json_close(json, ']');
    pr_json_close(json, '}');
    free(choice.values);
    free(choice.has_rows);
}

/* Of the stretches that keep their rows, at most this share still will. False if none did. */
static bool raise_rank(DetailWriter *writer, double share)
{
    double *ranks = NULL;
    size_t count = 0;
    for (size_t d = 0; d < writer->list->count; d++) {
        const TrackDetail *detail = writer->list->items[d];
        for (size_t s = 0; s < detail->count; s++) {
            double rank = rank_of(writer, detail, &detail->stretches[s]);
            if (detail->stretches[s].samples != NULL && rank >= writer->least_rank) {
                ranks = mem_append(ranks, count, sizeof *ranks);
                ranks[count++] = rank;
            }
        }
    }
    if (count > 0) {
        writer->least_rank =
            nextafter(stats_quantile_in_place(ranks, count, 1 - share), (double)INFINITY);
    }
    free(ranks);
    return count > 0;
}

void details_append(PrBuffer *page, const DetailList *list, const Document *document,
                    const Chart *chart)
{
    DetailWriter writer = {list, .is_time = chart->x.kind == AXIS_TIME};
    if (writer.is_time) {
        find_moments(&writer, document, chart);
    }
    double most = share_of_page(document);
    /* The summaries do not shrink with the rows, so each attempt aims lower than the last. */
    for (int attempt = 2;; attempt++) {
        PrJsonWriter json = {.is_compact = true};
        pr_json_open(&json, NULL, '[', PR_JSON_ONE_LINE);
        for (size_t i = 0; i < list->count; i++) {
            put_detail(&json, &writer, list->items[i]);
        }
        pr_json_close(&json, ']');
        double share = most / (double)json.text.size;
        bool is_done = share >= 1 || !raise_rank(&writer, pow(share, attempt));
        if (is_done) {
            buffer_append(page, share >= 1 ? buffer_text(&json.text) : pr_text_of("[]"));
        }
        buffer_release(&json.text);
        if (is_done) {
            return;
        }
    }
}
