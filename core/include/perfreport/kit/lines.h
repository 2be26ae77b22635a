/* Reading a source's files line by line. Part of <perfreport/kit.h>. */
#ifndef PERFREPORT_KIT_LINES_H
#define PERFREPORT_KIT_LINES_H

#include "../plugin.h"

/* Returns NULL to accept the line, or else why it is skipped. `line` has no line end, and is
 * borrowed for the call. */
typedef const char *(*PrLineStep)(PrSource *source, PrText line, void *context);

/* Gives `take` each line of the source's files that is not blank, and counts those that it
 * refuses. A last line without its end may be half written, so it is counted as skipped. */
bool pr_each_line(PrSource *source, PrLineStep take, void *context, PrError *error);

#endif
