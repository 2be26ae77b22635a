#include "lib/rows/profile.h"

#include <stdlib.h>

enum { FEWEST_TREND_POINTS = 3 };

static void spread_merge(Spread *into, const Spread *from)
{
    if (into->count == 0 || from->min < into->min) {
        into->min = from->min;
    }
    if (into->count == 0 || from->max > into->max) {
        into->max = from->max;
    }
    into->count += from->count;
    into->sum += from->sum;
}

void spread_add(Spread *spread, double number)
{
    if (isfinite(number)) {
        spread_merge(spread, &(Spread){.count = 1, .sum = number, .min = number, .max = number});
    }
}

static double spread_mean(const Spread *spread)
{
    return (double)(spread->sum / spread->count);
}

void spread_fill(const Spread *spread, PrValue *cells)
{
    bool is_empty = spread->count == 0;
    cells[0].real = is_empty ? NAN : spread->min;
    cells[1].real = is_empty ? NAN : spread_mean(spread);
    cells[2].real = is_empty ? NAN : spread->max;
}

double value_as_number(PrType type, PrValue value)
{
    if (type == PR_REAL) {
        return value.real;
    }
    return value.integer == PR_NULL_INT ? NAN : (double)value.integer;
}

static void widen_slices(Profile *profile)
{
    Spread wider[PROFILE_SLICES] = {0};
    for (size_t i = 0; i < PROFILE_SLICES; i++) {
        spread_merge(&wider[i / 2], &profile->slices[i]);
    }
    memcpy(profile->slices, wider, sizeof wider);
    profile->slice_shift++;
}

static void add_number(Profile *profile, double number)
{
    if (profile->spread.count >> profile->slice_shift == PROFILE_SLICES) {
        widen_slices(profile);
    }
    spread_add(&profile->slices[profile->spread.count >> profile->slice_shift], number);
    spread_add(&profile->spread, number);
}

static void add_text(Profile *profile, const char *text)
{
    if (profile->texts == NULL) {
        profile->texts = pr_dict_create();
        profile->text_counts = pr_allocate(PROFILE_TEXTS, sizeof(int64_t));
    }
    size_t number = pr_dict_add(profile->texts, pr_text_of(text));
    if (number < PROFILE_TEXTS) {
        profile->text_counts[number]++;
    } else {
        profile_release(profile);
        profile->has_many_texts = true;
    }
}

static void add_value(Profile *profile, PrType type, PrValue value)
{
    if (pr_is_null(type, value)) {
        return;
    }
    if (type == PR_TIME) {
        if (profile->present == 0 || value.integer < profile->first) {
            profile->first = value.integer;
        }
        if (profile->present == 0 || value.integer > profile->last) {
            profile->last = value.integer;
        }
    } else if (type != PR_TEXT) {
        add_number(profile, value_as_number(type, value));
    } else if (!profile->has_many_texts) {
        add_text(profile, value.text);
    }
    profile->present++;
}

void profile_add(Profile *profile, PrType type, const PrValue *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_value(profile, type, values[i]);
    }
}

void profile_append_trend(PrBuffer *buffer, const Profile *profile)
{
    if (profile->spread.count < FEWEST_TREND_POINTS) {
        return;
    }
    for (size_t i = 0; i < PROFILE_SLICES && profile->slices[i].count > 0; i++) {
        pr_append_format(buffer, "%s%.6g", i > 0 ? " " : "", spread_mean(&profile->slices[i]));
    }
}

static void append_commonest(PrBuffer *buffer, const Profile *profile)
{
    size_t distinct = pr_dict_count(profile->texts);
    size_t commonest = 0;
    for (size_t i = 1; i < distinct; i++) {
        if (profile->text_counts[i] > profile->text_counts[commonest]) {
            commonest = i;
        }
    }
    const char *text = pr_dict_key(profile->texts, commonest).data;
    if (distinct == 1) {
        pr_append_format(buffer, "always %s", text);
    } else if (profile->text_counts[commonest] == 1) {
        pr_append(buffer, pr_text_of("all different"));
    } else {
        double share = (double)profile->text_counts[commonest] / (double)profile->present;
        pr_append_format(buffer, "%zu values; %s is %s", distinct, pr_figure(share, "ratio"), text);
    }
}

void profile_append_remark(PrBuffer *buffer, const Profile *profile, PrType type,
                           const PrZone *zone)
{
    if (type == PR_TIME && profile->present > 0) {
        pr_append_time(buffer, profile->first, zone, "%Y-%m-%d %H:%M to ");
        pr_append_time(buffer, profile->last, zone, "%Y-%m-%d %H:%M");
    } else if (profile->has_many_texts) {
        pr_append_format(buffer, "over %s values", pr_figure(PROFILE_TEXTS, NULL));
    } else if (profile->texts != NULL) {
        append_commonest(buffer, profile);
    }
}

void profile_release(Profile *profile)
{
    pr_dict_destroy(profile->texts);
    free(profile->text_counts);
    profile->texts = NULL;
    profile->text_counts = NULL;
}
