/* Traces with their defaults resolved and their statistics done. Coordinates are the data of the
 * trace's axes, and NaN where there is none. */
#ifndef PLOTLY_TRACE_H
#define PLOTLY_TRACE_H

#include "plotly/axis.h"

typedef struct FigPattern {
    FigTexts shapes;
    FigNumbers sizes;
    FigNumbers solidities;
    bool overlays; /* the pattern lies over the fill, and does not take its colour and place */
    FigColors foreground;
    FigColors background;
    bool has_foreground;
    bool has_background;
    double opacity;
} FigPattern;

typedef struct FigMarker {
    FigColors color;
    FigNumbers opacity;
    FigColors line_color;
    FigNumbers line_width;
    FigPattern pattern;
    /* Of points alone. */
    FigNumbers radius;
    FigTexts symbol;
    FigNumbers angle;
    bool follows_line; /* the angle is from the direction of the point before */
    FigTexts gradient;
    FigColors gradient_color;
    double most_shown;
} FigMarker;

typedef struct FigErrorBars {
    double *low; /* NULL if the trace has none */
    double *high;
    FigLine line;
    double cap; /* from the middle to each end */
} FigErrorBars;

typedef enum FigLineShape {
    FIG_STRAIGHT,
    FIG_SPLINE,
    FIG_STEP_HV,
    FIG_STEP_VH,
    FIG_STEP_HVH,
    FIG_STEP_VHV
} FigLineShape;

typedef enum FigFill {
    FIG_FILL_NONE,
    FIG_FILL_TO_ZERO_Y,
    FIG_FILL_TO_ZERO_X,
    FIG_FILL_TO_NEXT_Y,
    FIG_FILL_TO_NEXT_X,
    FIG_FILL_TO_SELF,
    FIG_FILL_TO_NEXT
} FigFill;

typedef struct FigTrace FigTrace;

/* In a polar plot x is the radius, and y the angle. */
typedef struct FigScatter {
    double *x;
    double *y;
    size_t count;
    /* After stacking, each point's index in the per-point attributes, or PR_NOT_FOUND for one that
     * only fills a gap. NULL if the points are as they were given. */
    const size_t *sources;
    bool has_lines;
    bool has_markers;
    bool has_text;
    bool connects_gaps;
    bool clips_markers;
    FigLine line;
    FigLineShape shape;
    double smoothing;
    FigMarker marker;
    FigFill fill;
    Color fill_color;
    FigPattern fill_pattern;
    const FigColorScale *fill_gradient;
    char gradient_direction;  /* 'h', 'v' or 'r' */
    const FigTrace *previous; /* what a fill to the next trace reaches; may be NULL */
    const char *stack;        /* NULL if it is in none */
    FigTexts text;
    FigTexts text_position;
    FigFonts font;
    FigErrorBars errors[2]; /* in x and in y */
} FigScatter;

typedef struct FigBar {
    double position;
    double value;
    double across[2];
    double along[2]; /* the base and the tip */
    bool outermost;  /* of its stack */
} FigBar;

/* Bars, or the bins of a histogram. */
typedef struct FigBars {
    FigBar *bars;
    size_t count;
    double lone_width; /* of the slot of a lone bar; 0 if it is not known */
    bool touch;        /* so their edges must leave no seam */
    FigMarker marker;
    double corner_radius;
    bool radius_is_share; /* of the bar's width */
    FigTexts text;
    FigTexts text_position;
    FigFonts inside_font;
    FigFonts outside_font;
    double text_angle;  /* NaN is automatic */
    double text_anchor; /* 0 at the base, 1 at the tip */
    bool fits_inside;
    bool fits_outside;
    bool clips_text;
    FigErrorBars errors[2];
} FigBars;

typedef enum FigColoring { FIG_FILLED, FIG_SHADED, FIG_COLORED_LINES, FIG_UNCOLORED } FigColoring;

typedef struct FigContours {
    double start;
    double size;
    size_t count;
    FigColoring coloring;
    FigLine line;
    double smoothing;
    const char **labels; /* by level, or NULL */
    FigFonts font;
} FigContours;

