/* Columns of numbers as compact JSON, which web/series.js reads.
 *
 * A column is an array, or {"decimals": D, "packed": "..."} when every value is a whole number of
 * 10^-D. The text is a row of tokens, each in base 32 from the lowest digit up, written in base64's
 * letters, with 32 added to all digits but the last. Token 0 is a missing value. Token 1 says that
 * the token before it occurs as many more times as the token after it. Any other is 2 plus the
 * step from the previous value, with steps numbered 0, -1, 1, -2, 2... If values had to be changed
 * to fit, the column also has "rounded": true. */
#ifndef RENDER_HTML_NUMBERS_H
#define RENDER_HTML_NUMBERS_H

#include <perfreport/kit.h>

typedef enum Precision {
    PRECISION_EXACT,
    PRECISION_TIME,    /* seconds, to the microsecond */
    PRECISION_EXTREME, /* exact if two decimals more than a mean has will do, else like a mean */
    PRECISION_MEAN     /* to a thousandth of the usual value or of the range, or to 1: the finest */
} Precision;

/* NaN and infinities are missing values. */
void numbers_put(PrJsonWriter *json, const char *key, const double *values, size_t count,
                 Precision precision);
/* One number, or null. */
void number_put(PrJsonWriter *json, const char *key, double value);

#endif
