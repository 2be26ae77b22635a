/* What a layout settled on, as JSON, for people and tests that want to check it. */
#ifndef RENDER_PLOTLY_DESCRIPTION_H
#define RENDER_PLOTLY_DESCRIPTION_H

#include "render/plotly/plotter.h"

void describe_layout(const Plotter *plotter, PrBuffer *json);

#endif
