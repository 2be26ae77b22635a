#include "hfbench/metric.h"

/* Longer endings come before those they end in. */
static const struct {
    const char *ending;
    const char *unit;
} UNIT_ENDINGS[] = {
    {"bytes_per_second", "B/s"},
    {"tokens_per_second", "tokens/s"},
    {"tokens_per_sec", "tokens/s"},
    {"tokens_per_s", "tokens/s"},
    {"items_per_second", "items/s"},
    {"_per_second", "/s"},
    {"_per_sec", "/s"},
    {"_per_s", "/s"},
    {"_tokens_s", "tokens/s"},
    {"_tok_s", "tokens/s"},
    {"_mb_s", "MB/s"},
    {"_gb_s", "GB/s"},
    {"_fps", "frames/s"},
    {"_seconds", "s"},
    {"_sec", "s"},
    {"_s", "s"},
    {"_ms", "ms"},
    {"_us", "us"},
    {"_ns", "ns"},
    {"_bytes", "B"},
    {"_kb", "kB"},
    {"_mb", "MB"},
    {"_gb", "GB"},
    {"_kib", "KiB"},
    {"_mib", "MiB"},
    {"_gib", "GiB"},
    {"_percent", "%"},
    {"_pct", "%"},
    {"_watts", "W"},
    {"_joules", "J"},
};

static const struct {
    const char *unit;
    double seconds;
} DURATIONS[] = {
    {"ps", 1e-12},
    {"ns", 1e-9},
    {"nsec", 1e-9},
    {"nanoseconds", 1e-9},
    {"us", 1e-6},
    {"\u00B5s", 1e-6},
    {"\u03BCs", 1e-6},
    {"usec", 1e-6},
    {"microseconds", 1e-6},
    {"milliseconds", 1e-3},
    {"ms", 1e-3},
    {"msec", 1e-3},
    {"s", 1},
    {"sec", 1},
    {"secs", 1},
    {"second", 1},
    {"seconds", 1},
    {"min", 60},
    {"minute", 60},
    {"minutes", 60},
};

static const char *const HIGHER_WORDS[] = {
    "throughput", "goodput", "bandwidth", "fps",      "qps",       "rps",   "tps",
    "ops",        "flops",   "gflops",    "tflops",   "mfu",       "ssim",  "psnr",
    "recall",     "f1",      "speedup",   "accuracy", "precision", "score", NULL,
};

static const char *const LOWER_WORDS[] = {
    "latency", "time",   "duration", "ttft",   "tpot",       "itl",         "memory", "mem",
    "rss",     "vram",   "loss",     "error",  "errors",     "failures",    "cost",   "energy",
    "power",   "misses", "cycles",   "allocs", "perplexity", "allocations", NULL,
};

static bool is_word(PrText text, const char *word)
{
    return pr_text_equal_any_case(text, pr_text_of(word));
}

const char *metric_unit(const char *name)
{
    PrText whole = {name, strlen(name)};
    for (size_t i = 0; i < PR_COUNT(UNIT_ENDINGS); i++) {
        size_t size = strlen(UNIT_ENDINGS[i].ending);
        if (whole.size >= size &&
            is_word(pr_text_after(whole, whole.size - size), UNIT_ENDINGS[i].ending)) {
            return UNIT_ENDINGS[i].unit;
        }
    }
    return NULL;
}

bool name_has_word(const char *name, const char *const *words)
{
    while (*name != '\0') {
        PrText part = {name, strcspn(name, "_-./: ")};
        for (const char *const *word = words; *word != NULL; word++) {
            if (is_word(part, *word)) {
                return true;
            }
        }
        name += part.size + (name[part.size] != '\0');
    }
    return false;
}

PrBetter metric_better(const char *name)
{
    PrBetter by_unit = unit_better(metric_unit(name));
    bool is_higher = by_unit == PR_BETTER_HIGHER || name_has_word(name, HIGHER_WORDS);
    bool is_lower = name_has_word(name, LOWER_WORDS);
    if (by_unit == PR_BETTER_LOWER && !is_higher) {
        return PR_BETTER_LOWER;
    }
    /* "errors_per_second" and "memory_bandwidth" point both ways, so no verdict is risked. */
    if (is_higher == is_lower) {
        return PR_BETTER_NEITHER;
    }
    return is_higher ? PR_BETTER_HIGHER : PR_BETTER_LOWER;
}

static double duration_seconds(PrText unit)
{
    for (size_t i = 0; i < PR_COUNT(DURATIONS); i++) {
        if (is_word(pr_text_trim(unit), DURATIONS[i].unit)) {
            return DURATIONS[i].seconds;
        }
    }
    return NAN;
}

double unit_seconds(const char *unit)
{
    PrText rest = pr_text_of(unit);
    return duration_seconds(pr_text_cut(&rest, '/'));
}

PrBetter unit_better(const char *unit)
{
    static const char *const RATES[] = {"fps", "qps", "rps", "tps", "iops", NULL};
    if (unit == NULL) {
        return PR_BETTER_NEITHER;
    }
    if (!isnan(unit_seconds(unit))) {
        return PR_BETTER_LOWER;
    }
    const char *slash = strrchr(unit, '/');
    bool is_per_time = slash != NULL && !isnan(duration_seconds(pr_text_of(slash + 1)));
    return is_per_time || name_has_word(unit, RATES) ? PR_BETTER_HIGHER : PR_BETTER_NEITHER;
}
