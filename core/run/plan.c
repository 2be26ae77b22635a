#include "run/plan.h"

#include "base/dict.h"
#include "base/intern.h"
#include "base/path.h"
#include "base/text.h"
#include "config/reader.h"
#include "run/blocks/block.h"
#include "run/detect.h"

static bool is_kind(const ConfigSection *section, const char *kind)
{
    return text_equal(section->kind, kind);
}

static const char *find_define(const void *request, const char *name)
{
    const ConfigEntry *entry = config_find(&((const Request *)request)->defines, name);
    return entry != NULL ? entry->value : NULL;
}

static bool read_config(Plan *plan, PrError *error)
{
    const Request *request = plan->request;
    Variables variables = {request, find_define};
    if (request->config_path != NULL &&
        !config_read_file(&plan->config, request->config_path, &variables, error)) {
        return false;
    }
    for (size_t i = 0; i < plan->config.count; i++) {
        const ConfigSection *section = &plan->config.sections[i];
        if (is_kind(section, "report") &&
            !options_set_all(&plan->settings.options, section, error)) {
            return false;
        }
    }
    return true;
}

static bool open_catalog(Plan *plan, PrError *error)
{
    const Request *request = plan->request;
    size_t own_count = 0;
    const char **own = options_paths(&plan->settings.options, "plugin_path", &own_count);
    size_t count = request->plugin_folder_count + own_count;
    const char **folders = mem_allocate(count, sizeof *folders);
    for (size_t i = 0; i < count; i++) {
        bool is_flag = i < request->plugin_folder_count;
        folders[i] = is_flag ? request->plugin_folders[i] : own[i - request->plugin_folder_count];
    }
    plan->catalog = catalog_create(folders, count, error);
    free(folders);
    free(own);
    return plan->catalog != NULL;
}

static void add_request_paths(const Request *request, ConfigSection *section)
{
    for (size_t i = 0; i < request->path_count; i++) {
        ConfigEntry entry = {.key = "path", .value = request->paths[i], .verbatim = true};
        config_add_entry(section, &entry);
    }
}

/* Paths beside a config stand in for those of its one source. */
static bool replace_paths(Plan *plan, ConfigSection *source, size_t source_count, PrError *error)
{
    if (source_count != 1) {
        return error_set(error, "%s has %zu sources, so it is not clear which should read %s",
                         plan->request->config_path, source_count, plan->request->paths[0]);
    }
    for (size_t i = 0; i < source->count; i++) {
        if (text_equal(source->entries[i].key, "path")) {
            source->entries[i].value = "";
        }
    }
    add_request_paths(plan->request, source);
    return true;
}

/* Turns -p and the paths on the command line into [source] sections. */
static bool add_request_sources(Plan *plan, PrError *error)
{
    const Request *request = plan->request;
    ConfigSection *source = NULL;
    size_t count = 0;
    for (size_t i = 0; i < plan->config.count; i++) {
        if (is_kind(&plan->config.sections[i], "source")) {
            source = &plan->config.sections[i];
            count++;
        }
    }
    if (count > 0 && request->plugin != NULL) {
        return error_set(error, "-p does not go with a config that has sources of its own");
    }
    if (count > 0) {
        return request->path_count == 0 || replace_paths(plan, source, count, error);
    }
    if (request->plugin != NULL) {
        source = config_add_section(&plan->config, "source", NULL, (Place){0});
        config_add_entry(source, &(ConfigEntry){.key = "plugin", .value = request->plugin});
        add_request_paths(request, source);
    } else {
        detect_sources(plan->catalog, request->paths, request->path_count, &plan->config);
    }
    return true;
}

static bool add_default_report(Plan *plan, const SourcePlan *source, PrError *error)
{
    ConfigSection start = {.kind = "source", .name = source->name, .place = source->place};
    bool ok = plan_add_definition(plan, &start, source, error);
    for (size_t i = 0; ok && i < source->report.count; i++) {
        const ConfigSection *section = &source->report.sections[i];
        ok = is_kind(section, "report") || plan_add_definition(plan, section, source, error);
    }
    return ok;
}

