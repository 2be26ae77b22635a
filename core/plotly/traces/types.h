/* The types of trace, and what their readers share. */
#ifndef PLOTLY_TRACES_TYPES_H
#define PLOTLY_TRACES_TYPES_H

#include "plotly/read/reading.h"

typedef enum TraceHome { HOME_AXES, HOME_POLAR, HOME_DOMAIN } TraceHome;

struct TraceType {
    const char *name;
    FigTraceKind kind;
    TraceHome home;
    bool counts_samples; /* its value axis shows counts, whatever the data are */
    bool bins_pairs;
    /* Whether it lies along y, where "orientation" does not say. May be NULL. */
    bool (*is_horizontal)(Attrs attrs);
    /* Sets trace->absent if there is nothing to draw. */
    void (*read)(Draft *draft);
};

/* NULL names a scatter. NULL if perfreport has no such type. */
const TraceType *trace_type_named(const char *name);
bool trace_is_usually_listed(const Draft *draft);

void read_scatter(Draft *draft);
void read_bars(Draft *draft);
void read_histogram(Draft *draft);
void read_heatmap(Draft *draft);
void read_histogram2d(Draft *draft);
void read_boxes(Draft *draft);
void read_pie(Draft *draft);
void read_table(Draft *draft);

/* The steps that look at several traces at once, after each is read. */
void bin_histograms(Reading *reading);
void finish_scatters(Reading *reading);
void place_bars(Reading *reading);
void place_boxes(Reading *reading);
void scale_violins(Reading *reading);
void finish_pies(Reading *reading);
void finish_grids(Reading *reading);

/* A trace's "x" or "y"; without it, steps of "dx" from "x0". Periods are applied. */
double *read_coordinates(Draft *draft, size_t dimension, size_t count);
/* Of "x" and "y" together. */
size_t count_points(Attrs attrs);
/* `attrs` is the marker's. */
FigMarker read_point_marker(Attrs attrs, Color color, Color line_color);
/* Dims the markers that "selectedpoints" leaves out, and restyles the two sorts. */
void apply_selection(Draft *draft, FigMarker *marker, size_t count);
/* `centres` are the points' data in that dimension. */
FigErrorBars read_error_bars(Draft *draft, size_t dimension, const double *centres, size_t count,
                             Color color);
/* A trace's "text", or its "texttemplate" filled in for each point at x and y. */
FigTexts read_point_texts(Draft *draft, const double *x, const double *y, size_t count);

/* For bars that histograms and read_bars have given a position and a value. */
void read_bar_style(Draft *draft);
void read_bar_texts(Draft *draft);
void read_contours(Draft *draft);
void estimate_densities(Draft *draft);
/* What stands for the position of a box that has none. */
Item box_name(const Draft *draft);

/* The drawn traces of `first`'s kind, axes and orientation, from it on; or none, if an earlier
 * trace is one of them. The caller frees the array. */
Draft **drafts_like(Draft *first, size_t *count);
/* The trace's slot among the "offsetgroup"s along its axis, and how many there are; or 0 slots. */
size_t offset_slot(const Draft *draft, size_t *slots);

/* Sorts the numbers and leaves each once, without NaN. Returns how many are left. */
size_t sort_distinct(double *numbers, size_t count, double *least_step);
/* Where `number` is among such numbers. */
size_t find_distinct(const double *numbers, size_t count, double number);
int compare_doubles(const void *first, const void *second);
/* Keeps ticks from falling between bars or boxes `step` apart. A step of 0 lifts that. */
void limit_tick_step(FigAxis *axis, double step, double first);

#endif
