#ifndef TESTS_SUPPORT_TRACE_LINES_H
#define TESTS_SUPPORT_TRACE_LINES_H

#include "iotrace/dftracer/shapes.h"

/* Whether the trace scanner took the line, which it then must have read as cJSON does. Adds a line
 * end and padding. */
bool scans_like_parser(Shapes *shapes, PrBuffer *line);

#endif
