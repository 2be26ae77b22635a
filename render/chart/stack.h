/* Piling a panel's series on one another. Their x values need not agree: those that are too close
 * to tell apart share a slot, where a series counts with its mean. */
#ifndef RENDER_CHART_STACK_H
#define RENDER_CHART_STACK_H

#include "document/chart.h"
#include "render/chart/scale.h"

enum { STACK_MOST_SLOTS = 8192 };

typedef struct StackSlot {
    double x;
    double base; /* of the series added last */
    double top;  /* NaN where that has no value */
    Range pile;  /* negative values go below zero, and positive ones above */
    bool filled; /* some series has a value here */
} StackSlot;

typedef struct Stack {
    StackSlot *slots; /* ascending in x */
    size_t count;
    bool continuous; /* an area has a value between its points too */
    Range xs;
    size_t most;
    size_t *slot_of_step;
} Stack;

/* `most` is at least 1. */
Stack stack_begin(const Panel *panel, size_t most);
/* Sets each slot's base and top. False for a guide or dots, which stand apart from the pile. */
bool stack_add(Stack *stack, const Series *series);
void stack_release(Stack *stack);

#endif
