/* [source] sections. */
#include "base/intern.h"
#include "config/reader.h"
#include "host/source.h"
#include "input/encoding.h"
#include "plan/detect.h"
#include "plan/plan.h"
#include "text/text.h"
#include "time/calendar.h"

const PrOption SOURCE_OPTIONS[] = {
    {.name = "plugin", .help = "Which plugin reads it; detected from the files if left out."},
    {.name = "path", .type = PR_OPTION_LIST, .help = "Files, folders, globs or -."},
    {.name = "encoding", .help = "Of text files without a byte order mark; UTF-8 by default."},
    {.name = "filter", .type = PR_OPTION_LINES, .help = "A condition that rows must meet."},
    {.name = "title", .help = "The heading of its section."},
    {.name = "timezone", .help = "For times written without a zone; by default the report's."},
    {.name = "report",
     .fallback = "default",
     .choices = "default, none",
     .help = "Whether to show the plugin's default report."},
    {.name = "stale_after",
     .type = PR_OPTION_DURATION,
     .help = "Warn if the newest row is older than this."},
    {.name = "isolate",
     .type = PR_OPTION_FLAG,
     .help = "Run the plugin in a child process; by default, unless it is bundled."},
    {.name = "timeout",
     .type = PR_OPTION_DURATION,
     .min = 0.001,
     .max = 1e9,
     .help = "Isolate the plugin and fail the source after this long; 1h by default."},
    {0},
};

/* As flags, these two mean the report's. */
static const char REPORT_FLAGS[] = "title, timezone";

void source_plan_destroy(SourcePlan *source)
{
    options_release(&source->options);
    config_release(&source->report);
    free(source->paths);
    free(source);
}

void source_plan_fail(SourcePlan *source, const PrError *reason)
{
    source->failure = intern_string(reason->message);
    config_release(&source->report);
    source->report = (Config){0};
}

static bool set_known_keys(Options *options, const ConfigSection *section, PrError *error)
{
    for (size_t i = 0; i < section->count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        if (options_find(options, entry->key) != NULL && !options_set(options, entry, error)) {
            return false;
        }
    }
    return true;
}

/* A misspelt name is the config's fault. A plugin that will not load, or files that are not there
 * tonight, fail this source alone. */
static bool choose_plugin(Plan *plan, SourcePlan *source, const Options *common, PrError *error)
{
    const char *name = options_text(common, "plugin");
    if (name == NULL && source->path_count == 0) {
        return error_at(error, source->place, "a [source] needs a path or a plugin");
    }
    const char *encoding = detect_encoding(&plan->request->flags, options_text(common, "encoding"));
    if (!encoding_check(encoding, error)) {
        bool is_flag = config_find(&plan->request->flags, "encoding") != NULL;
        return error_locate(error,
                            is_flag ? (Place){"--encoding", 0} : options_place(common, "encoding"));
    }
    source->plugin = name != NULL ? catalog_load(plan->catalog, name, error)
                                  : detect_plugin(plan->catalog, source->paths, source->path_count,
                                                  encoding, error);
    if (name != NULL && !catalog_has(plan->catalog, name)) {
        return error_locate(error, options_place(common, "plugin"));
    }
    source->failure = source->plugin == NULL ? intern_string(error->message) : NULL;
    source->name = source->name != NULL ? source->name : name;
    return true;
}

static bool set_options(const Plan *plan, SourcePlan *source, const ConfigSection *section,
                        PrError *error)
{
    Options *options = &source->options;
    options_declare(options, SOURCE_OPTIONS);
    if (source->plugin == NULL) {
        return set_known_keys(options, section, error);
    }
    options_declare(options, source->plugin->descriptor->options);
    if (!options_set_all(options, section, error)) {
        return false;
    }
    const ConfigSection *flags = &plan->request->flags;
    for (size_t i = 0; i < flags->count; i++) {
        const ConfigEntry *flag = &flags->entries[i];
        if (options_find(options, flag->key) != NULL && !text_list_has(REPORT_FLAGS, flag->key) &&
            !options_override(options, flag, error)) {
            return false;
        }
    }
    return options_complete(options, section->place, error);
}

