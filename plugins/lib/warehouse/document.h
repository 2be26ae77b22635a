/* The small versioned JSON documents that a warehouse keeps. */
#ifndef LIB_WAREHOUSE_DOCUMENT_H
#define LIB_WAREHOUSE_DOCUMENT_H

#include "lib/warehouse/context.h"

/* A writer that has opened the document and put its "format_version". */
PrJsonWriter document_begin(void);
/* Closes the document, releases the writer and returns the text. */
const char *document_end(Context *context, PrJsonWriter *writer);
/* The document, if this release reads its version. Release it with pr_json_release. `name` is for
 * messages. */
PrJson *document_parse(Context *context, const char *text, const char *name);

#endif
