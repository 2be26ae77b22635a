/* Help text, made from the same tables that drive the parsing. Each call appends to `out`. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <perfreport/plugin.h>

void help_add_usage(PrBuffer *out);
/* A term, and its meaning wrapped beside it. */
void help_add_row(PrBuffer *out, const char *term, const char *meaning);
/* `table` may be NULL. */
void help_add_options(PrBuffer *out, const PrOption *table);
void help_add_commands(PrBuffer *out, const PrPlugin *plugin);

/* Prints and releases `out`, with control codes made visible. */
void help_print(PrBuffer *out);

#endif
