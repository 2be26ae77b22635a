#include "render/html/numbers.h"

#include "base/memory.h"
#include "number/scan.h"

/* Twice the step between two such levels is still exact in a double, as the reader needs. */
static const double LARGEST_LEVEL = 0x1p51 - 2;
/* A double holds each of these exactly. */
static const double POWERS_OF_TEN[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

enum {
    MOST_DECIMALS = PR_COUNT(POWERS_OF_TEN) - 1,
    MOST_EXACT_DECIMALS = 9,
    TIME_DECIMALS = 6,
    MEAN_DIGITS = 3,
    DIGIT_BASE = 32,
    TOKEN_GAP = 0,
    TOKEN_REPEAT = 1,
    TOKEN_FIRST_STEP = 2,
    SHORTEST_RUN = 4,
    TOKEN_MAX_DIGITS = 11
};

#define GAP INT64_MIN

/* Values as whole numbers of 10^-decimals. */
typedef struct Levels {
    int64_t *levels;
    size_t count;
    int decimals;
    bool is_rounded;
} Levels;

void number_put(PrJsonWriter *json, const char *key, double value)
{
    pr_json_put_number(json, key, isfinite(value) ? value : (double)NAN);
}

/* False if a value is too large, or would change though `exactly` is set. */
static bool quantize(const double *values, Levels *out, int decimals, bool exactly)
{
    if (decimals > MOST_DECIMALS) {
        return false;
    }
    out->decimals = decimals;
    out->is_rounded = !exactly;
    for (size_t i = 0; i < out->count; i++) {
        double level = rint(values[i] * POWERS_OF_TEN[decimals]);
        if (!isfinite(values[i])) {
            out->levels[i] = GAP;
        } else if (fabs(level) > LARGEST_LEVEL ||
                   (exactly && level / POWERS_OF_TEN[decimals] != values[i])) {
            return false;
        } else {
            out->levels[i] = (int64_t)level;
        }
    }
    return true;
}

static bool quantize_exactly(const double *values, Levels *out, int most_decimals)
{
    for (int decimals = 0; decimals <= most_decimals; decimals++) {
        if (quantize(values, out, decimals, true)) {
            return true;
        }
    }
    return false;
}

/* The usual value is the geometric mean, which a few spikes hardly move. */
static int decimals_for_means(const double *values, size_t count)
{
    double low = INFINITY;
    double high = -INFINITY;
    double exponents = 0;
    size_t nonzero = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            low = values[i] < low ? values[i] : low;
            high = values[i] > high ? values[i] : high;
            exponents += values[i] != 0 ? ilogb(values[i]) : 0;
            nonzero += values[i] != 0;
        }
    }
    double usual = nonzero > 0 ? exp2(exponents / nonzero) : 1;
    double finer = high > low ? fmin(usual, high - low) : usual;
    return (int)fmax(MEAN_DIGITS - floor(log10(finer)), 0);
}

static bool choose_levels(const double *values, Levels *out, Precision precision)
{
    if (precision == PRECISION_EXACT) {
        return quantize_exactly(values, out, MOST_EXACT_DECIMALS);
    }
    if (precision == PRECISION_TIME) {
        return quantize_exactly(values, out, TIME_DECIMALS - 1) ||
               quantize(values, out, TIME_DECIMALS, false);
    }
    int decimals = decimals_for_means(values, out->count);
    int most_exact = precision == PRECISION_EXTREME ? decimals + 2 : decimals;
    return quantize_exactly(values, out, most_exact) || quantize(values, out, decimals, false);
}

/* These return the end of what they write. */

static char *write_token(char *out, uint64_t token)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; token >= DIGIT_BASE; token /= DIGIT_BASE) {
        *out++ = DIGITS[DIGIT_BASE + token % DIGIT_BASE];
    }
    *out++ = DIGITS[token];
    return out;
}

static char *write_run(char *out, uint64_t token, size_t count)
{
    if (count >= SHORTEST_RUN) {
        return write_token(write_token(write_token(out, token), TOKEN_REPEAT), count - 1);
    }
    for (size_t i = 0; i < count; i++) {
        out = write_token(out, token);
    }
    return out;
}

/* The caller frees the text. */
static char *pack(const Levels *column)
{
    char *packed = mem_resize(NULL, column->count + 1, TOKEN_MAX_DIGITS);
    char *out = packed;
    int64_t previous = 0;
    uint64_t run_token = TOKEN_GAP;
    size_t run = 0;
    for (size_t i = 0; i < column->count; i++) {
        uint64_t token = TOKEN_GAP;
        if (column->levels[i] != GAP) {
            int64_t step = column->levels[i] - previous;
            token = TOKEN_FIRST_STEP + (uint64_t)(step >= 0 ? 2 * step : -2 * step - 1);
            previous = column->levels[i];
        }
        if (token != run_token) {
            out = write_run(out, run_token, run);
            run_token = token;
            run = 0;
        }
        run++;
    }
    *write_run(out, run_token, run) = '\0';
    return packed;
}

void numbers_put(PrJsonWriter *json, const char *key, const double *values, size_t count,
                 Precision precision)
{
    Levels column = {.levels = mem_allocate(count, sizeof(int64_t)), .count = count};
    if (choose_levels(values, &column, precision)) {
        char *packed = pack(&column);
        pr_json_open(json, key, '{', PR_JSON_ONE_LINE);
        pr_json_put_integer(json, "decimals", column.decimals);
        if (column.is_rounded) {
            pr_json_put_flag(json, "rounded", true);
        }
        pr_json_put_text(json, "packed", packed);
        pr_json_close(json, '}');
        free(packed);
    } else {
        pr_json_open(json, key, '[', PR_JSON_ONE_LINE);
        for (size_t i = 0; i < count; i++) {
            number_put(json, NULL, values[i]);
        }
        pr_json_close(json, ']');
    }
    free(column.levels);
}
