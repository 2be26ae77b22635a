/* A plugin that is a program of any language. docs/plugin-protocol.md says how it is spoken to. */
#ifndef HOST_EXECUTABLE_EXECUTABLE_H
#define HOST_EXECUTABLE_EXECUTABLE_H

#include "host/executable/description.h"

/* NAME for a file called NAME.plugin or NAME.plugin.EXTENSION; else NULL. Only such files are ever
 * run, so other scripts may lie in a plugin folder. Interned. */
const char *executable_name(const char *path);

/* Asks the program to describe itself. The descriptor's `read` runs it. NULL on failure; else it
 * lies in `arena`, and needs description_release. */
Description *executable_load(const char *path, PrArena *arena, PrError *error);

#endif
