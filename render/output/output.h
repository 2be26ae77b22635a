/* Writing a document. No file gets its name until all are written, so a failed run leaves the
 * previous report whole. */
#ifndef RENDER_OUTPUT_OUTPUT_H
#define RENDER_OUTPUT_OUTPUT_H

#include "render/chart/chart_images.h"

/* The files of one report. */
typedef struct Output Output;

/* `protected_paths` are inputs, which no output may replace. Everything is borrowed. */
Output *output_create(const char *folder, const char *name, const char *const *protected_paths,
                      size_t protected_count);
/* Removes whatever was not published. Accepts NULL. */
void output_destroy(Output *output);

/* Writes NAME + suffix, such as ".pdf" or "/busy.png". Any thread may call. */
bool output_add(Output *output, const char *suffix, PrText bytes, PrError *error);

/* The pictures that the formats share. Every caller passes the same document. */
ChartImages *output_images(Output *output, const Document *document);

/* Gives every added file its name, and removes from NAME/ what only an earlier run wrote. Call
 * once. */
bool output_publish(Output *output, PrError *error);
/* The files written, sorted. */
const char *const *output_paths(const Output *output, size_t *count);

/* One per format, each in a file of its name. They may run at the same time. */
bool png_write(const Document *document, Output *output, PrError *error);
bool svg_write(const Document *document, Output *output, PrError *error);
bool pdf_write(const Document *document, Output *output, PrError *error);
bool html_write(const Document *document, Output *output, PrError *error);
bool markdown_write(const Document *document, Output *output, PrError *error);
bool json_report_write(const Document *document, Output *output, PrError *error);
bool prom_write(const Document *document, Output *output, PrError *error);
bool csv_report_write(const Document *document, Output *output, PrError *error);

#endif
