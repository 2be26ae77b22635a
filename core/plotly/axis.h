/* An axis with its defaults resolved.
 *
 * A datum is a number, milliseconds since 1970, or the index of a category. A position is the
 * same, except on a log axis, where it is the datum's logarithm. Ranges and ticks are positions. */
#ifndef PLOTLY_AXIS_H
#define PLOTLY_AXIS_H

#include "plotly/values.h"

#include <perfreport/basics.h>

typedef enum FigAxisType {
    FIG_LINEAR,
    FIG_LOG,
    FIG_DATE,
    FIG_CATEGORY,
    FIG_MULTICATEGORY
} FigAxisType;

typedef enum FigStepKind {
    FIG_STEP_EVEN,
    FIG_STEP_MONTHS,
    FIG_STEP_DATA,  /* even in the data of a log axis */
    FIG_STEP_DIGITS /* a size of 1 marks every digit of a decade, and 2 marks 1, 2 and 5 */
} FigStepKind;

/* Evenly spaced ticks or bins, one of which is at `origin`. */
typedef struct FigStep {
    FigStepKind kind;
    double size; /* 0 if it is yet to be chosen */
    double origin;
} FigStep;

/* The major or the minor ticks. */
typedef struct FigTickRule {
    FigStep step;
    double wanted;        /* about how many; 0 follows the axis's length */
    const double *listed; /* positions, in place of a step; or NULL */
    size_t listed_count;
    FigTexts texts;
    double length; /* outwards; negative for ticks inside the plot, and 0 for none */
    FigLine line;
    FigLine grid;
} FigTickRule;

typedef enum FigExponents {
    FIG_EXPONENT_B,
    FIG_EXPONENT_SI,
    FIG_EXPONENT_NONE,
    FIG_EXPONENT_SMALL_E,
    FIG_EXPONENT_CAPITAL_E,
    FIG_EXPONENT_POWER
} FigExponents;

typedef enum FigShown { FIG_ON_ALL, FIG_ON_FIRST, FIG_ON_LAST, FIG_ON_NONE } FigShown;

/* A format for the ticks whose step is within two sizes. */
typedef struct FigFormatStop {
    double least;
    double most;
    const char *format;
} FigFormatStop;

typedef struct FigTickLabels {
    bool shown;
    FigFont font;
    double angle; /* degrees, clockwise; NaN takes the first of `angles` that fits */
    FigNumbers angles;
    const char *format; /* d3's; or NULL */
    const FigFormatStop *stops;
    size_t stop_count;
    const char *prefix;
    const char *suffix;
    FigShown prefix_on;
    FigShown suffix_on;
    FigShown exponent_on;
    FigExponents exponents;
    double least_exponent;
    bool groups_thousands;
    bool whole_minor_logs; /* "200" and not "2" between the powers of a log axis */
    FigSeparators separators;
    const char *const *aliases; /* pairs of a label and what to show for it, up to a NULL */
    double every;               /* only every so many ticks have a label */
    bool names_periods;         /* a date's label stands in the middle of its month or year */
    bool inside;
    int side; /* -1 or 1 moves a label to below or above its tick's position */
    double standoff;
    double shift;
} FigTickLabels;

/* A position that an automatic range must hold, with room to spare. */
typedef struct FigExtreme {
    double at;
    double pixels;
    bool padded; /* also by a twentieth of the axis */
} FigExtreme;

/* Only those that no other one makes needless. */
typedef struct FigExtremes {
    FigExtreme *ends[2]; /* low and high */
    size_t counts[2];
} FigExtremes;

typedef enum FigRangeMode {
    FIG_RANGE_NORMAL,
    FIG_RANGE_TO_ZERO,
    FIG_RANGE_NONNEGATIVE
} FigRangeMode;

/* Each pair is low and high, but for `given`, and NaN where it is not set. */
typedef struct FigRangeRule {
    double given[2]; /* the start and the end */
    bool reversed;
    FigRangeMode mode;
    double allowed[2];
    double clip[2];
    double fixed[2];
    double include[2];
} FigRangeRule;

typedef struct FigCategories {
    PrDict *numbers;
    const char **names;
    const char **groups; /* the outer level, on a multicategory axis */
    size_t count;
} FigCategories;

typedef enum FigMirror { FIG_MIRROR_NONE, FIG_MIRROR_LINE, FIG_MIRROR_TICKS } FigMirror;

typedef struct FigAxis FigAxis;

struct FigAxis {
    const char *name; /* "xaxis2" */
    size_t index;     /* among the figure's axes */
    bool vertical;
    bool radial;
    bool angular;
    bool in_radians; /* labels of an angular axis; its data are degrees */
    bool visible;
    FigAxisType type;
    FigCategories *categories; /* shared by axes that match */

    FigRangeRule range;
    FigExtremes extremes;
    FigAxis *leader; /* the first of the axes that share one range; perhaps itself */
    const FigAxis *scale_anchor;
    double scale_ratio;
    bool shrinks_domain;  /* to keep the ratio, where others widen their range */
    double shrink_toward; /* 0 is the left or the bottom */

    double domain[2];
    const FigAxis *anchor; /* NULL if the axis stands free, at `position` */
    double position;
    double shift;
    bool shifts_itself; /* clear of the axes before it */
    const FigAxis *overlaid;
    bool far_side; /* the top or the right */
    bool pushes_margins;
    bool below_traces;

    FigTickRule major;
    FigTickRule minor;
    FigStep least_step; /* bars and boxes want no ticks between them; a size below 0 cancels it */
    bool follows_overlaid; /* its ticks are where those of that axis are */
    bool ticks_between;    /* categories */
    FigTickLabels labels;
    FigLine line;
    FigMirror mirror;
    FigLine zero_line;
    FigLine dividers;
    FigTitle title;
    double title_standoff; /* NaN if not set */
};

static inline bool fig_has_categories(const FigAxis *axis)
{
    return axis->type == FIG_CATEGORY || axis->type == FIG_MULTICATEGORY;
}

/* NaN for a datum that a log axis cannot show. */
static inline double fig_position(const FigAxis *axis, double datum)
{
    if (axis->type != FIG_LOG) {
        return datum;
    }
    return datum > 0 ? log10(datum) : NAN;
}

#endif
