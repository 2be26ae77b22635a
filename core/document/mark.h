/* A type of chart, as far as the core needs to know it. Each is defined beside its drawing, in
 * render/chart/marks, and the command hands the list of them to the core. */
#ifndef DOCUMENT_MARK_H
#define DOCUMENT_MARK_H

#include <stdbool.h>

/* What rows become. Each has a row in reduce/reduction.c. */
typedef enum Statistic {
    STATISTIC_MEANS,     /* a point for each x, and a gap where rows are missing */
    STATISTIC_ROWS,      /* a point for each row */
    STATISTIC_COMBINED,  /* a point for each category, or from x to x + width */
    STATISTIC_CELLS,     /* a mean from x to x + width, on a coarse grid */
    STATISTIC_STATES,    /* from x to x + width, y is an index into the panel's `states` */
    STATISTIC_FLAGS,     /* from x to x + width, y is the share of that time a flag was on */
    STATISTIC_BINS,      /* y counts the values from x to x + width */
    STATISTIC_SHARES,    /* y is the share of the values that are at most x */
    STATISTIC_BOXES,     /* a box for each category, and no points */
    STATISTIC_DENSITIES, /* such boxes, each with an outline */
} Statistic;

typedef struct Mark {
    const char *name; /* as `type` gives it */
    const char *noun; /* "Line chart" */
    Statistic statistic;
    bool is_thin;       /* strokes or dots, which may cross one another */
    bool is_continuous; /* it has a value between its points */
    bool is_from_zero;  /* it shows a value by its size */
    bool can_lie_down;
    bool can_mix;                 /* it may share a panel with other marks */
    bool has_lanes;               /* each series has a row, in place of a y axis */
    bool is_colored_by_value;     /* the y axis is a scale of colours */
    const struct Mark *for_flags; /* stands in for it in a panel of a yes/no column; or NULL */
} Mark;

static inline bool mark_is_line(const Mark *mark)
{
    return mark->is_thin && mark->is_continuous;
}

#endif
