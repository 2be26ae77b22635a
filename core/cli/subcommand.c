/* perfreport PLUGIN SUBCOMMAND ... */
#include "base/buffer.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/run/summary.h"
#include "config/period.h"
#include "host/source.h"
#include "plan/settings.h"
#include "text/text.h"

static const PrCommand *find_command(const PrPlugin *descriptor, const char *name, PrError *error)
{
    Suggestion suggestion = {.typed = name};
    for (const PrCommand *command = descriptor->commands; command->name != NULL; command++) {
        if (text_equal(command->name, name)) {
            return command;
        }
        suggest_offer(&suggestion, command->name);
    }
    error_set(error, "%s has no subcommand '%s'%s", descriptor->name, name,
              suggest_hint(&suggestion));
    return NULL;
}

/* `command` may be NULL. */
static void print_help(const PrPlugin *descriptor, const PrCommand *command)
{
    PrBuffer out = {0};
    if (command == NULL) {
        buffer_add(&out, "Subcommands, each with its own --help:\n");
        help_add_commands(&out, descriptor);
    } else {
        buffer_format(&out, "Usage: perfreport %s %s [OPTIONS] %s\n\n%s\n\n", descriptor->name,
                      command->name, command->arguments != NULL ? command->arguments : "",
                      command->summary != NULL ? command->summary : "");
        help_add_options(&out, command->options);
    }
    help_print(&out);
}

/* --strict has no meaning of its own here, so a subcommand may give it one. */
static bool set_options(Options *options, const Request *request, PrError *error)
{
    const ConfigSection *flags = &request->flags;
    if (request->strict && options_find(options, "strict") != NULL &&
        !options_override(options, &(ConfigEntry){"strict", "yes", .place = {"--strict", 0}},
                          error)) {
        return false;
    }
    for (size_t i = 0; i < flags->count; i++) {
        const ConfigEntry *flag = &flags->entries[i];
        if (options_find(options, flag->key) == NULL) {
            Suggestion suggestion = {.typed = flag->key};
            options_offer_names(options, &suggestion);
            return error_set(error, "unknown option %s%s", flag->place.file,
                             suggest_hint(&suggestion));
        }
        if (!options_override(options, flag, error)) {
            return false;
        }
    }
    return options_complete(options, (Place){0}, error);
}

static int run(const SourceSetup *setup, const PrCommand *command)
{
    SourceRecord record;
    PrError error;
    record_init(&record, setup->plugin->name, setup->plugin->name);
    int status = source_run_command(setup, command, &record, &error);
    progress_end();
    summary_of_remarks(&record.health);
    if (error.message[0] != '\0') {
        log_line(LOG_ERROR, "%s", error.message);
    }
    record_release(&record);
    return status;
}

int command_of_plugin(const Invocation *call, const Plugin *plugin)
{
    const Request *request = &call->arguments->request;
    PrError error;
    if (catalog_load_here(call->catalog, plugin->name, &error) == NULL) {
        return command_fail(&error, STATUS_NO_REPORT);
    }
    const PrCommand *command = NULL;
    if (call->count > 0) {
        command = find_command(plugin->descriptor, call->words[0], &error);
        if (command == NULL) {
            return command_fail(&error, STATUS_USAGE);
        }
    }
    if (command == NULL || call->arguments->wants_help) {
        print_help(plugin->descriptor, command);
        return call->arguments->wants_help ? STATUS_OK : STATUS_USAGE;
    }
    Options options = {0};
    options_declare(&options, command->options);
    SourceSetup setup = {
        .catalog = call->catalog,
        .plugin = plugin,
        .options = &options,
        .paths = call->words + 1,
        .path_count = call->count - 1,
        .settings = {plugin->name, ".", .offline = request->offline, .verbose = request->verbose}};
    PrTime now = 0;
    bool ok = set_options(&options, request, &error) &&
              settings_find_now(request->now, NULL, &now, &error) &&
              period_parse(NULL, now, NULL, &setup.period, &error);
    int status = ok ? run(&setup, command) : command_fail(&error, STATUS_USAGE);
    options_release(&options);
    return status;
}
