/* Where an axis's ticks fall, and what they say. */
#ifndef PLOTLY_TICKS_H
#define PLOTLY_TICKS_H

#include "plotly/axis.h"

typedef struct FigTick {
    double at;
    double label_at;
    const char *text;  /* with Plotly's tags; "" if it has no label */
    const char *group; /* the outer label, on a multicategory axis */
    double text_scale; /* powers of ten are set larger, and the digits between them smaller */
} FigTick;

typedef struct FigTicks {
    FigStep step;
    FigTick *major; /* in the order of the range */
    size_t major_count;
    double *minor;
    size_t minor_count;
} FigTicks;

/* For an axis that is `length` pixels long. The result lies in `arena`. */
FigTicks fig_ticks(const FigAxis *axis, const double range[2], double length, PrArena *arena);

/* Gives the ticks, which have their places, their labels. `listed` says that they follow no step.
 */
void fig_ticks_label(const FigAxis *axis, const double range[2], bool listed, FigTicks *ticks,
                     PrArena *arena);
/* A datum as the axis would name it, with more digits than a tick has. */
void fig_datum_append(PrBuffer *out, const FigAxis *axis, double datum);

#endif
