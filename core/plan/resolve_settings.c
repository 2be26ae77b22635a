/* The report's settings, from the config, the flags and a lone source's default report. */
#include "base/intern.h"
#include "host/descriptor.h"
#include "plan/default_zone.h"
#include "text/text.h"
#include <perfreport/kit.h>

static bool refuse_flag(const Plan *plan, const ConfigEntry *flag, PrError *error)
{
    Suggestion suggestion = {.typed = flag->key};
    options_offer_names(&plan->settings.options, &suggestion);
    for (size_t i = 0; i < plan->source_count; i++) {
        if (plan->sources[i]->plugin == NULL) {
            return true; /* it may be that plugin's, whose own failure says more */
        }
        if (options_find(&plan->sources[i]->options, flag->key) != NULL) {
            return true;
        }
        options_offer_names(&plan->sources[i]->options, &suggestion);
    }
    return error_set(error, "unknown option %s%s", flag->place.file, suggest_hint(&suggestion));
}

static bool give_to_sources(Plan *plan, const ConfigEntry *flag, PrError *error)
{
    bool ok = !text_equal(flag->key, "command") ||
              error_set(error, "there is no --command; write 'command =' in a [source]");
    for (size_t i = 0; ok && i < plan->source_count; i++) {
        ok = options_override(&plan->sources[i]->options, flag, error);
    }
    return ok;
}

/* Plugins have taken their flags already. A flag that one of them has is theirs alone, even if
 * [report] or the other sources have a key of that name. */
static bool apply_report_flags(Plan *plan, PrError *error)
{
    const ConfigSection *flags = &plan->request->flags;
    Options *options = &plan->settings.options;
    for (size_t i = 0; i < flags->count; i++) {
        const ConfigEntry *flag = &flags->entries[i];
        bool is_plugins = false;
        for (size_t s = 0; s < plan->source_count; s++) {
            is_plugins = is_plugins || source_plugin_has_option(plan->sources[s], flag->key);
        }
        if (is_plugins) {
            continue;
        }
        bool ok = false;
        if (descriptor_find_option(SOURCE_YIELDING_OPTIONS, flag->key) != NULL) {
            ok = give_to_sources(plan, flag, error);
        } else {
            ok = options_find(options, flag->key) != NULL ? options_override(options, flag, error)
                                                          : refuse_flag(plan, flag, error);
        }
        if (!ok) {
            return false;
        }
    }
    return true;
}

static bool default_report_is_all(const Plan *plan)
{
    for (size_t i = 0; i < plan->definition_count; i++) {
        if (plan->definitions[i]->scope == NULL) {
            return false;
        }
    }
    return plan->source_count == 1;
}

/* A plugin may say how its report looks, but not where files go or what gets loaded. */
static bool adopt_report_keys(Plan *plan, const Config *report, PrError *error)
{
    static const char adoptable[] = "title, subtitle, theme, orientation, width, png";
    Options *options = &plan->settings.options;
    for (size_t s = 0; s < report->count; s++) {
        const ConfigSection *section = &report->sections[s];
        for (size_t i = 0; text_equal(section->kind, "report") && i < section->count; i++) {
            const ConfigEntry *entry = &section->entries[i];
            if (text_list_has(adoptable, entry->key) && options_text(options, entry->key) == NULL &&
                !options_set(options, entry, error)) {
                return false;
            }
        }
    }
    return true;
}

static const char *default_name(const Request *request)
{
    const char *path = request->config_path;
    if (path == NULL && request->path_count == 1) {
        path = request->paths[0];
    }
    const char *stem = path != NULL ? pr_path_stem(path) : "";
    bool is_usable = stem[strspn(stem, ".-")] != '\0' && strpbrk(stem, "*?[") == NULL &&
                     !pr_text_starts(pr_text_of(path), "/dev/fd/");
    if (is_usable && pr_text_ends(pr_text_of(path), ".html")) {
        return intern_format("%s-report", stem); /* or its page would take the input's place */
    }
    return is_usable ? stem : "report";
}

bool plan_is_figure(const Plan *plan, const Definition *definition)
{
    const char *figure = plan->settings.figure;
    return definition_is(definition, "chart") &&
           (text_equal(definition->name, figure) || text_equal(definition->local_name, figure));
}

static bool check_figure(const Plan *plan, PrError *error)
{
    const char *figure = plan->settings.figure;
    if (figure == NULL) {
        return true;
    }
    Suggestion suggestion = {.typed = figure};
    suggest_offer(&suggestion, "sheet");
    suggest_offer(&suggestion, "charts");
    for (size_t i = 0; i < plan->definition_count; i++) {
        const Definition *definition = plan->definitions[i];
        if (plan_is_figure(plan, definition)) {
            return true;
        }
        if (definition_is(definition, "chart")) {
            suggest_offer(&suggestion, definition->local_name);
        }
    }
    return error_at(error, options_place(&plan->settings.options, "png"), "unknown chart '%s'%s",
                    figure, suggest_hint(&suggestion));
}

bool plan_resolve_period(Plan *plan, PrError *error)
{
    Settings early = {.default_zone = plan_default_zone(plan),
                      .period.now = plan->settings.period.now};
    options_declare(&early.options, REPORT_OPTIONS);
    static const char *const KEYS[] = {"period", "timezone"};
    bool ok = true;
    for (size_t i = 0; ok && i < PR_COUNT(KEYS); i++) {
        const ConfigEntry *flag = config_find(&plan->request->flags, KEYS[i]);
        const OptionValue *given = options_find(&plan->settings.options, KEYS[i]);
        ConfigEntry entry = {KEYS[i], given->text != NULL ? given->text : "",
                             .place = given->place};
        ok = options_set(&early.options, flag != NULL ? flag : &entry, error);
    }
    ok = ok && options_complete(&early.options, (Place){0}, error) &&
         settings_resolve_time(&early, plan->request->now, error);
    plan->settings.zone = early.zone;
    plan->settings.period = early.period;
    options_release(&early.options);
    return ok;
}

bool plan_resolve_settings(Plan *plan, PrError *error)
{
    plan->settings.default_zone = plan_default_zone(plan);
    if (!apply_report_flags(plan, error) ||
        (default_report_is_all(plan) &&
         !adopt_report_keys(plan, &plan->sources[0]->report, error)) ||
        !settings_resolve(&plan->settings, plan->request->now, default_name(plan->request),
                          error)) {
        return false;
    }
    for (size_t i = 0; i < plan->source_count; i++) {
        if (options_text(&plan->sources[i]->options, "timezone") == NULL) {
            plan->sources[i]->zone = plan->settings.zone;
        }
    }
    return check_figure(plan, error);
}
