/* Running statistics of one column, in fixed memory. */
#ifndef LIB_ROWS_PROFILE_H
#define LIB_ROWS_PROFILE_H

#include <perfreport/kit.h>

enum { PROFILE_SLICES = 48, PROFILE_TEXTS = 1000 };

/* Of finite numbers. Start from all zeros. */
typedef struct Spread {
    int64_t count;
    long double sum;
    double min;
    double max;
} Spread;

void spread_add(Spread *spread, double number);
/* Sets three cells to the minimum, mean and maximum, or to null. */
void spread_fill(const Spread *spread, PrValue *cells);

/* Start from all zeros. */
typedef struct Profile {
    int64_t present;
    Spread spread;
    Spread slices[PROFILE_SLICES]; /* of consecutive numbers, 2^slice_shift in each */
    int slice_shift;
    PrTime first;
    PrTime last;
    PrDict *texts; /* dropped if there are more than PROFILE_TEXTS */
    int64_t *text_counts;
    bool has_many_texts;
} Profile;

/* NaN for a null. */
double value_as_number(PrType type, PrValue value);

void profile_add(Profile *profile, PrType type, const PrValue *values, size_t count);
/* The slices' means between spaces; nothing if they would not make a line. */
void profile_append_trend(PrBuffer *buffer, const Profile *profile);
/* The range of times, or the commonest text, in words. */
void profile_append_remark(PrBuffer *buffer, const Profile *profile, PrType type,
                           const PrZone *zone);
void profile_release(Profile *profile);

#endif
