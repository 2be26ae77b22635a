/* The whole report as one picture. */
#ifndef RENDER_OUTPUT_SHEET_H
#define RENDER_OUTPUT_SHEET_H

#include "render/output/output.h"

/* Writes NAME.png. What is too tall for one picture goes on in NAME-2.png, NAME-3.png... */
bool sheet_write(const Document *document, Output *output, PrError *error);

#endif
