/* The output formats, by the names that a config uses. */
#ifndef RENDER_OUTPUT_FORMATS_H
#define RENDER_OUTPUT_FORMATS_H

#include "render/output/output.h"

/* Starts loading fonts in the background, once, if any of these formats needs them. This and the
 * next are for the main thread. */
void formats_prepare(const char *const *names, size_t count);
/* Waits for that to end. */
void formats_end_preparation(void);

/* Adds the files of each format to `output`. */
bool formats_write(const char *const *names, size_t count, const Document *document, Output *output,
                   PrError *error);

#endif
