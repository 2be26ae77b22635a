/* The blocks of a document in GitHub's Markdown. Each ends with a blank line. */
#ifndef RENDER_OUTPUT_MARKDOWN_BLOCKS_H
#define RENDER_OUTPUT_MARKDOWN_BLOCKS_H

#include "document/document.h"

/* Plain text that stays plain, even at the start of a line. NULL adds nothing. */
void markdown_add_text(PrBuffer *out, const char *text);
/* The same, as a link unless `url` is NULL. */
void markdown_add_link(PrBuffer *out, const char *text, const char *url);
/* These two add nothing for NULL. */
void markdown_add_heading(PrBuffer *out, int level, const char *text);
void markdown_add_paragraph(PrBuffer *out, const char *text);

/* A table's cell, with the bar before it. */
void markdown_add_cell(PrBuffer *out, const char *text);
void markdown_add_sparkline(PrBuffer *out, const double *values, size_t count);
/* On a scale that reaches at least from `low` to `high`. */
void markdown_add_scaled_sparkline(PrBuffer *out, const double *values, size_t count, double low,
                                   double high);

void markdown_add_tiles(PrBuffer *out, const Tile *tiles, size_t count);

void markdown_add_block(PrBuffer *out, const Block *block);

#endif
