#include "prometheus/slices.h"

#include <stdlib.h>

const char *series_slice(const Series *series)
{
    return series_label(series, "GPU_I_ID");
}

bool series_echoes_card(const Series *series)
{
    PrText metric = pr_text_of(series->origin);
    return series_slice(series) != NULL && pr_text_starts(metric, "DCGM_FI_DEV_") &&
           !pr_text_holds(metric, "_FB_") && !pr_text_holds(metric, "_UTIL");
}

/* The series of one metric of one card. */
typedef struct Card {
    Series **series;
    size_t count;
} Card;

/* Scrapes without timestamps are told apart by their order. */
static bool is_first_reading(PrDict *times, const Series *series, size_t index)
{
    Point point = series->points[index];
    PrTime key[] = {point.time, point.time == PR_NULL_INT ? (PrTime)index : 0, isnan(point.value)};
    size_t known = pr_dict_count(times);
    return pr_dict_add(times, (PrText){(const char *)key, sizeof key}) == known;
}

static void mark_card(Card card)
{
    PrDict *times = pr_dict_create();
    for (int of_slices = 0; of_slices <= 1; of_slices++) {
        for (size_t i = 0; i < card.count; i++) {
            Series *series = card.series[i];
            if ((series_slice(series) != NULL) != of_slices) {
                continue;
            }
            series->is_repeat = pr_allocate(series->point_count, sizeof(bool));
            for (size_t j = 0; j < series->point_count; j++) {
                series->is_repeat[j] = !is_first_reading(times, series, j) && of_slices;
            }
        }
    }
    pr_dict_destroy(times);
}

void slices_mark_repeats(Collection *collection)
{
    PrDict *keys = pr_dict_create();
    Card *cards = NULL;
    size_t capacity = 0;
    /* The slices come first, since they show which cards are partitioned. */
    for (int of_slices = 1; of_slices >= 0 && (of_slices || cards != NULL); of_slices--) {
        for (size_t i = 0; i < collection->count; i++) {
            Series *series = &collection->series[i];
            if (of_slices ? !series_echoes_card(series) : series_slice(series) != NULL) {
                continue;
            }
            const char *names[] = {series->metric, series_node(series), series_gpu(series)};
            PrText key = {(const char *)names, sizeof names};
            size_t number = of_slices ? pr_dict_add(keys, key) : pr_dict_find(keys, key);
            if (number != PR_NOT_FOUND) {
                cards = pr_array_reserve(cards, &capacity, number + 1, sizeof *cards);
                Card *card = &cards[number];
                card->series = pr_array_append(card->series, card->count, sizeof(Series *));
                card->series[card->count++] = series;
            }
        }
    }
    for (size_t i = 0; cards != NULL && i < pr_dict_count(keys); i++) {
        mark_card(cards[i]);
        free(cards[i].series);
    }
    free(cards);
    pr_dict_destroy(keys);
}
