/* Keeping the rows of one period. */
#ifndef GRAPH_WINDOW_H
#define GRAPH_WINDOW_H

#include "graph/graph.h"

typedef struct WindowFilter WindowFilter;

WindowFilter *window_create(Window window);
/* Accepts NULL. */
void window_destroy(WindowFilter *filter);

void window_bind(WindowFilter *filter, const Schema *schema);
/* The result may have no rows, and lasts until the next call. */
const Batch *window_apply(WindowFilter *filter, const Batch *batch);
/* NULL unless the window measures, and its input has times. */
const Coverage *window_coverage(const WindowFilter *filter);

#endif