/* A heat map or a contour plot. */
typedef struct FigGrid {
    size_t counts[2];   /* columns and rows */
    double *centres[2]; /* in x and in y */
    double *edges[2];   /* one more than the count */
    double *z;          /* row by row */
    const bool *gaps;   /* where a contour plot's z was made up; may be NULL */
    FigColorScale *scale;
    bool smooth;
    double gap[2];
    FigTexts text; /* laid out like z */
    FigFonts font;
    bool sizes_text;
    FigContours contours;
} FigGrid;

typedef struct FigBox {
    double position;
    double q1;
    double median;
    double q3;
    double fences[2]; /* where the whiskers end */
    double notches[2];
    double mean;
    double deviation;
    double *samples; /* ascending */
    size_t count;
    /* Of a violin: widths at even steps from span[0] to span[1], as shares of the widest. */
    double span[2];
    double *densities;
    size_t density_count;
} FigBox;

typedef enum FigBoxPoints {
    FIG_POINTS_NONE,
    FIG_POINTS_OUTLIERS,
    FIG_POINTS_SUSPECTED,
    FIG_POINTS_ALL
} FigBoxPoints;

/* Boxes or violins. Offsets and widths are positions on the axis that they stand along. */
typedef struct FigBoxes {
    FigBox *boxes;
    size_t count;
    double offset;
    double half_width;
    FigLine line;
    Color fill;
    double whisker_width; /* a share of the box's width, like the next two */
    double notch_width;   /* NaN without notches */
    double inner_width;   /* of the box inside a violin; 0 if there is none */
    FigLine inner_line;
    Color inner_fill;
    FigLine mean_line;
    bool shows_deviation;
    bool shows_whiskers;
    FigBoxPoints points;
    double jitter;
    double point_offset;
    FigMarker marker;
    FigMarker outlier_marker;
    int side; /* of a violin: -1, 1, or 0 for both */
} FigBoxes;

typedef struct FigSlice {
    size_t source; /* the index in the per-point attributes */
    const char *label;
    const char *text;
    double value;
    Color color;
    bool hidden;
} FigSlice;

typedef enum FigTextTurn {
    FIG_TURN_AUTO,
    FIG_TURN_NONE,
    FIG_TURN_RADIAL,
    FIG_TURN_TANGENTIAL
} FigTextTurn;

typedef struct FigPie {
    FigSlice *slices;
    size_t count;
    double total;
    double size; /* 1, or less beside a larger pie of its scale group */
    double hole;
    double rotation;
    bool clockwise;
    FigNumbers pull;
    FigMarker marker;
    FigTexts text_position;
    FigTextTurn text_turn;
    FigFonts inside_font;
    FigFonts outside_font;
    bool pushes_margins;
    FigTitle title;
    const char *title_position;
} FigPie;

typedef struct FigCell {
    const char *text;
    bool wraps;
    FigFont font;
    double align; /* 0 is left, 1 is right */
    Color fill;
    FigLine line;
} FigCell;

typedef struct FigTable {
    FigCell *cells; /* row by row, the header first */
    double *widths; /* shares */
    size_t column_count;
    size_t header_rows;
    size_t row_count; /* with those */
    double header_height;
    double row_height;
} FigTable;

/* Traces of one plot are drawn in this order. */
typedef enum FigTraceKind {
    FIG_HEATMAP,
    FIG_CONTOUR,
    FIG_BARS,
    FIG_VIOLINS,
    FIG_BOXES,
    FIG_SCATTER,
    FIG_PIE,
    FIG_TABLE
} FigTraceKind;

typedef struct FigPolar FigPolar;

struct FigTrace {
    FigTraceKind kind;
    const char *type; /* Plotly's name for it */
    const char *name;
    size_t index;
    bool drawn;  /* else it is at most in the legend */
    bool absent; /* not even there */
    double opacity;
    double z_order;
    bool horizontal;
    FigAxis *axes[2]; /* x and y; NULL for a pie or a table, which have a `domain` */
    FigPolar *polar;
    FigDomain domain;
    union {
        FigScatter scatter;
        FigBars bars;
        FigGrid grid;
        FigBoxes boxes;
        FigPie pie;
        FigTable table;
    };
};

/* The axis that bars and boxes stand along, and the one that measures them. */
static inline FigAxis *fig_position_axis(const FigTrace *trace)
{
    return trace->axes[trace->horizontal];
}

static inline FigAxis *fig_value_axis(const FigTrace *trace)
{
    return trace->axes[!trace->horizontal];
}

#endif
