/* The range around dense lines: a shade for the usual spread, and a stroke for each spike. */
#ifndef RENDER_CHART_MARKS_SHADE_H
#define RENDER_CHART_MARKS_SHADE_H

#include "render/chart/marks/trace.h"

/* For all of a panel's traces at once; sparse ones are passed over. */
void shades_draw(Plot *plot, const Trace *traces, size_t count);

#endif
