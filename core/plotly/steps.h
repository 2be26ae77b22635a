/* Round steps, for ticks and for bins. */
#ifndef PLOTLY_STEPS_H
#define PLOTLY_STEPS_H

#include "plotly/axis.h"

/* The round step just above `rough`. `range` matters only on a log axis. */
FigStep fig_step_round(FigAxisType type, double rough, const double range[2]);
FigStep fig_step_round_degrees(double rough);
/* The position of mark number `number`; the origin is number 0. */
double fig_step_mark(FigStep step, double number);
/* The number of the first mark at or after `position`. */
double fig_step_first(FigStep step, double position);

#endif
