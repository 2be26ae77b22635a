#include "plan/plan.h"

#include "base/dict.h"
#include "config/reader.h"
#include "plan/detect.h"
#include "plan/review.h"
#include "text/text.h"

static bool is_kind(const ConfigSection *section, const char *kind)
{
    return text_equal(section->kind, kind);
}

static const char *find_define(const void *request, const char *name)
{
    const ConfigEntry *entry = config_find(&((const Request *)request)->defines, name);
    return entry != NULL ? entry->value : NULL;
}

Variables plan_variables(const Plan *plan)
{
    return (Variables){plan->request, find_define};
}

static bool read_config(Plan *plan, PrError *error)
{
    const Request *request = plan->request;
    Variables variables = plan_variables(plan);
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
        detect_sources(plan->catalog, request->paths, request->path_count,
                       detect_encoding(&request->flags, NULL), &plan->config);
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

static bool link_definitions(Plan *plan, PrError *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < plan->definition_count; i++) {
        ok = plan_link_definition(plan, plan->definitions[i], error);
    }
    return ok;
}

static bool check_sources(const Plan *plan, PrError *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < plan->source_count; i++) {
        ok = source_plan_check(plan, plan->sources[i], error);
    }
    return ok;
}

static void release_definitions(Plan *plan)
{
    for (size_t i = 0; i < plan->definition_count; i++) {
        definition_destroy(plan->definitions[i]);
    }
    free(plan->definitions);
    dict_destroy(plan->definition_names);
}

/* A mistake in the default report of a site's plugin must fail that source alone, so the report
 * is first tried in a plan of its own. */
static void try_default_report(const Plan *plan, SourcePlan *source)
{
    if (source->plugin == NULL || source->plugin->is_bundled || source->report.count == 0) {
        return;
    }
    Plan trial = {.runner = plan->runner,
                  .request = &(Request){.marks = plan->request->marks},
                  .catalog = plan->catalog,
                  .sources = &source,
                  .source_count = 1,
                  .definition_names = dict_create()};
    options_declare(&trial.settings.options, REPORT_OPTIONS);
    PrError error;
    size_t unchecked = 0;
    if (!add_default_report(&trial, source, &error) || !plan_resolve_settings(&trial, &error) ||
        !link_definitions(&trial, &error) || !plan->runner->rehearse(&trial, &unchecked, &error)) {
        source_plan_fail(source, &error);
    }
    release_definitions(&trial);
    options_release(&trial.settings.options);
}

static bool add_source(Plan *plan, const ConfigSection *section, PrError *error)
{
    if (!plan_add_source(plan, section, error)) {
        return false;
    }
    SourcePlan *source = plan->sources[plan->source_count - 1];
    try_default_report(plan, source);
    return add_default_report(plan, source, error);
}

static bool add_sections(Plan *plan, PrError *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < plan->config.count; i++) {
        const ConfigSection *section = &plan->config.sections[i];
        if (is_kind(section, "source")) {
            ok = add_source(plan, section, error);
        } else if (!is_kind(section, "report")) {
            ok = plan_add_definition(plan, section, NULL, error);
        }
    }
    bool has_figure = false;
    for (size_t i = 0; i < plan->config.count; i++) {
        has_figure |= is_kind(&plan->config.sections[i], "figure");
    }
    return ok && (plan->source_count > 0 || has_figure ||
                  error_at(error, (Place){plan->request->config_path, 0},
                           "there is no [source NAME] section, so nothing to read"));
}

bool plan_read_config(Plan *plan, const Request *request, const Runner *runner, PrError *error)
{
    plan->request = request;
    plan->runner = runner;
    plan->definition_names = dict_create();
    options_declare(&plan->settings.options, REPORT_OPTIONS);
    return read_config(plan, error);
}

bool plan_complete(Plan *plan, PrError *error)
{
    return open_catalog(plan, error) && add_request_sources(plan, error) &&
           add_sections(plan, error) && plan_link_reviews(plan, error) &&
           plan_resolve_settings(plan, error) && link_definitions(plan, error) &&
           check_sources(plan, error);
}

bool plan_build(Plan *plan, const Request *request, const Runner *runner, PrError *error)
{
    return plan_read_config(plan, request, runner, error) && plan_complete(plan, error);
}

void plan_release(Plan *plan)
{
    release_definitions(plan);
    for (size_t i = 0; i < plan->source_count; i++) {
        free(plan->sources[i]->reviewed);
        source_plan_destroy(plan->sources[i]);
    }
    free(plan->sources);
    free(plan->reading_order);
    options_release(&plan->settings.options);
    publishing_release(&plan->settings.publishing);
    catalog_destroy(plan->catalog);
    config_release(&plan->config);
    *plan = (Plan){0};
}
