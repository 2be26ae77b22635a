/* The small versioned JSON documents that a warehouse keeps. */
#ifndef LIB_WAREHOUSE_JSON_TEXT_H
#define LIB_WAREHOUSE_JSON_TEXT_H

#include "lib/warehouse/context.h"

/* A JSON string, or null. */
const char *json_string(Context *context, const char *text);
/* The document, if its "format_version" is one that this release reads. Release it with
 * json->release. `name` is for messages. */
PrJson *json_document(Context *context, const char *text, const char *name);

/* The start of such a document. */
#define JSON_DOCUMENT_HEAD "{\n  \"format_version\": 1,\n"

#endif
