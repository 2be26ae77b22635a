/* The state of laying out one Plotly figure as a scene, and the parts that are drawn with it.
 * Shapes are painted in the order in which they are added. */
#ifndef RENDER_PLOTLY_PLOTTER_H
#define RENDER_PLOTLY_PLOTTER_H

#include "plotly/figure.h"
#include "plotly/ticks.h"
#include "render/chart/scene.h"

/* An axis at its size. */
typedef struct AxisView {
    const FigAxis *axis;
    double range[2];
    double domain[2];
    double ends[2];       /* the places of the range's start and end */
    FigExtremes extremes; /* that its range, if automatic, holds */
    FigTicks ticks;
    double label_angle;  /* the steepest that it has needed */
    double inside_depth; /* of labels inside the plot, which the other axis leaves room for */
    double shift;        /* of an axis that stands free */
} AxisView;

/* A wish for room: `size` pixels beyond the place that is `share` of the way along the area, from
 * its left or top. */
typedef struct Push {
    double share;
    double size;
} Push;

typedef struct Pushes {
    Push *items;
    size_t count;
} Pushes;

typedef struct Plotter {
    const Fig *figure;
    Scene *scene;
    double size[2];        /* of the picture; all pairs are for x and y */
    double resolution;     /* device pixels to a CSS pixel, which dense traces are thinned to */
    Rect area;             /* inside the margins */
    AxisView *axes;        /* by FigAxis.index */
    Pushes pushes[2][2];   /* by dimension, and for its start or its end */
    double reserved[2][2]; /* the same, beyond all that */
    bool is_measuring;     /* only margins are wanted, and the scene is thrown away */
    double opacity;        /* of what is added */
    const Path *clip;      /* the same; may be NULL */
    double uniform_size;   /* of text in bars and pies: the smallest so far, or NaN */
    PrDict *family_numbers;
    const char **families; /* what is installed for each CSS list */
    const char *warning;   /* the first thing that had no room */
} Plotter;

static inline AxisView *plotter_axis(const Plotter *plotter, const FigAxis *axis)
{
    return &plotter->axes[axis->index];
}

static inline double axis_length(const AxisView *view)
{
    return fabs(view->ends[1] - view->ends[0]);
}

static inline double position_place(const AxisView *view, double position)
{
    double share = (position - view->range[0]) / (view->range[1] - view->range[0]);
    return view->ends[0] + share * (view->ends[1] - view->ends[0]);
}

/* What is too small for a log axis lies far below it. NaN stays NaN. */
static inline double datum_place(const AxisView *view, double datum)
{
    if (view->axis->type == FIG_LOG && datum <= 0) {
        double span = fabs(view->range[1] - view->range[0]);
        return position_place(view, fmin(view->range[0], view->range[1]) - 9.5 * span);
    }
    return position_place(view, fig_position(view->axis, datum));
}

static inline Spot spot_along(bool vertical, double along, double across)
{
    return vertical ? (Spot){across, along} : (Spot){along, across};
}

/* The place that is `share` of the area from its left or its bottom. */
double area_place(const Plotter *plotter, bool vertical, double share);
double reference_place(const Plotter *plotter, FigReference reference, bool vertical, double at);
/* Where the left or top of a thing of this size goes. */
double anchor_place(const Plotter *plotter, FigAnchor anchor, bool vertical, double size);
Rect axes_rect(const Plotter *plotter, const FigAxis *x, const FigAxis *y);
Rect domain_rect(const Plotter *plotter, FigDomain domain);
/* Zeroed memory that lasts as long as the scene. */
void *plotter_allocate(Plotter *plotter, size_t count, size_t size);

/* `end` is 0 for the left or top margin. `share` counts from the left or the bottom. */
void push_margin(Plotter *plotter, bool vertical, int end, double share, double size);
/* For a thing of this size at an anchor. */
void push_around(Plotter *plotter, FigAnchor anchor, bool vertical, double size);
/* The area that the figure's margins and the pushes leave. Forgets the pushes. */
Rect settle_margins(Plotter *plotter);
/* Gives every axis its range, its ends and its ticks. */
void scale_axes(Plotter *plotter);
/* Adds what an automatic range needs to hold the annotations on this axis. */
void hold_annotations(Plotter *plotter, const FigAxis *axis, FigExtremes *extremes);

/* Each of these also pushes the margins. */
void draw_plots(Plotter *plotter);
void draw_grid(Plotter *plotter, const FigPlot *plot);
void draw_axis(Plotter *plotter, const FigAxis *axis);
void draw_polar(Plotter *plotter, const FigPolar *polar);
void draw_legend(Plotter *plotter, const FigLegend *legend);
void draw_legend_key(Plotter *plotter, const FigLegend *legend, const FigLegendEntry *entry,
                     Spot centre);
void draw_color_bar(Plotter *plotter, const FigColorScale *scale);
void draw_heading(Plotter *plotter);
void draw_annotation(Plotter *plotter, const FigAnnotation *note);
void draw_shape(Plotter *plotter, const FigShape *shape);

/* Where a polar plot puts a radius and an angle. */
Spot polar_spot(const Plotter *plotter, const FigPolar *polar, double radius, double angle);
bool polar_holds(const Plotter *plotter, const FigPolar *polar, double radius, double angle);

#endif
