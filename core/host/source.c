#include "host/source.h"

#include "host/services.h"
#include "host/table_calls.h"

static void release(PrSource *source)
{
    tables_release(source);
    paths_release(&source->found);
    free(source->claimed);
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
    }
    if (source->has_fault) {
        *error = source->fault;
        ok = false;
    } else if (!ok && error->message[0] == '\0') {
        error_set(error, "the plugin %s failed without saying why", descriptor->name);
    }
    release(source);
    return ok;
}

bool source_read(const SourceSetup *setup, SourceRecord *record, PrError *error)
{
    PrSource source = {.setup = setup, .record = record};
    return call_read(&source, error);
}

bool source_read_nested(const PrSource *outer, const SourceSetup *setup, PrError *error)
{
    enum { MAX_DEPTH = 4 };
    if (outer->depth >= MAX_DEPTH) {
        return error_set(error, "plugins read through each other deeper than the limit of %d",
                         MAX_DEPTH);
    }
    PrSource source = {.setup = setup, .record = outer->record, .depth = outer->depth + 1};
    return call_read(&source, error);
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
