#include "reduce/combine.h"

#include "base/buffer.h"
#include "table/unit.h"
#include "text/text.h"

#include <ctype.h>
#include <perfreport/kit.h>

static const char STATISTIC_WORDS[] =
    "mean, avg, average, median, min, max, peak, stddev, std, per, rate, ratio, share, percent, "
    "pct, fraction";
static const char LEVEL_WORDS[] =
    "latency, latencies, delay, rtt, ttft, tpot, itl, response, step, throughput, bandwidth, "
    "speed, speedup, qps, rps, tps, fps, iops, flops, tflops, gflops, util, utilization, "
    "utilisation, efficiency, occupancy, mfu, load, temp, temperature, memory, mem, rss, score, "
    "accuracy, loss, perplexity, price";

/* In "memory_cost" and "high_memory_gpu_hours", the first words only say what the amount is for. */
static bool ends_in_amount(const char *name)
{
    PrText rest;
    pr_unit_of_name(name, &rest);
    if (pr_word_is_among(pr_cut_last_word(&rest), "cost spend charge fee count")) {
        return true;
    }
    rest = pr_text_of(name);
    return pr_word_is_among(pr_cut_last_word(&rest), "hours") &&
           pr_word_is_among(pr_cut_last_word(&rest), "gpu cpu core node gb gib");
}

static bool is_statistic_word(const char *word)
{
    bool is_percentile =
        word[0] == 'p' && word[1] != '\0' && word[1 + strspn(word + 1, "0123456789")] == '\0';
    return is_percentile || text_list_has(STATISTIC_WORDS, word);
}

/* Words end at punctuation, and where camel case starts another. */
static bool has_level_word(const char *name)
{
    PrBuffer word = {0};
    bool is_amount = ends_in_amount(name);
    bool found = false;
    for (const unsigned char *c = (const unsigned char *)name; !found && *c != '\0'; c++) {
        if (isalnum(*c)) {
            buffer_add_char(&word, (char)tolower(*c));
        }
        if (word.size > 0 && (!isalnum(c[1]) || (islower(*c) && isupper(c[1])))) {
            found = is_statistic_word(word.data) ||
                    (!is_amount && text_list_has(LEVEL_WORDS, word.data));
            buffer_clear(&word);
        }
    }
    buffer_release(&word);
    return found;
}

/* Times below a second are those of single operations. */
static bool is_level_unit(const char *unit)
{
    UnitMeaning meaning = unit_meaning(unit);
    if (meaning.family == UNIT_PLAIN) {
        return unit != NULL && (strchr(unit, '/') != NULL || strstr(unit, "°") != NULL ||
                                text_list_has("C, K, V, A, x, ×", unit));
    }
    return meaning.family == UNIT_DURATION
               ? meaning.in_base < 1
               : meaning.family != UNIT_BYTES && meaning.family != UNIT_ENERGY;
}

Combine combine_choose(const char *given, const PrColumn *column, const char *unit)
{
    static const char *const NAMES[] = {[COMBINE_MEAN] = "mean",
                                        [COMBINE_SUM] = "sum",
                                        [COMBINE_MIN] = "min",
                                        [COMBINE_MAX] = "max"};
    for (size_t i = 0; i < PR_COUNT(NAMES); i++) {
        if (text_equal(given, NAMES[i])) {
            return (Combine)i;
        }
    }
    return is_level_unit(unit) || has_level_word(column->name) ? COMBINE_MEAN : COMBINE_SUM;
}

double combine_tally(Combine combine, const Tally *tally)
{
    const double results[] = {[COMBINE_MEAN] = tally_mean(tally),
                              [COMBINE_SUM] = tally->sum,
                              [COMBINE_MIN] = tally->min,
                              [COMBINE_MAX] = tally->max};
    return tally->count > 0 ? results[combine] : (double)NAN;
}

const char *combine_noun(Combine combine)
{
    static const char *const NOUNS[] = {[COMBINE_MEAN] = "mean",
                                        [COMBINE_SUM] = "sum",
                                        [COMBINE_MIN] = "least",
                                        [COMBINE_MAX] = "greatest"};
    return NOUNS[combine];
}
