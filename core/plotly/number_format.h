/* Numbers as JavaScript and d3-format write them. */
#ifndef PLOTLY_NUMBER_FORMAT_H
#define PLOTLY_NUMBER_FORMAT_H

#include "plotly/values.h"

#define FIG_MINUS "−"

/* As JavaScript's String(number). */
void fig_number_append(PrBuffer *out, double number);
/* `format` is [[fill]align][sign][symbol][0][width][,][.precision][~][type]. One that is not gives
 * the plain number. */
void fig_number_format(PrBuffer *out, double number, const char *format, FigSeparators separators);
/* Appends `digits`, which may have a point and more after it, with these separators. */
void fig_number_separate(PrBuffer *out, const char *digits, FigSeparators separators);
/* For a power of ten that is a multiple of 3, from -24 to 24. */
const char *fig_si_prefix(int exponent);

#endif
