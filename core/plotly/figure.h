/* A Plotly figure as plain values: templates and defaults applied, data decoded, bins and quartiles
 * computed. What depends on pixels (ranges, ticks, margins) is left to whoever lays it out. */
#ifndef PLOTLY_FIGURE_H
#define PLOTLY_FIGURE_H

#include "plotly/trace.h"

typedef struct FigColorStop {
    double share;
    Color color;
} FigColorStop;

typedef struct FigColorBar {
    bool shown;
    bool horizontal;
    FigAnchor x;
    FigAnchor y;
    double padding[2];
    double length;
    double thickness;
    bool length_is_share;
    bool thickness_is_share;
    FigLine outline;
    FigLine border;
    Color background;
    char title_side;             /* 't', 'r' or 'b' */
    FigAxis axis;                /* its ticks and its title */
    const FigContours *contours; /* if it shows their levels */
    bool spans_levels;           /* and not the scale from `min` to `max` */
} FigColorBar;

struct FigColorScale {
    FigColorStop *stops;
    size_t stop_count;
    double min;
    double max;

    FigColorBar bar;
};

Color fig_scale_color(const FigColorScale *scale, double value);
/* Of the band above level number `band` - 1, or of level number `band` itself if lines are what is
 * coloured. */
Color fig_contour_color(const FigColorScale *scale, const FigContours *contours, size_t band);

typedef struct FigLegendEntry {
    const char *text;
    FigFont font;
    const FigTrace *trace; /* NULL for the title of a group */
    const FigSlice *slice;
    size_t group;
    bool dimmed;
} FigLegendEntry;

typedef struct FigLegend {
    FigLegendEntry *entries;
    size_t count;
    bool horizontal;
    bool grouped;
    bool constant_sizes;
    FigAnchor x;
    FigAnchor y;
    FigTitle title;
    bool title_on_left;
    Color background;
    FigLine border;
    double group_gap;
    double key_width;
    double key_align; /* 0 is the top of an entry's text */
    double indentation;
    double entry_width; /* 0 follows the text */
    bool entry_width_is_share;
} FigLegend;

/* What a coordinate of an annotation or a shape counts in. */
typedef struct FigReference {
    const FigAxis *axis; /* NULL: shares of the area inside the margins */
    bool in_domain;      /* shares of the axis's length, and not its positions */
} FigReference;

/* Pairs are for x and y. */
typedef struct FigAnnotation {
    const char *text;
    FigFont font;
    double angle;
    double align[2]; /* of the text in its box: 0 is the left or the top */
    double size[2];  /* of that box; 0 follows the text */
    double padding;
    FigLine border;
    Color background;
    double opacity;
    FigReference references[2];
    double at[2];    /* NaN is the middle of the axis */
    double part[2];  /* as in FigAnchor */
    double shift[2]; /* to the right and down */
    bool has_arrow;
    FigLine arrow;
    double tail[2]; /* pixels from the head, unless `tail_is_placed` */
    bool tail_is_placed[2];
    struct {
        int style; /* 0 is a bare end */
        double size;
        double standoff;
    } tips[2]; /* at the head and at the tail */
} FigAnnotation;

typedef struct FigPathStep {
    char verb; /* M, L, Z; or Q or C after their control points, whose verb is 0 */
    double at[2];
} FigPathStep;

typedef enum FigShapeKind {
    FIG_SHAPE_RECT,
    FIG_SHAPE_LINE,
    FIG_SHAPE_CIRCLE,
    FIG_SHAPE_PATH
} FigShapeKind;
typedef enum FigShapeLayer { FIG_ABOVE, FIG_BELOW, FIG_BETWEEN } FigShapeLayer;

typedef struct FigShape {
    FigShapeKind kind;
    FigShapeLayer layer;
    FigReference references[2];
    double origin[2];   /* if not NaN, the steps are pixels from here */
    FigPathStep *steps; /* two corners, unless it is a path */
    size_t step_count;
    FigLine line;
    Color fill;
    bool even_odd;
    double opacity;
    FigTitle label;
    const char *label_position;
    double label_part[2]; /* NaN is automatic, as for the angle */
    double label_angle;
    double label_padding;
} FigShape;

struct FigPolar {
    FigDomain domain;
    FigAxis *radial;
    FigAxis *angular;
    Color background;
    double hole;
    double sector[2]; /* degrees, anticlockwise from the right, like the next two */
    double rotation;
    double radial_angle;
    bool clockwise;
    bool polygonal;
    double period; /* of a categorical angular axis */
};

/* A pair of axes that something is drawn on. */
typedef struct FigPlot {
    const FigAxis *axes[2];
} FigPlot;

typedef struct FigHeading {
    FigTitle title;
    FigTitle subtitle;
    FigAnchor x;
    FigAnchor y; /* `at` is NaN for the middle of the top margin; `part` is NaN for the baseline */
    FigSides padding;
    bool pushes_margins;
} FigHeading;

typedef struct Fig {
    PrArena arena;
    double width;
    double height;
    FigSides margins;
    double axis_padding;
    bool margins_grow;
    double least_area[2]; /* what growing margins leave */
    Color paper;
    Color background;
    FigHeading heading;
    double least_text_size; /* of text in bars and pies, which then share one size */
    char uniform_text;      /* 'h' hides smaller text, 's' shows it, 0 lets sizes differ */

    FigTrace *traces;
    size_t trace_count;
    FigAxis **axes;
    size_t axis_count;
    FigPlot *plots; /* those that overlay others come last */
    size_t plot_count;
    FigPolar **polars;
    size_t polar_count;
    FigColorScale **scales;
    size_t scale_count;
    FigLegend *legends;
    size_t legend_count;
    FigAnnotation *annotations;
    size_t annotation_count;
    FigShape *shapes;
    size_t shape_count;
    const char **notes; /* what the user should know, such as controls that are not drawn */
    size_t note_count;
} Fig;

/* Accepts NULL. */
void fig_destroy(Fig *figure);

#endif
