/* The subcommands. `words` are what follows the command's name. Each prints its own messages. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/arguments.h"
#include "host/catalog.h"

typedef struct Invocation {
    const Arguments *arguments;
    Catalog *catalog;
    const char *const *words;
    size_t count;
} Invocation;

/* perfreport plugins [NAME] */
int command_plugins(const Invocation *call);
/* perfreport export FIGURE... */
int command_export(const Invocation *call);
/* perfreport init PATH... */
int command_init(const Invocation *call);
/* perfreport plugin new NAME, and perfreport plugin check FILE [SAMPLE...]. There is at least
 * one word. */
int command_plugin_new(const Invocation *call);
int command_plugin_check(const Invocation *call);
/* perfreport PLUGIN SUBCOMMAND ... */
int command_of_plugin(const Invocation *call, const Plugin *plugin);

/* Prints the error and returns `status`. */
static inline int command_fail(const PrError *error, Status status)
{
    log_line(LOG_ERROR, "%s", error->message);
    return (int)status;
}

#endif
