/* A tracer writes the same keys in the same order, line after line. So what stands between the
 * values of a scanned line is remembered, and on later lines only compared. */
#ifndef IOTRACE_DFTRACER_SHAPES_H
#define IOTRACE_DFTRACER_SHAPES_H

#include "iotrace/dftracer/fields.h"

enum { SHAPE_STEP_BYTES = 32, SHAPE_MOST_STEPS = 255 };

/* Fixed text, then a value or the line's end. Shapes that start alike share their first steps. */
typedef struct ShapeStep {
    char text[SHAPE_STEP_BYTES];
    uint32_t mask; /* a bit for each byte of it */
    uint8_t size;
    uint8_t field; /* FIELD_COUNT at the line's end */
    bool is_quoted;
    uint8_t next;  /* numbers of steps; 0 is none */
    uint8_t other; /* to try if this one does not match */
} ShapeStep;

/* steps[0].next is where lines start. */
typedef struct Shapes {
    ShapeStep steps[SHAPE_MOST_STEPS + 1];
    size_t count;
    bool is_used; /* only where the processor has the vectors that make it pay */
} Shapes;

void shapes_init(Shapes *shapes);

/* Gives what fields_scan gives, in about half the time for a shape seen before. */
const char *shapes_scan(Shapes *shapes, const char *line, Fields *fields);

#endif
