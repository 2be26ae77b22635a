/* Percentiles from buckets, estimated as PromQL's histogram_quantile does. */
#include "prometheus/tables.h"

#include <stdlib.h>

static const char BUCKET_SUFFIX[] = "_bucket";

typedef struct Bucket {
    double bound;
    double count; /* of values up to the bound */
} Bucket;

typedef struct Histogram {
    const Series *sample; /* one of its buckets */
    const char *family;
    const char *label_text;
    Bucket *buckets;
    size_t bucket_count;
    bool is_difference; /* between scrapes; if not, it counts from the server's start */
} Histogram;

typedef struct Histograms {
    PrDict *keys;
    Histogram *items;
    size_t count;
} Histograms;

/* What a counter gained: between its readings, or since it began if there is just one. */
static double gain(const Collection *collection, const Series *series, bool *is_difference)
{
    Figures figures = series_figures(series, pr_period(collection->source));
    *is_difference = !isnan(figures.increase);
    return *is_difference ? figures.increase : figures.last;
}

static void add_bucket(const Collection *collection, const Series *series, Histograms *all)
{
    PrText family = pr_text_of(series->metric);
    Bucket bucket = {0};
    if (!pr_text_ends(family, BUCKET_SUFFIX) || series->meaning.kind != KIND_COUNTER ||
        !pr_parse_number(pr_text_of(series_label(series, "le")), &bucket.bound)) {
        return;
    }
    family.size -= strlen(BUCKET_SUFFIX);
    const char *key[] = {pr_intern(family), series_label_text(series, "le")};
    size_t number = pr_dict_add(all->keys, (PrText){(const char *)key, sizeof key});
    if (number >= all->count) {
        all->items = pr_array_append(all->items, all->count, sizeof(Histogram));
        all->items[all->count++] = (Histogram){series, key[0], .label_text = key[1]};
    }
    Histogram *histogram = &all->items[number];
    bucket.count = gain(collection, series, &histogram->is_difference);
    histogram->buckets =
        pr_array_append(histogram->buckets, histogram->bucket_count, sizeof bucket);
    histogram->buckets[histogram->bucket_count++] = bucket;
}

static int compare_buckets(const void *a, const void *b)
{
    double first = ((const Bucket *)a)->bound;
    double second = ((const Bucket *)b)->bound;
    return (first > second) - (first < second);
}

static double estimate(const Histogram *histogram, double fraction)
{
    const Bucket *buckets = histogram->buckets;
    size_t last = histogram->bucket_count - 1;
    if (last == 0 || !isinf(buckets[last].bound) || !(buckets[last].count > 0)) {
        return NAN;
    }
    double rank = fraction * buckets[last].count;
    size_t i = 0;
    while (i < last && buckets[i].count < rank) {
        i++;
    }
    if (i == last || (i == 0 && buckets[0].bound <= 0)) {
        return buckets[i == last ? last - 1 : 0].bound;
    }
    Bucket below = i > 0 ? buckets[i - 1] : (Bucket){0};
    double share = (rank - below.count) / (buckets[i].count - below.count);
    return below.bound + (buckets[i].bound - below.bound) * share;
}

static double sum_of(const Collection *collection, const Histogram *histogram)
{
    const Series *series = collection_look_up(
        collection, pr_intern_format("%s_sum", histogram->family), histogram->label_text);
    bool is_difference = false;
    return series != NULL ? gain(collection, series, &is_difference) : NAN;
}

static void write_histogram(const Collection *collection, Histogram *histogram, PrTable *table)
{
    qsort(histogram->buckets, histogram->bucket_count, sizeof(Bucket), compare_buckets);
    Bucket top = histogram->buckets[histogram->bucket_count - 1];
    double count = isinf(top.bound) ? top.count : NAN;
    Meaning meaning = metric_meaning(histogram->family, KIND_UNKNOWN);
    PrValue row[] = {
        pr_text(histogram->family),
        pr_text(histogram->label_text),
        pr_text(meaning.title != NULL ? meaning.title : histogram->family),
        pr_text(series_short_name(histogram->sample, "le")),
        pr_text(meaning.unit),
        pr_text(histogram->is_difference ? "first scrape" : "server start"),
        pr_real(count),
        pr_real(count > 0 ? sum_of(collection, histogram) / count : NAN),
        pr_real(estimate(histogram, 0.5)),
        pr_real(estimate(histogram, 0.95)),
        pr_real(estimate(histogram, 0.99)),
    };
    if (!isnan(top.count)) {
        pr_add_row(table, row);
    }
}

void tables_write_histograms(const Collection *collection)
{
    Histograms all = {.keys = pr_dict_create()};
    for (size_t i = 0; i < collection->count; i++) {
        add_bucket(collection, &collection->series[i], &all);
    }
    PrTable *table = pr_table_open(collection->source, "histograms", NULL, 0);
    for (size_t i = 0; i < all.count; i++) {
        write_histogram(collection, &all.items[i], table);
        free(all.items[i].buckets);
    }
    free(all.items);
    pr_dict_destroy(all.keys);
}
