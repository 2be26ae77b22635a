/* Reading axes. Traces first declare the axes they use; then every axis gets a type; then the
 * traces turn their data into the axes' terms; and last the axes' other attributes are read. */
#ifndef PLOTLY_READ_AXES_H
#define PLOTLY_READ_AXES_H

#include "plotly/read/reading.h"

/* layout.NAME, such as "xaxis2", over the template's of that name or else of the `family`. */
Attrs attrs_numbered(Reading *reading, const char *family, const char *name);

FigAxis *add_axis(Reading *reading, const char *name, AxisDraft draft);
/* The axis with an id such as "y2", created if need be. NULL if `id` is none of that letter. */
FigAxis *declare_axis(Reading *reading, char letter, const char *id);
void declare_plot(Reading *reading, const FigAxis *x, const FigAxis *y);
/* For a trace that names the polar plot `name`. */
FigPolar *declare_polar(Reading *reading, const char *name);

void settle_axis_types(Reading *reading);
void finish_axes(Reading *reading);
void finish_polars(Reading *reading);
void read_axis_range(FigAxis *axis, Attrs attrs);
/* Ticks, their labels, and lines. */
void read_axis_ticks(FigAxis *axis, const AxisDraft *draft);
FigStep read_step(const FigAxis *axis, Item size);

/* A datum from a trace. A new category is added. */
double datum_of(Reading *reading, FigAxis *axis, Item item);
/* The same of up to `count` items. */
double *data_of(Reading *reading, FigAxis *axis, Array array, size_t count);
/* How many points an array has; that of a multicategory axis has two rows of them. */
size_t point_count(Array array);
/* A position from the layout, where numbers are positions already. NaN for an unknown category. */
double position_of(const FigAxis *axis, Item item);
/* The same where numbers are data, as in "tickvals". */
double position_of_datum(Reading *reading, const FigAxis *axis, Item item);
size_t add_category(Reading *reading, FigCategories *categories, const char *group,
                    const char *name);

/* By axis, its categories in the order that "categoryorder" asks for, once the traces are read;
 * NULL if every axis has that order already. */
const FigCategories *sort_categories(Reading *reading);

#endif
