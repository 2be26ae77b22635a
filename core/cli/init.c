/* perfreport init PATH...: a commented config for what is there. */
#include "base/atomic_file.h"
#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/path.h"
#include "cli/commands.h"
#include "host/descriptor.h"
#include "input/encoding.h"
#include "plan/detect.h"
#include "table/value.h"
#include "text/text.h"

#include <stdio.h>
#include <unistd.h>

static const char HEAD[] =
    "# Run this with: perfreport -c THIS_FILE\n"
    "# Relative paths start from this file's folder. ${NAME} comes from -D or the environment.\n"
    "\n"
    "[report]\n"
    "title   = Performance report\n"
    "formats = pdf, html, png\n"
    "out_dir = reports\n"
    "# Report on a period only, and compare it with the one before:\n"
    "# period = 7d\n";

static void add_path(PrBuffer *out, const char *folder, const char *path)
{
    path = path_resolve(folder, path);
    bool needs_quotes = strpbrk(path, ",#'()[]{} ") != NULL;
    const char *quote = strchr(path, '"') != NULL ? "'" : "\"";
    quote = needs_quotes || quote[0] == '\'' ? quote : "";
    buffer_format(out, "path   = %s", quote);
    for (const char *c = path; *c != '\0'; c++) {
        buffer_add(out, c[0] == '$' && c[1] == '{' ? "$" : "");
        buffer_add_char(out, (char)(*c == '\n' || *c == '\r' ? '?' : *c));
    }
    buffer_format(out, "%s\n", quote);
}

static void add_options(PrBuffer *out, const PrOption *table)
{
    for (const PrOption *option = table; option != NULL && option->name != NULL; option++) {
        const char *value = option->fallback;
        value = value == NULL && option->type == PR_OPTION_NUMBER ? "NUMBER" : value;
        if (value != NULL && option->help != NULL) {
            buffer_format(out, "# %s = %s  # %s\n", option->name, value, option->help);
        }
    }
}

static void add_source(PrBuffer *out, const ConfigSection *source, const Plugin *plugin,
                       const char *encoding)
{
    char *folder = getcwd(NULL, 0);
    buffer_format(out, "\n# %s\n# Its options, tables and default report: perfreport plugins %s\n",
                  plugin->descriptor->summary != NULL ? plugin->descriptor->summary : plugin->name,
                  plugin->name);
    buffer_format(out, "[source %s]\nplugin = %s\n", source->name, plugin->name);
    for (size_t i = 0; i < source->count; i++) {
        if (text_equal(source->entries[i].key, "path")) {
            add_path(out, folder, source->entries[i].value);
        }
    }
    if (!text_equal(encoding, ENCODING_UTF8)) {
        buffer_format(out, "encoding = %s\n", encoding);
    }
    add_options(out, plugin->descriptor->options);
    free(folder);
}

static const char *find_column(const PrTableSpec *table, PrRole role, const char *otherwise)
{
    for (size_t i = 0; table->columns != NULL && i < table->column_count; i++) {
        const PrColumn *column = &table->columns[i];
        if (column->role == role && (role != PR_ROLE_VALUE || type_is_number(column->type))) {
            return column->name;
        }
    }
    return otherwise;
}

static void add_example(PrBuffer *out, const char *source, const Plugin *plugin)
{
    const PrTableSpec *table = descriptor_table(plugin->descriptor, 0);
    const char *key = find_column(table, PR_ROLE_KEY, "KEY_COLUMN");
    const char *value = find_column(table, PR_ROLE_VALUE, "VALUE_COLUMN");
    buffer_format(out,
                  "\n# To ask a question of your own, start from this. To see the columns:\n"
                  "#   perfreport -c THIS_FILE --dump %s.%s\n#\n"
                  "# [table means]\n# from      = %s.%s\n# group     = %s\n"
                  "# aggregate = average: mean(%s), rows: count()\n# sort      = average desc\n#\n"
                  "# [chart means]\n# from = means\n# type = bar\n# x    = %s\n# y    = average\n",
                  source, table->name, source, table->name, key, value, key);
}

static bool compose(PrBuffer *out, Catalog *catalog, const Config *found, const char *encoding,
                    PrError *error)
{
    buffer_add(out, HEAD);
    const Plugin *first = NULL;
    for (size_t i = 0; i < found->count; i++) {
        const ConfigSection *source = &found->sections[i];
        const ConfigEntry *name = config_find(source, "plugin");
        const Plugin *plugin =
            name != NULL ? catalog_load(catalog, name->value, error)
                         : detect_plugin(catalog, &source->entries[0].value, 1, encoding, error);
        if (plugin == NULL) {
            return false;
        }
        add_source(out, source, plugin, encoding);
        first = i == 0 ? plugin : first;
    }
    if (first != NULL) {
        add_example(out, found->sections[0].name, first);
    }
    return true;
}

static bool write_new(const char *path, PrText text, PrError *error)
{
    bool is_taken = false;
    AtomicFile *file = atomic_file_create(path, error);
    bool ok = file != NULL && atomic_file_write(file, text, error) &&
              atomic_file_close(file, false, error) &&
              atomic_file_publish_new(file, &is_taken, error);
    atomic_file_free(file);
    if (ok && !is_taken) {
        log_line(LOG_INFO, "Wrote %s; run it with: perfreport -c %s", path, path);
    }
    return ok && (!is_taken || error_set(error, "%s exists already, and was left as it is", path));
}

static void name_sources(const Invocation *call, const char *encoding, Config *found)
{
    const char *plugin = call->arguments->request.plugin;
    if (plugin == NULL) {
        detect_sources(call->catalog, call->words, call->count, encoding, found);
        return;
    }
    ConfigSection *source = config_add_section(found, "source", plugin, (Place){0});
    config_add_entry(source, &(ConfigEntry){.key = "plugin", .value = plugin});
    for (size_t i = 0; i < call->count; i++) {
        config_add_entry(source, &(ConfigEntry){.key = "path", .value = call->words[i]});
    }
}

int command_init(const Invocation *call)
{
    const char *path = call->arguments->request.config_path;
    PrError error;
    if (call->count == 0 && call->arguments->request.plugin == NULL) {
        error_set(&error, "usage: perfreport init [-c NEW_FILE] [-p PLUGIN] PATH...");
        return command_fail(&error, STATUS_USAGE);
    }
    Config found = {0};
    PrBuffer out = {0};
    const char *encoding = detect_encoding(&call->arguments->request.flags, NULL);
    name_sources(call, encoding, &found);
    bool ok =
        encoding_check(encoding, &error) && compose(&out, call->catalog, &found, encoding, &error);
    if (ok && path != NULL) {
        ok = write_new(path, buffer_text(&out), &error);
    } else if (ok) {
        fputs(out.data, stdout);
        if (isatty(STDOUT_FILENO)) {
            log_line(LOG_INFO, "To save this, add: -c nightly.conf");
        }
    }
    buffer_release(&out);
    config_release(&found);
    return ok ? STATUS_OK : command_fail(&error, STATUS_NO_REPORT);
}
