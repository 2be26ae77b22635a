/* A chart as data: what to show, reduced to a drawable amount, with nothing yet placed.
 * Text is interned, and NULL where there is none. Arrays live in the document's arena. */
#ifndef DOCUMENT_CHART_H
#define DOCUMENT_CHART_H

#include "document/detail.h"
#include "document/mark.h"

#include <perfreport/findings.h>

typedef enum AxisKind {
    AXIS_NUMBER,
    AXIS_TIME,    /* values are seconds since 1970 */
    AXIS_CATEGORY /* values are indexes into `categories` */
} AxisKind;

typedef struct Axis {
    AxisKind kind;
    const char *label;
    const char *unit;
    bool log;
    bool whole; /* the values are whole numbers, so the ticks should be */
    double min; /* NaN follows the data */
    double max;
    const char **categories;
    size_t category_count;
    size_t *highlights; /* NULL, or for each category as a series has it */
} Axis;

/* A NaN y is a gap. `low` and `high` are NaN, or the range around y: the extremes of the rows
 * folded into this point, whose mean y is, or a band that the config asked for. */
typedef struct Point {
    double x;
    double y;
    double low;
    double high;
} Point;

/* A cut through the density of a box's values. */
typedef struct Slice {
    double value;
    double width; /* 1 where they lie thickest */
} Slice;

typedef struct Box {
    double x;
    double low; /* whiskers: the farthest values within 1.5 box lengths */
    double q1;
    double median;
    double q3;
    double high;
    double *outliers;
    size_t outlier_count;
    Slice *outline; /* from the least value to the greatest */
    size_t outline_count;
} Box;

/* How many colours a theme has for series. */
enum { PALETTE_SIZE = 10 };

typedef struct Series {
    const char *name;
    size_t color;  /* the entity's number in the report, from 0; the palette wraps around */
    bool muted;    /* one of a crowd: grey, behind the others, and not named in the legend */
    bool folded;   /* points are bins `width` wide, starting at x */
    bool dots;     /* markers without a line, whatever the panel's mark */
    bool guide;    /* a thin dashed step line that explains the others, such as a level */
    double width;  /* in x units; 0 where the mark needs none */
    Point *points; /* ascending in x, except in a scatter */
    size_t count;
    const char **hover; /* NULL, or per point NULL or lines of "label: value" */
    Box *boxes;
    size_t box_count;
    bool has_error_bars;     /* which `low` and `high` are the ends of */
    const PrEntity *about;   /* its facet and color columns, by name */
    size_t highlight;        /* 0, or the place among the findings of the first that is about it */
    const char *guide_label; /* what a guide shows of the series whose name it has */
    const TrackDetail *detail; /* of a folded series, if a format can zoom; or NULL */
    size_t measure;            /* which of the detail's */
} Series;

/* A labelled line across the plot. */
typedef struct Rule {
    double at;
    const char *label;
} Rule;

/* A measure's title that holds a statistic of all its rows. */
typedef struct SummedTitle {
    const char *text;    /* "Load (mean 7)", as the panel's title or its series' names hold it */
    const char *overall; /* "Load (mean 7 overall)", for a view of only some of the rows */
} SummedTitle;

/* A panel with several marks, or with two y axes, is a chain of layers. Only the first has a title,
 * thresholds and annotations. */
typedef struct Panel {
    const char *title;
    SummedTitle *summed_titles;
    size_t summed_title_count;
    const Mark *mark;
    Axis y; /* for a heat map, the colour scale */
    bool markers;
    bool step;
    bool stacked;    /* bars and areas; the points hold each series' own values */
    bool horizontal; /* bars and boxes: x runs down the page */
    Series *series;
    size_t series_count;
    const char **states;
    size_t state_count;
    Rule *thresholds; /* at a y value */
    size_t threshold_count;
    Rule *annotations; /* at an x value */
    size_t annotation_count;
    bool has_events;        /* among those, with labels */
    struct Panel *overlay;  /* the next layer, or NULL */
    bool is_on_second_axis; /* `y` lies to the right; never so in the first layer */
} Panel;

/* How much a chart with `brief` has to tell, from most to least. */
typedef enum Interest {
    INTEREST_UNRATED,
    INTEREST_CHANGED,
    INTEREST_VARYING,
    INTEREST_FLAT
} Interest;

/* Panels share the x axis and one legend, in which series of one name appear once. */
typedef struct Chart {
    const char *id; /* unique among the document's blocks; of A-Z a-z 0-9 . _ - alone */
    const char *title;
    const char *note;         /* a line under the title */
    const char *series_label; /* what the series' names are names of, such as "GPU" */
    Axis x;
    const PrZone *zone;
    Panel *panels;
    size_t panel_count;
    size_t columns; /* panels per row, at least 1 */
    Interest interest;
    bool share_y;
    bool half_width; /* may sit beside its neighbour */
    double height;   /* of one panel in CSS pixels; 0 leaves it to the layout */
} Chart;

/* Adds a sentence to the note, unless it is there already. */
void chart_add_note(Chart *chart, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* NULL if it has none. */
const Axis *panel_second_axis(const Panel *panel);

#endif
