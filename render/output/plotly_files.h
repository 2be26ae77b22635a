/* NAME/ID.png or NAME/ID.svg for each Plotly figure of a report. */
#ifndef RENDER_OUTPUT_PLOTLY_FILES_H
#define RENDER_OUTPUT_PLOTLY_FILES_H

#include "render/output/output.h"

bool plotly_files_write(const Document *document, const char *format, double scale, Output *output,
                        PrError *error);

#endif
