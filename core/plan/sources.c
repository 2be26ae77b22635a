/* [source] sections. */
#include "base/intern.h"
#include "config/reader.h"
#include "host/descriptor.h"
#include "host/source.h"
#include "input/encoding.h"
#include "plan/detect.h"
#include "plan/plan.h"
#include "plan/source_command.h"
#include "plan/source_filter.h"
#include "text/text.h"
#include "time/calendar.h"

const PrOption SOURCE_OPTIONS[] = {
    {.name = "plugin", .help = "Which plugin reads it; detected from the files if left out."},
    {.name = "path", .type = PR_OPTION_LIST, .help = "Files, folders, globs or -."},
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
     .help = "How long the command, and the plugin, may each take; 1h by default."},
    {0},
};

const PrOption SOURCE_YIELDING_OPTIONS[] = {
    {.name = "command", .help = "A program and its arguments, whose output stands for a file."},
    {.name = "encoding", .help = "Of text files without a byte order mark; UTF-8 by default."},
    {.name = "filter", .type = PR_OPTION_LINES, .help = "A condition that rows must meet."},
    {0},
};

/* As flags, these two mean the report's. */
static const char REPORT_FLAGS[] = "title, timezone";

void source_plan_destroy(SourcePlan *source)
{
    options_release(&source->options);
    config_release(&source->report);
    source_command_destroy(source->command);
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

bool source_plugin_has_option(const SourcePlan *source, const char *name)
{
    return source->plugin != NULL &&
           descriptor_find_option(source->plugin->descriptor->options, name) != NULL;
}

const char *source_yielding_text(const SourcePlan *source, const char *name)
{
    return source_plugin_has_option(source, name) ? NULL : options_text(&source->options, name);
}

/* The last entry with this key that has a value, or NULL. */
static const ConfigEntry *find_given(const ConfigSection *section, const char *key)
{
    const ConfigEntry *given = NULL;
    for (size_t i = 0; i < section->count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        given = text_equal(entry->key, key) && entry->value[0] != '\0' ? entry : given;
    }
    return given;
}

/* Paths on the command line stand in for the command too, so that saved output can be tried. */
static void adopt_command(const Plan *plan, SourcePlan *source, const ConfigSection *section)
{
    const ConfigEntry *entry = find_given(section, "command");
    if (entry != NULL && source->command == NULL && plan->request->path_count == 0 &&
        !source_plugin_has_option(source, "command")) {
        source->command = source_command_create(plan, entry);
    }
}

static bool set_zone_and_timeout(SourcePlan *source, const Options *common, PrError *error)
{
    bool has_timeout = options_text(common, "timeout") != NULL;
    source->timeout_s = has_timeout ? options_number(common, "timeout") : DEFAULT_TIMEOUT_S;
    const char *zone = options_text(common, "timezone");
    return zone == NULL || zone_find(zone, &source->zone, error) ||
           error_locate(error, options_place(common, "timezone"));
}

/* With no plugin named and no path, only the command's output can tell the plugin. */
static bool detect_from_command(Plan *plan, SourcePlan *source, const Options *common,
                                const char *encoding, PrError *error)
{
    if (!plan_resolve_period(plan, error)) {
        return false;
    }
    const PrZone *zone = options_text(common, "timezone") ? source->zone : plan->settings.zone;
    if (!source_command_check(source->command, zone, error)) {
        return false;
    }
    if (plan->request->check) {
        error_set(error, "only its command's output can tell its plugin; name it with 'plugin ='");
        return true;
    }
    const char *output = source_command_run(source->command, zone, source->timeout_s, error);
    if (output != NULL) {
        source->plugin = detect_plugin(plan->catalog, &output, 1, encoding, error);
    }
    return true;
}

static bool detect(Plan *plan, SourcePlan *source, const ConfigSection *section,
                   const Options *common, PrError *error)
{
    const ConfigEntry *entry = find_given(section, "encoding");
    const char *encoding =
        detect_encoding(&plan->request->flags,
                        entry != NULL ? intern(text_unquote(pr_text_of(entry->value))) : NULL);
    if (source->path_count > 0) {
        source->plugin =
            detect_plugin(plan->catalog, source->paths, source->path_count, encoding, error);
        return true;
    }
    adopt_command(plan, source, section);
    return source->command != NULL
               ? detect_from_command(plan, source, common, encoding, error)
               : error_at(error, source->place, "a [source] needs a path, a command or a plugin");
}

/* A misspelt name is the config's fault. A plugin that will not load, or files that are not there
 * tonight, fail this source alone. */
static bool choose_plugin(Plan *plan, SourcePlan *source, const ConfigSection *section,
                          const Options *common, PrError *error)
{
    const char *name = options_text(common, "plugin");
    if (name != NULL) {
        source->plugin = catalog_load(plan->catalog, name, error);
        if (!catalog_has(plan->catalog, name)) {
            return error_locate(error, options_place(common, "plugin"));
        }
    } else if (!detect(plan, source, section, common, error)) {
        return false;
    }
    source->failure = source->plugin == NULL ? intern_string(error->message) : NULL;
    source->name = source->name != NULL ? source->name : name;
    if (source->plugin != NULL) {
        adopt_command(plan, source, section);
    }
    return true;
}

static bool takes_flag(const SourcePlan *source, const char *key)
{
    return !text_list_has(REPORT_FLAGS, key) &&
           (source_plugin_has_option(source, key) ||
            descriptor_find_option(SOURCE_OPTIONS, key) != NULL);
}

static bool set_options(const Plan *plan, SourcePlan *source, const ConfigSection *section,
                        PrError *error)
{
    Options *options = &source->options;
    options_declare(options, SOURCE_OPTIONS);
    if (source->plugin == NULL) {
        options_declare(options, SOURCE_YIELDING_OPTIONS);
        return set_known_keys(options, section, error);
    }
    options_declare(options, source->plugin->descriptor->options);
    options_declare(options, SOURCE_YIELDING_OPTIONS);
    if (!options_set_all(options, section, error)) {
        return false;
    }
    const ConfigSection *flags = &plan->request->flags;
    for (size_t i = 0; i < flags->count; i++) {
        const ConfigEntry *flag = &flags->entries[i];
        if (takes_flag(source, flag->key) && !options_override(options, flag, error)) {
            return false;
        }
    }
    return options_complete(options, section->place, error);
}

static bool choose_isolation(Plan *plan, SourcePlan *source, PrError *error)
{
    const Options *options = &source->options;
    bool has_timeout = options_text(options, "timeout") != NULL;
    if (options_text(options, "isolate") == NULL || options_flag(options, "isolate")) {
        source->is_isolated = options_flag(options, "isolate") || has_timeout ||
                              (source->plugin != NULL && !source->plugin->is_bundled);
        return true;
    }
    if (has_timeout && source->command == NULL) {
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

/* "GPU use" says all that the name "gpus" would. */
static bool title_says(const char *title, const char *name)
{
    PrText stem = pr_text_of(name);
    stem.size -= stem.size > strlen("its") && pr_text_ends(stem, "s");
    return strstr(title, name) != NULL ||
           (stem.size < strlen(name) && strcasestr(title, intern(stem)) != NULL);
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
                            !title_says(entry->value, source->name);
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
    ok = ok && set_zone_and_timeout(source, &common, error) &&
         choose_plugin(plan, source, section, &common, error);
    options_release(&common);
    if (!ok || !set_options(plan, source, section, error) ||
        !set_zone_and_timeout(source, &source->options, error) ||
        !choose_isolation(plan, source, error)) {
        return false;
    }
    if (source->name == NULL) {
        source->name = source->plugin != NULL ? source->plugin->name : "source";
    }
    source->name = intern_string(source->name);
    if (!read_default_report(source, error)) {
        source_plan_fail(source, error);
    }
    source->title = choose_title(source);
    return true;
}

bool source_plan_check(const Plan *plan, const SourcePlan *source, PrError *error)
{
    /* The keys of a plugin that is named but will not load may be its own. */
    if (source->plugin == NULL && options_text(&source->options, "plugin") != NULL) {
        return true;
    }
    const char *encoding = source_yielding_text(source, "encoding");
    if (encoding != NULL && !encoding_check(encoding, error)) {
        return error_locate(error, options_place(&source->options, "encoding"));
    }
    return (source->command == NULL ||
            source_command_check(source->command, source->zone, error)) &&
           (source_yielding_text(source, "filter") == NULL ||
            source_filter_check(plan, source, error));
}
