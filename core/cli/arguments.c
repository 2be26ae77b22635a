#include "cli/arguments.h"

#include "base/intern.h"
#include "base/memory.h"
#include "base/workers.h"
#include "cli/switches.h"
#include "config/reader.h"
#include "document/document.h"
#include "host/catalog.h"
#include "host/descriptor.h"
#include "number/scan.h"
#include "plan/settings.h"
#include "text/text.h"

typedef struct Parser {
    Arguments *arguments;
    char **words;
    size_t count;
    size_t next;
    Catalog *catalog; /* opened only to ask about a plugin's option */
} Parser;

void arguments_release(Arguments *arguments)
{
    free(arguments->request.paths);
    free(arguments->request.plugin_folders);
    free(arguments->request.defines.entries);
    free(arguments->request.flags.entries);
}

static void append(const char ***items, size_t *count, const char *item)
{
    *items = mem_append(*items, *count, sizeof item);
    (*items)[(*count)++] = item;
}

static bool add_define(Request *request, const char *text, PrError *error)
{
    const char *equals = strchr(text, '=');
    if (equals == NULL || equals == text) {
        return error_set(error, "-D takes NAME=VALUE, not '%s'", text);
    }
    ConfigEntry entry = {intern((PrText){text, (size_t)(equals - text)}), .value = equals + 1};
    config_add_entry(&request->defines, &entry);
    return true;
}

static void add_flag(Request *request, const char *key, const char *value, const char *written)
{
    config_add_entry(&request->flags, &(ConfigEntry){key, value, .place = {written, 0}});
}

static bool set_workers(Arguments *arguments, const char *text, PrError *error)
{
    int64_t count = 0;
    if (!scan_integer(pr_text_of(text), &count) || count < 1) {
        return error_set(error, "-j takes a number of threads, not '%s'", text);
    }
    arguments->workers = count < WORKERS_MAX ? (size_t)count : WORKERS_MAX;
    return true;
}

static bool set_once(const char **member, const char *value, const char *name, PrError *error)
{
    bool is_first = *member == NULL;
    *member = value;
    return is_first || error_set(error, "--%s is given twice", name);
}

static bool apply_value(Arguments *arguments, const Switch *option, const char *value,
                        PrError *error)
{
    Request *request = &arguments->request;
    switch (option->id) {
    case SWITCH_CONFIG:
        return set_once(&request->config_path, value, option->name, error);
    case SWITCH_PLUGIN:
        return set_once(&request->plugin, value, option->name, error);
    case SWITCH_DUMP:
        return set_once(&request->dump, value, option->name, error);
    case SWITCH_NOW:
        return set_once(&request->now, value, option->name, error);
    case SWITCH_OUT_DIR:
        add_flag(request, "out_dir", value, "--out-dir");
        return true;
    case SWITCH_FORMAT:
        add_flag(request, "formats", value, "--format");
        return true;
    case SWITCH_DEFINE:
        return add_define(request, value, error);
    case SWITCH_JOBS:
        return set_workers(arguments, value, error);
    case SWITCH_PLUGIN_DIR:
        append(&request->plugin_folders, &request->plugin_folder_count, value);
        return true;
    default:
        request->has_fail_on = true;
        return severity_parse(value, &request->fail_on) ||
               error_set(error, "--fail-on takes info, warning or critical, not '%s'", value);
    }
}

static void apply_plain(Arguments *arguments, SwitchId id)
{
    Request *request = &arguments->request;
    request->check |= id == SWITCH_CHECK;
    request->strict |= id == SWITCH_STRICT;
    request->offline |= id == SWITCH_OFFLINE;
    request->verbose |= id == SWITCH_VERBOSE;
    arguments->is_quiet |= id == SWITCH_QUIET;
    arguments->wants_help |= id == SWITCH_HELP;
    arguments->wants_version |= id == SWITCH_VERSION;
}

/* `attached` is what followed the letter or the equals sign, or NULL. */
static bool take_switch(Parser *parser, const Switch *option, const char *attached, PrError *error)
{
    if (option->value == NULL) {
        apply_plain(parser->arguments, option->id);
        return attached == NULL || error_set(error, "--%s takes no value", option->name);
    }
    if (attached == NULL && parser->next == parser->count) {
        return error_set(error, "--%s needs a value: %s", option->name, option->value);
    }
    const char *value = attached != NULL ? attached : parser->words[parser->next++];
    return apply_value(parser->arguments, option, value, error);
}

