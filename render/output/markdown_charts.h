/* A chart in Markdown: a table of its figures. */
#ifndef RENDER_OUTPUT_MARKDOWN_CHARTS_H
#define RENDER_OUTPUT_MARKDOWN_CHARTS_H

#include "document/chart.h"

/* Adds nothing if the figures are many, or of a kind that makes no table. */
void markdown_add_chart(PrBuffer *out, const Chart *chart);

#endif
