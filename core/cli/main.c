#include "base/atomic_file.h"
#include "base/memory.h"
#include "base/workers.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/run/run.h"
#include "host/isolation/serve.h"
#include "render/chart/marks/marks.h"
#include "render/output/formats.h"
#include "report/runner.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* Leaves no temporary file, then dies of the signal as the shell expects. */
static void stop(int number)
{
    static const char message[] =
        "\nperfreport: stopped by a signal; no report is left half written\n";
    /* NOLINTBEGIN(bugprone-signal-handler): both are written for handlers */
    if (atomic_file_defer_signal(number)) {
        return;
    }
    atomic_file_abandon_all();
    /* NOLINTEND(bugprone-signal-handler) */
    ssize_t ignored = write(STDERR_FILENO, message, sizeof message - 1);
    (void)ignored;
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < PR_COUNT(fatal); i++) {
        if (signal(fatal[i], stop) == SIG_IGN) {
            signal(fatal[i], SIG_IGN); /* as under nohup */
        }
    }
    /* A write that fails says more than these do. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* If this were inherited as ignored, nothing could tell how a plugin's process ended. */
    signal(SIGCHLD, SIG_DFL);
}

/* Fonts load while the sources are being recognised, unless a flag is yet to change the formats. */
static void prepare_configured_formats(const Plan *plan)
{
    const Request *request = plan->request;
    if (!request->check && request->dump == NULL &&
        config_find(&request->flags, "formats") == NULL) {
        size_t count = 0;
        const char *const *formats = options_list(&plan->settings.options, "formats", &count);
        formats_prepare(formats, count);
    }
}

static int run_request(const Request *request)
{
    Plan plan = {0};
    PrError error;
    int status = STATUS_OK;
    bool has_config = plan_read_config(&plan, request, &REPORT_RUNNER, &error);
    if (has_config) {
        prepare_configured_formats(&plan);
    }
    if (!has_config || !plan_complete(&plan, &error)) {
        status = command_fail(&error, STATUS_USAGE);
    } else if (request->check) {
        status = run_check(&plan);
    } else {
        status = (int)(request->dump != NULL ? run_dump(&plan) : run_report(&plan));
    }
    formats_end_preparation();
    plan_release(&plan);
    return status;
}

static int print_usage(const Invocation *call)
{
    const char *plugin = call->arguments->request.plugin;
    if (plugin != NULL) {
        return command_plugins(&(Invocation){call->arguments, call->catalog, &plugin, 1});
    }
    PrBuffer out = {0};
    help_add_usage(&out);
    help_print(&out);
    return call->arguments->wants_help ? STATUS_OK : STATUS_USAGE;
}

/* A file with a plugin's name is an input, unless a subcommand of that plugin follows. */
static const Plugin *commanded_plugin(const Invocation *call, const char *word)
{
    PrError ignored;
    const Plugin *plugin = word != NULL && catalog_has(call->catalog, word)
                               ? catalog_load(call->catalog, word, &ignored)
                               : NULL;
    if (plugin == NULL || plugin->descriptor->commands == NULL) {
        return NULL;
    }
    for (const PrCommand *command = plugin->descriptor->commands; command->name != NULL;
         command++) {
        if (call->count > 0 && text_equal(command->name, call->words[0])) {
            return plugin;
        }
    }
    return access(word, F_OK) != 0 ? plugin : NULL;
}

/* `perfreport PLUGIN PATH...` is short for -p, as in `perfreport compare A B`. */
static bool names_reader(const Invocation *call, const char *word)
{
    const Request *request = &call->arguments->request;
    return word != NULL && request->plugin == NULL && request->config_path == NULL &&
           catalog_has(call->catalog, word) && access(word, F_OK) != 0;
}

static int run_through(const Invocation *call, const char *plugin)
{
    if (call->arguments->wants_help || call->count == 0) {
        int status = command_plugins(&(Invocation){call->arguments, call->catalog, &plugin, 1});
        return call->arguments->wants_help ? status : STATUS_USAGE;
    }
    Request request = call->arguments->request;
    request.plugin = plugin;
    request.paths++;
    request.path_count--;
    return run_request(&request);
}

static int command_plugin(const Invocation *call)
{
    if (call->count >= 2) {
        Invocation rest = {call->arguments, call->catalog, call->words + 1, call->count - 1};
        if (text_equal(call->words[0], "new") && rest.count == 1) {
            return command_plugin_new(&rest);
        }
        if (text_equal(call->words[0], "check")) {
            return command_plugin_check(&rest);
        }
    }
    PrError error;
    error_set(&error, "usage: perfreport plugin new [--language python|sh|c] NAME, or plugin check "
                      "FILE [SAMPLE...]");
    return command_fail(&error, STATUS_USAGE);
}

static int dispatch(const Arguments *arguments, Catalog *catalog)
{
    const Request *request = &arguments->request;
    const char *word = request->path_count > 0 ? request->paths[0] : NULL;
    Invocation call = {arguments, .catalog = catalog};
    if (word != NULL) {
        call.words = request->paths + 1;
        call.count = request->path_count - 1;
    }
    if (text_equal(word, "export")) {
        return command_export(&call);
    }
    const Plugin *plugin = commanded_plugin(&call, word);
    if (plugin != NULL) {
        return command_of_plugin(&call, plugin);
    }
    if (names_reader(&call, word)) {
        return run_through(&call, word);
    }
    if (arguments->wants_help || text_equal(word, "help") ||
        (word == NULL && request->config_path == NULL && request->plugin == NULL)) {
        return print_usage(&call);
    }
    if (text_equal(word, "plugins")) {
        return command_plugins(&call);
    }
    if (text_equal(word, "plugin")) {
        return command_plugin(&call);
    }
    return text_equal(word, "init") ? command_init(&call) : run_request(request);
}

static int start(const Arguments *arguments)
{
    const Request *request = &arguments->request;
    if (arguments->wants_version) {
        printf("perfreport %s (plugin ABI %d)\n", PERFREPORT_VERSION, PR_ABI);
        return STATUS_OK;
    }
    log_set_level(request->verbose ? LOG_DEBUG : LOG_INFO);
    if (arguments->is_quiet) {
        log_set_level(LOG_ERROR);
    }
    workers_set_count(arguments->workers);
    log_line(LOG_DEBUG, "using %zu thread%s", workers_count(), pr_plural((int64_t)workers_count()));
    PrError error;
    Catalog *catalog =
        catalog_create(request->plugin_folders, request->plugin_folder_count, &error);
    int status =
        catalog != NULL ? dispatch(arguments, catalog) : command_fail(&error, STATUS_USAGE);
    catalog_destroy(catalog);
    return status;
}

int main(int argc, char **argv)
{
    mem_tune_heap();
    serve_if_child(argc, argv);
    handle_signals();
    log_set_level(LOG_ERROR);
    Arguments arguments = {.request.marks = MARKS};
    PrError error;
    size_t count = argc > 0 ? (size_t)argc - 1 : 0;
    int status = arguments_parse(&arguments, argv + 1, count, &error)
                     ? start(&arguments)
                     : command_fail(&error, STATUS_USAGE);
    arguments_release(&arguments);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != STATUS_NO_REPORT) {
        error_errno(&error, "write to", "standard output");
        status = command_fail(&error, STATUS_NO_REPORT);
    }
    return status;
}
