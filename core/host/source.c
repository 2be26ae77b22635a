#include "host/source.h"

#include "base/memory.h"
#include "host/isolation/remote.h"
#include "host/services.h"
#include "host/table_calls.h"
#include "text/log.h"

enum { MAX_DEPTH = 4 };

static void release(PrSource *source)
{
    tables_release(source);
    paths_release(&source->found);
    paths_release(&source->claimed);
    paths_release(&source->all);
    arena_release(&source->arena);
    arena_release(&source->answers);
}

static bool call_read(PrSource *source, PrError *error)
{
    const PrPlugin *descriptor = source->setup->plugin->descriptor;
    if (descriptor->read == NULL) {
        return error_set(error, "the plugin %s has only subcommands", descriptor->name);
    }
    error->message[0] = '\0';
    bool ok = descriptor->read(&HOST_SERVICES, source, error);
    error->message[sizeof error->message - 1] = '\0';
    if (ok) {
        tables_flush(source);
        suspects_add_warnings(&source->suspects, &source->record->health);
        ok = suspects_are_cleared(&source->suspects, source->claimed.files, source->claimed.count,
                                  error) &&
             suspects_are_cleared(&source->suspects, source->all.files, source->all.count, error);
    }
    if (source->has_fault) {
        *error = source->fault;
        source->record->has_misbehaved = true;
        ok = false;
    } else if (!ok && error->message[0] == '\0') {
        error_set(error, "the plugin %s failed without saying why", descriptor->name);
    }
    release(source);
    return ok;
}

void source_await_turn(const SourceSetup *setup)
{
    if (setup->earlier != NULL) {
        background_await(setup->earlier);
    }
}

bool source_read(const SourceSetup *setup, SourceRecord *record, PrError *error)
{
    return source_read_at_depth(setup, 0, record, error);
}

bool source_read_at_depth(const SourceSetup *setup, size_t depth, SourceRecord *record,
                          PrError *error)
{
    if (depth > MAX_DEPTH) {
        return error_set(error, "plugins read through each other deeper than the limit of %d",
                         MAX_DEPTH);
    }
    bool is_executable = setup->plugin->description != NULL; /* has its own process anyway */
    if ((setup->is_isolated && !is_executable) || !setup->plugin->is_here) {
        return remote_read(setup, depth, record, error);
    }
    PrSource source = {.setup = setup, .record = record, .depth = depth};
    return call_read(&source, error);
}

void source_print(const SourceSetup *setup, PrText text)
{
    if (setup->settings.no_files) {
        return;
    }
    if (setup->listener.print != NULL) {
        setup->listener.print(setup->listener.context, text);
    } else {
        log_print(text);
    }
}

int source_run_command(const SourceSetup *setup, const PrCommand *command, SourceRecord *record,
                       PrError *error)
{
    PrSource source = {.setup = setup, .record = record};
    error->message[0] = '\0';
    int status = command->run(&HOST_SERVICES, &source, error);
    error->message[sizeof error->message - 1] = '\0';
    release(&source);
    return status;
}
