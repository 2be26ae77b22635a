/* A tracer writes the same keys, with values of the same few lengths, line after line: real traces
 * have a few hundred such shapes. So where the values of a scanned line stand is remembered, and a
 * later line is only checked against that, a vector at a time. */
#ifndef IOTRACE_DFTRACER_SHAPES_H
#define IOTRACE_DFTRACER_SHAPES_H

#include "iotrace/dftracer/fields.h"

typedef struct Shapes Shapes;

/* The caller frees it. NULL, which shapes_scan accepts, if the processor lacks the vectors that
 * make it pay. */
Shapes *shapes_create(void);

/* Gives what fields_scan gives, several times sooner for a shape seen before. */
const char *shapes_scan(Shapes *shapes, const char *line, Fields *fields);

#endif