static bool add_sections(Plan *plan, PrError *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < plan->config.count; i++) {
        const ConfigSection *section = &plan->config.sections[i];
        if (is_kind(section, "source")) {
            ok = plan_add_source(plan, section, error) &&
                 add_default_report(plan, plan->sources[plan->source_count - 1], error);
        } else if (!is_kind(section, "report")) {
            ok = plan_add_definition(plan, section, NULL, error);
        }
    }
    return ok && (plan->source_count > 0 ||
                  error_at(error, (Place){plan->request->config_path, 0},
                           "there is no [source NAME] section, so nothing to read"));
}

static bool plugin_declares(const SourcePlan *source, const char *key)
{
    const PrOption *option = source->plugin != NULL ? source->plugin->descriptor->options : NULL;
    while (option != NULL && option->name != NULL && !text_equal(option->name, key)) {
        option++;
    }
    return option != NULL && option->name != NULL;
}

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

/* The sources have taken their flags already. A plugin's own option outranks a [report] key. */
static bool apply_report_flags(Plan *plan, PrError *error)
{
    const ConfigSection *flags = &plan->request->flags;
    Options *options = &plan->settings.options;
    for (size_t i = 0; i < flags->count; i++) {
        const ConfigEntry *flag = &flags->entries[i];
        bool is_plugins = false;
        for (size_t s = 0; s < plan->source_count; s++) {
            is_plugins = is_plugins || plugin_declares(plan->sources[s], flag->key);
        }
        if (is_plugins) {
            continue;
        }
        bool is_reports = options_find(options, flag->key) != NULL;
        if (!(is_reports ? options_override(options, flag, error)
                         : refuse_flag(plan, flag, error))) {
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
        for (size_t i = 0; is_kind(section, "report") && i < section->count; i++) {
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
    const char *stem = path != NULL ? path_stem(path) : "";
    bool is_usable = stem[strspn(stem, ".-")] != '\0' && strpbrk(stem, "*?[") == NULL &&
                     !pr_text_starts(pr_text_of(path), "/dev/fd/");
    return is_usable ? stem : "report";
}

bool plan_is_figure(const Plan *plan, const Definition *definition)
{
    const char *figure = plan->settings.figure;
    return definition->type == &CHART_BLOCK &&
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
        if (definition->type == &CHART_BLOCK) {
            suggest_offer(&suggestion, definition->local_name);
        }
    }
    return error_at(error, options_place(&plan->settings.options, "png"), "unknown chart '%s'%s",
                    figure, suggest_hint(&suggestion));
}

static bool resolve_settings(Plan *plan, PrError *error)
{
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

bool plan_build(Plan *plan, const Request *request, PrError *error)
{
    plan->request = request;
    plan->definition_names = dict_create();
    options_declare(&plan->settings.options, REPORT_OPTIONS);
    bool ok = read_config(plan, error) && open_catalog(plan, error) &&
              add_request_sources(plan, error) && add_sections(plan, error) &&
              resolve_settings(plan, error);
    for (size_t i = 0; ok && i < plan->definition_count; i++) {
        ok = plan_link_definition(plan, plan->definitions[i], error);
    }
    return ok;
}

void plan_release(Plan *plan)
{
    for (size_t i = 0; i < plan->definition_count; i++) {
        definition_destroy(plan->definitions[i]);
    }
    for (size_t i = 0; i < plan->source_count; i++) {
        source_plan_destroy(plan->sources[i]);
    }
    free(plan->definitions);
    free(plan->sources);
    dict_destroy(plan->definition_names);
    options_release(&plan->settings.options);
    catalog_destroy(plan->catalog);
    config_release(&plan->config);
    *plan = (Plan){0};
}
