/* Which way a measure should go, as far as its name or unit tells. */
#include <perfreport/kit.h>

static const char HIGHER_WORDS[] =
    "throughput goodput bandwidth fps qps rps tps ops flops gflops "
    "tflops mfu ssim psnr recall f1 speedup accuracy precision score";

static const char LOWER_WORDS[] = "latency time duration ttft tpot itl memory mem rss vram loss "
                                  "error errors failures cost energy power misses cycles allocs "
                                  "perplexity allocations";

bool pr_name_has_word(const char *name, const char *list)
{
    while (*name != '\0') {
        PrText part = {name, strcspn(name, "_-./: ")};
        if (part.size > 0 && pr_word_is_among(part, list)) {
            return true;
        }
        name += part.size + (name[part.size] != '\0');
    }
    return false;
}

double pr_unit_seconds(PrText text)
{
    const PrUnit *unit = pr_unit(pr_text_trim(text));
    unit = unit != NULL ? unit : pr_unit_of_word(pr_text_trim(text));
    bool is_duration = unit != NULL && unit->dimension == PR_DIMENSION_DURATION;
    return is_duration ? pr_unit_convert(1, unit, pr_unit_base(unit)) : (double)NAN;
}

PrBetter pr_better_of_unit(const char *unit)
{
    if (unit == NULL) {
        return PR_BETTER_NEITHER;
    }
    if (!isnan(pr_unit_seconds((PrText){unit, strcspn(unit, "/")}))) {
        return PR_BETTER_LOWER;
    }
    const char *slash = strrchr(unit, '/');
    bool is_per_time = slash != NULL && !isnan(pr_unit_seconds(pr_text_of(slash + 1)));
    return is_per_time || pr_name_has_word(unit, "fps qps rps tps iops") ? PR_BETTER_HIGHER
                                                                         : PR_BETTER_NEITHER;
}

PrBetter pr_better_of_name(const char *name)
{
    PrBetter by_unit = pr_better_of_unit(pr_unit_of_name(name, NULL));
    bool is_higher = by_unit == PR_BETTER_HIGHER || pr_name_has_word(name, HIGHER_WORDS);
    bool is_lower = pr_name_has_word(name, LOWER_WORDS);
    if (by_unit == PR_BETTER_LOWER && !is_higher) {
        return PR_BETTER_LOWER;
    }
    /* "errors_per_second" and "memory_bandwidth" point both ways, so no verdict is risked. */
    if (is_higher == is_lower) {
        return PR_BETTER_NEITHER;
    }
    return is_higher ? PR_BETTER_HIGHER : PR_BETTER_LOWER;
}