static bool take_letters(Parser *parser, const char *letters, PrError *error)
{
    for (; *letters != '\0'; letters++) {
        const Switch *option = switch_by_letter(*letters);
        if (option == NULL) {
            return error_set(error, "unknown option -%c; see perfreport --help", *letters);
        }
        if (option->value != NULL) {
            return take_switch(parser, option, letters[1] != '\0' ? letters + 1 : NULL, error);
        }
        apply_plain(parser->arguments, option->id);
    }
    return true;
}

static const PrOption *find_in_plugin(const Plugin *plugin, const char *key)
{
    const PrPlugin *descriptor = plugin != NULL ? plugin->descriptor : NULL;
    const PrOption *option =
        descriptor != NULL ? descriptor_find_option(descriptor->options, key) : NULL;
    for (const PrCommand *command = descriptor != NULL ? descriptor->commands : NULL;
         option == NULL && command != NULL && command->name != NULL; command++) {
        option = descriptor_find_option(command->options, key);
    }
    return option;
}

/* NULL if no plugin that is known so far has the option. */
static const PrOption *find_in_plugins(Parser *parser, const char *key)
{
    const Request *request = &parser->arguments->request;
    PrError ignored; /* planning meets the same fault, and reports it */
    if (parser->catalog == NULL) {
        parser->catalog =
            catalog_create(request->plugin_folders, request->plugin_folder_count, &ignored);
    }
    if (parser->catalog == NULL) {
        return NULL;
    }
    if (request->plugin != NULL) {
        return find_in_plugin(catalog_load(parser->catalog, request->plugin, &ignored), key);
    }
    size_t count = 0;
    const Plugin *plugins = catalog_load_all(parser->catalog, &count);
    const PrOption *option = NULL;
    for (size_t i = 0; option == NULL && i < count; i++) {
        option = find_in_plugin(&plugins[i], key);
    }
    return option;
}

/* The declaration says whether a flag takes a value. The keys listed here always do. For any other
 * key of [report] the plugins are asked first, as one may have had the name before the host. */
static const PrOption *find_declared(Parser *parser, const char *key)
{
    static const char SETTLED[] =
        "title, subtitle, author, name, out_dir, formats, period, timezone, previous, theme, "
        "paper, "
        "orientation, accent, logo, width, scale, png, metric_contract, metric_labels, "
        "metric_prefix, announce, plugin_path";
    const PrOption *option = text_list_has(SETTLED, key) ? NULL : find_in_plugins(parser, key);
    return option != NULL ? option : descriptor_find_option(REPORT_OPTIONS, key);
}

static bool take_flag(Parser *parser, const char *key, const char *written, PrError *error)
{
    const PrOption *option = find_declared(parser, key);
    const char *following = parser->next < parser->count ? parser->words[parser->next] : NULL;
    const char *value = "yes";
    bool unused = false;
    if (option == NULL && pr_text_starts(pr_text_of(key), "no_")) {
        key = intern_string(key + strlen("no_"));
        value = "no";
    } else if (option != NULL && option->type == PR_OPTION_FLAG) {
        value = scan_flag(pr_text_of(following), &unused) ? parser->words[parser->next++] : value;
    } else if (following != NULL && (option != NULL || following[0] != '-')) {
        value = parser->words[parser->next++];
    } else if (option != NULL) {
        return error_set(error, "%s needs a value", written);
    }
    add_flag(&parser->arguments->request, key, value, written);
    return true;
}

static bool take_long(Parser *parser, const char *word, PrError *error)
{
    Request *request = &parser->arguments->request;
    const char *equals = strchr(word, '=');
    PrText written = {word, equals != NULL ? (size_t)(equals - word) : strlen(word)};
    PrText name = pr_text_after(written, strlen("--"));
    const Switch *option = switch_by_name(name);
    if (option != NULL) {
        return take_switch(parser, option, equals != NULL ? equals + 1 : NULL, error);
    }
    if (pr_text_is(name, "path")) {
        return error_set(error, "paths need no --path; write them on their own");
    }
    if (equals != NULL) {
        add_flag(request, config_key(name), equals + 1, intern(written));
        return true;
    }
    return take_flag(parser, config_key(name), intern(written), error);
}

bool arguments_parse(Arguments *arguments, char **words, size_t count, PrError *error)
{
    Parser parser = {arguments, words, .count = count};
    Request *request = &arguments->request;
    bool takes_options = true;
    bool ok = true;
    while (ok && parser.next < count) {
        const char *word = words[parser.next++];
        if (!takes_options || word[0] != '-' || word[1] == '\0') {
            append(&request->paths, &request->path_count, word);
        } else if (text_equal(word, "--")) {
            takes_options = false;
        } else {
            ok = word[1] == '-' ? take_long(&parser, word, error)
                                : take_letters(&parser, word + 1, error);
        }
    }
    catalog_destroy(parser.catalog);
    return ok;
}
