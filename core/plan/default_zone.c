#include "plan/default_zone.h"

#include "config/command_words.h"
#include "config/period.h"
#include "text/text.h"

static bool counts_from_now(const ConfigEntry *entry)
{
    if (text_equal(entry->key, "command")) {
        return command_words_name_a_time(entry->value);
    }
    return text_equal(entry->key, "stale_after") ? entry->value[0] != '\0'
                                                 : strstr(entry->value, "now()") != NULL;
}

static bool any_counts_from_now(const ConfigSection *section)
{
    for (size_t i = 0; i < section->count; i++) {
        if (counts_from_now(&section->entries[i])) {
            return true;
        }
    }
    return false;
}

/* As accounting and GPU logs are, by their times, of which only one side's may have a zone. */
static bool has_matched_sources(const Plan *plan)
{
    for (size_t i = 0; i < plan->source_count; i++) {
        if (plan->sources[i]->reviewed_count > 0) {
            return true;
        }
    }
    return false;
}

const char *plan_default_zone(const Plan *plan)
{
    const ConfigSection *flags = &plan->request->flags;
    const ConfigEntry *flag = config_find(flags, "period");
    const char *period =
        flag != NULL ? flag->value : options_text(&plan->settings.options, "period");
    bool is_counted = period_is_relative(period) || any_counts_from_now(flags);
    for (size_t i = 0; i < plan->config.count; i++) {
        is_counted = is_counted || any_counts_from_now(&plan->config.sections[i]);
    }
    bool is_local = is_counted || has_matched_sources(plan);
    return is_local && settings_reads_clock(plan->request->now) ? "local" : "UTC";
}
