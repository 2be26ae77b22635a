#include "lib/warehouse/curate/series.h"

#include <stdlib.h>

/* Samples without a time come first. Nothing tells their order but that a counter rises. */
static int compare_samples(const void *first, const void *second)
{
    const Sample *a = first;
    const Sample *b = second;
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return (a->value > b->value) - (a->value < b->value);
}

static void sort_samples(Series *series)
{
    for (size_t i = 1; i < series->count; i++) {
        if (compare_samples(&series->samples[i - 1], &series->samples[i]) > 0) {
            qsort(series->samples, series->count, sizeof(Sample), compare_samples);
            return;
        }
    }
}

static PrTime window_start(PrTime time, PrTime width)
{
    bool has_no_room = time < INT64_MIN + 2 * width || time > INT64_MAX - 2 * width;
    return has_no_room ? PR_NULL_INT : time - (time % width + width) % width;
}

/* A counter that falls was reset, and has counted from zero since. */
static double increase(const Series *series, size_t first, size_t end)
{
    const Sample *samples = series->samples;
    bool has_earlier = first > 0 && samples[first - 1].time != PR_NULL_INT;
    size_t from = has_earlier ? first : first + 1;
    double total = from < end ? 0 : NAN;
    for (size_t i = from; i < end; i++) {
        double step = samples[i].value - samples[i - 1].value;
        total += step >= 0 ? step : samples[i].value;
    }
    return total;
}

/* Those of the window's samples, and of the one before, from which a counter's increase counts. */
static const char *files_of(const Series *series, size_t first, size_t end)
{
    const Sample *samples = series->samples;
    first -= series->kind == SERIES_COUNTER && first > 0;
    Names files = {0};
    for (size_t i = first; i < end; i++) {
        if ((i == first || samples[i].file != samples[i - 1].file) &&
            !names_have(files, samples[i].file)) {
            names_add(&files, samples[i].file);
        }
    }
    const char *text = files.count == 1 ? files.items[0] : file_list(files);
    free(files.items);
    return text;
}

static Slice summarise(const Series *series, size_t first, size_t end)
{
    Slice slice = series->like;
    slice.file = files_of(series, first, end);
    double sum = 0;
    slice.min = slice.max = series->samples[first].value;
    for (size_t i = first; i < end; i++) {
        double value = series->samples[i].value;
        sum += value;
        slice.min = fmin(slice.min, value);
        slice.max = fmax(slice.max, value);
    }
    slice.sample_count = (int64_t)(end - first);
    slice.mean = series->kind == SERIES_CODE ? NAN : sum / (double)(end - first);
    bool has_order = series->samples[first].time != PR_NULL_INT || series->kind == SERIES_COUNTER;
    slice.last = has_order || slice.min == slice.max ? series->samples[end - 1].value : NAN;
    slice.increase = series->kind == SERIES_COUNTER ? increase(series, first, end) : NAN;
    return slice;
}

static bool add_slices(Staging *staging, Series *series)
{
    sort_samples(series);
    for (size_t first = 0, end = 0; first < series->count; first = end) {
        PrTime start = window_start(series->samples[first].time, staging->window);
        while (end < series->count &&
               window_start(series->samples[end].time, staging->window) == start) {
            end++;
        }
        Slice slice = summarise(series, first, end);
        slice.start = start;
        slice.end = start != PR_NULL_INT ? start + staging->window : PR_NULL_INT;
        if (!staging_add_slice(staging, &slice, staging->context->error)) {
            return false;
        }
    }
    return true;
}

/* The samples of one machine so far, and the times that they cover. */
typedef struct Part {
    Series series;
    PrTime earliest;
    PrTime latest;
    size_t file_count;
} Part;

/* Whether the `count` samples after the part's own come from the same machine. Exports that overlap
 * repeat each other exactly, whereas two machines differ in their times or values. */
static bool continues(Part *part, size_t count)
{
    Series *series = &part->series;
    bool is_sorted = false;
    for (size_t i = series->count; i < series->count + count; i++) {
        const Sample *sample = &series->samples[i];
        if (sample->time == PR_NULL_INT || sample->time > part->latest) {
            continue;
        }
        if (!is_sorted) {
            sort_samples(series);
            is_sorted = true;
        }
        /* Names need not be in the order of time, as after.prom and before.prom are not. */
        bool precedes = sample->time < part->earliest && part->file_count == 1;
        if (!precedes && bsearch(sample, series->samples, series->count, sizeof *sample,
                                 compare_samples) == NULL) {
            return false;
        }
    }
    return true;
}

static void extend(Part *part, size_t count)
{
    for (; count > 0; count--) {
        PrTime time = part->series.samples[part->series.count++].time;
        part->earliest = time != PR_NULL_INT && time < part->earliest ? time : part->earliest;
        part->latest = time > part->latest ? time : part->latest;
    }
    part->file_count++;
}

/* A part after the first is told apart by the file with which it starts. */
static Part part_from(const Series *whole, size_t first)
{
    Part part = {*whole, INT64_MAX, PR_NULL_INT, 0};
    part.series.samples += first;
    part.series.count = 0;
    if (first > 0) {
        PrBuffer labels = {0};
        pr_append(&labels, pr_text_of(whole->like.labels));
        labels_add(&labels, "file", pr_text_of(whole->samples[first].file));
        part.series.like.labels = pr_buffer_intern(&labels);
    }
    return part;
}

bool series_summarise(Staging *staging, Series *series)
{
    if (series->count == 0 || !same(series->like.scope, "run")) {
        return add_slices(staging, series);
    }
    Part part = part_from(series, 0);
    for (size_t first = 0, end = 0; first < series->count; first = end) {
        while (end < series->count && series->samples[end].file == series->samples[first].file) {
            end++;
        }
        if (!continues(&part, end - first)) {
            if (!add_slices(staging, &part.series)) {
                return false;
            }
            part = part_from(series, first);
        }
        extend(&part, end - first);
    }
    return add_slices(staging, &part.series);
}
