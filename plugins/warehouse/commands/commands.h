/* The subcommands and the source. Each returns false, with the context's error, to fail. */
#ifndef WAREHOUSE_COMMANDS_COMMANDS_H
#define WAREHOUSE_COMMANDS_COMMANDS_H

#include "lib/warehouse/context.h"

/* `arguments` has as many items as the subcommand takes. */
bool command_check(Context *context, Names arguments);
bool command_ingest(Context *context, Names arguments);
bool command_rebuild(Context *context, Names arguments);
bool command_prune(Context *context, Names arguments);
bool command_hold(Context *context, Names arguments);
bool command_release(Context *context, Names arguments);
bool command_query(Context *context, Names arguments);
bool command_trace(Context *context, Names arguments);
bool command_verify(Context *context, Names arguments);
bool command_contract(Context *context, Names arguments);
bool command_budget(Context *context, Names arguments);

/* Fills the table `rows`. */
bool source_fill(Context *context);

#endif
