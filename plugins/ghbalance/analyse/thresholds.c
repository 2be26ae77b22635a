#include "ghbalance/analyse/thresholds.h"

enum { PERCENT = 100, SHORTEST_COMMIT = 7 };

/* From the options NAME and NAME_percent. */
static Threshold read_threshold(PrSource *source, const char *name)
{
    return (Threshold){pr_option_number(source, name),
                       pr_option_number(source, pr_keep_format(source, "%s_percent", name)) /
                           PERCENT};
}

static bool read_acceptance(PrSource *source, const char *line, Acceptance *acceptance,
                            PrError *error)
{
    PrText pattern = pr_text_of(line);
    PrText place = pr_text_trim(pr_text_cut(&pattern, ','));
    const char *word = pr_keep(source, place);
    pattern = pr_text_trim(pattern);
    acceptance->pattern = pattern.size > 0 ? pr_keep(source, pattern) : "*";
    if (place.size >= SHORTEST_COMMIT && strspn(word, "0123456789abcdef") == place.size) {
        acceptance->commit = word;
        return true;
    }
    if (!pr_parse_time(place, NULL, pr_zone(source), &acceptance->time)) {
        return pr_fail(error,
                       "accept is '%s'; expected a date or a commit, then perhaps a comma "
                       "and a pattern for the test",
                       line);
    }
    /* A date alone means its end. */
    acceptance->time += pr_text_holds(place, ":") ? 0 : PR_DAY - 1;
    return true;
}

bool thresholds_read(Thresholds *thresholds, PrSource *source, PrError *error)
{
    size_t count = 0;
    const char *const *lines = pr_option_list(source, "accept", &count);
    Acceptance *acceptances = pr_arena_allocate(pr_arena(source), count + 1, sizeof *acceptances);
    *thresholds = (Thresholds){
        .slowdown = read_threshold(source, "min_slowdown"),
        .estimate_error = read_threshold(source, "estimate_error"),
        .saving = read_threshold(source, "min_saving"),
        .large_saving = read_threshold(source, "large_saving"),
        .long_queue = read_threshold(source, "long_queue"),
        .retry_ratio = pr_option_number(source, "retry_percent") / PERCENT,
        .mended_after = (size_t)pr_option_number(source, "mended_after"),
        .acceptances = acceptances,
        .acceptance_count = count,
    };
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_acceptance(source, lines[i], &acceptances[i], error);
    }
    return ok;
}
