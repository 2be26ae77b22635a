/* Groups of attributes that many parts of a figure share. */
#ifndef PLOTLY_READ_STYLE_H
#define PLOTLY_READ_STYLE_H

#include "plotly/read/reading.h"

FigFont read_font(Attrs attrs, const char *key, FigFont fallback);
/* The same, where each point may have its own. */
FigFonts read_fonts(Attrs attrs, const char *key, FigFonts fallback);
/* The font for a title over text in `font`. */
FigFont title_font(FigFont font, double factor);
/* `attrs` holds "title". */
FigTitle read_title(Attrs attrs, FigFont font);
/* From PREFIXcolor, PREFIXwidth and PREFIXdash; `prefix` may be "line." or "grid". */
FigLine read_line(Attrs attrs, const char *prefix, FigLine fallback);
FigPattern read_pattern(Attrs attrs);
/* Of a legend or a colour bar. `letter` is 'x' or 'y'. A NaN part is "auto". */
FigAnchor read_anchor(Attrs attrs, char letter, double at, double part);
/* "left", "center", "right" or "top", "middle", "bottom" as 0, 0.5 or 1; "auto" as NaN. */
double read_part(Attrs attrs, const char *key, double fallback);
/* The part of a thing that "auto" puts at this share of the area. */
double automatic_part(double share, bool vertical);
/* `attrs` holds "domain". */
FigDomain read_domain(Attrs attrs);
void read_interval(Attrs attrs, const char *key, double interval[2]);

/* The scale for numbers that `attrs` colours by: its own, or the colour axis that it names. */
FigColorScale *read_color_scale(Attrs attrs, char letter, const double *values, size_t count);
/* Only the stops of "colorscale". False if there are none. */
bool read_color_stops(Attrs attrs, const char *key, FigColorScale *scale);
/* The "color" of a marker or of its outline. */
FigColors read_scaled_colors(Attrs attrs, Color fallback);
/* Settles the range of one scale, or of all, once their data are known. */
void settle_color_range(Reading *reading, FigColorScale *scale);
void finish_color_scales(Reading *reading);

#endif