static bool choose_isolation(Plan *plan, SourcePlan *source, PrError *error)
{
    const Options *options = &source->options;
    bool has_timeout = options_text(options, "timeout") != NULL;
    source->timeout_s = has_timeout ? options_number(options, "timeout") : DEFAULT_TIMEOUT_S;
    if (options_text(options, "isolate") == NULL || options_flag(options, "isolate")) {
        source->is_isolated = options_flag(options, "isolate") || has_timeout ||
                              (source->plugin != NULL && !source->plugin->is_bundled);
        return true;
    }
    if (has_timeout) {
        return error_at(
            error, options_place(options, "timeout"),
            "only an isolated plugin can be stopped; remove 'timeout' or 'isolate = no'");
    }
    if (source->plugin != NULL &&
        catalog_load_here(plan->catalog, source->plugin->name, error) == NULL) {
        source->plugin = NULL;
        source->failure = intern_string(error->message);
    }
    return true;
}

/* Never NULL, so that a default report cannot read the environment. */
static const char *find_variable(const void *context, const char *name)
{
    const SourcePlan *source = context;
    if (text_equal(name, "source")) {
        return source->name;
    }
    const OptionValue *value = options_find(&source->options, name);
    return value != NULL && value->text != NULL && !value->option->secret ? value->text : "";
}

static bool read_default_report(SourcePlan *source, PrError *error)
{
    if (source->plugin == NULL || text_equal(options_text(&source->options, "report"), "none")) {
        return true;
    }
    Variables variables = {source, find_variable};
    return config_read_text(&source->report,
                            intern_format("default report of %s", source->plugin->name),
                            pr_text_of(source->plugin->descriptor->report), &variables, error);
}

/* The user's; else the default report's, with the source's name if that says something. */
static const char *choose_title(const SourcePlan *source)
{
    const char *title = options_text(&source->options, "title");
    for (size_t i = 0; title == NULL && i < source->report.count; i++) {
        const ConfigSection *section = &source->report.sections[i];
        const ConfigEntry *entry = config_find(section, "title");
        entry = entry != NULL ? entry : config_find(section, "subtitle");
        if (text_equal(section->kind, "report") && entry != NULL) {
            bool is_named = !text_equal(source->name, source->plugin->name) &&
                            strstr(entry->value, source->name) == NULL;
            title = is_named ? intern_format("%s: %s", entry->value, source->name) : entry->value;
        }
    }
    return intern_string(title != NULL ? title : source->name);
}

bool plan_add_source(Plan *plan, const ConfigSection *section, PrError *error)
{
    SourcePlan *source = mem_allocate(1, sizeof *source);
    *source = (SourcePlan){.name = section->name, .place = section->place};
    plan->sources = mem_append(plan->sources, plan->source_count, sizeof(SourcePlan *));
    plan->sources[plan->source_count++] = source;

    Options common = {0};
    options_declare(&common, SOURCE_OPTIONS);
    bool ok = set_known_keys(&common, section, error);
    source->paths = options_paths(&common, "path", &source->path_count);
    ok = ok && choose_plugin(plan, source, &common, error);
    options_release(&common);
    if (!ok || !set_options(plan, source, section, error) ||
        !choose_isolation(plan, source, error)) {
        return false;
    }
    if (source->name == NULL) {
        source->name = source->plugin != NULL ? source->plugin->name : "source";
    }
    source->name = intern_string(source->name);
    const char *zone = options_text(&source->options, "timezone");
    if (zone != NULL && !zone_find(zone, &source->zone, error)) {
        return error_locate(error, options_place(&source->options, "timezone"));
    }
    if (!read_default_report(source, error)) {
        source_plan_fail(source, error);
    }
    source->title = choose_title(source);
    return true;
}
