#include "hfbench/metric.h"

static const char HIGHER_WORDS[] = "throughput goodput bandwidth fps qps rps tps ops flops gflops "
                                   "tflops mfu ssim psnr recall f1 speedup accuracy precision score";

static const char LOWER_WORDS[] = "latency time duration ttft tpot itl memory mem rss vram loss "
                                  "error errors failures cost energy power misses cycles allocs "
                                  "perplexity allocations";

const char *metric_unit(const char *name)
{
    bool is_frames = pr_text_ends_any_case(pr_text_of(name), pr_text_of("_fps"));
    return is_frames ? "frames/s" : pr_unit_of_name(name, NULL);
}

bool name_has_word(const char *name, const char *words)
{
    while (*name != '\0') {
        PrText part = {name, strcspn(name, "_-./: ")};
        if (part.size > 0 && pr_word_is_among(part, words)) {
            return true;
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

static double duration_seconds(PrText text)
{
    const PrUnit *unit = pr_unit(pr_text_trim(text));
    unit = unit != NULL ? unit : pr_unit_of_word(pr_text_trim(text));
    bool is_duration = unit != NULL && unit->dimension == PR_DIMENSION_DURATION;
    return is_duration ? pr_unit_convert(1, unit, pr_unit_base(unit)) : NAN;
}

double unit_seconds(const char *unit)
{
    PrText rest = pr_text_of(unit);
    return duration_seconds(pr_text_cut(&rest, '/'));
}

PrBetter unit_better(const char *unit)
{
    if (unit == NULL) {
        return PR_BETTER_NEITHER;
    }
    if (!isnan(unit_seconds(unit))) {
        return PR_BETTER_LOWER;
    }
    const char *slash = strrchr(unit, '/');
    bool is_per_time = slash != NULL && !isnan(duration_seconds(pr_text_of(slash + 1)));
    return is_per_time || name_has_word(unit, "fps qps rps tps iops") ? PR_BETTER_HIGHER
                                                                      : PR_BETTER_NEITHER;
}
