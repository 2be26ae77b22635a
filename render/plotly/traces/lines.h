/* Making a line through many points cost what its pixels cost. */
#ifndef RENDER_PLOTLY_TRACES_LINES_H
#define RENDER_PLOTLY_TRACES_LINES_H

#include "render/plotly/ink.h"

/* Of each run of spots within one column of pixels, keeps the first, the last, the highest and the
 * lowest, so that spikes survive; and then the same for rows. */
void line_thin(Spots *spots, double resolution);
/* The same line, with whatever leaves `bounds` moved onto their edge. */
Spots line_within(const Spot *spots, size_t count, Rect bounds);
/* With the corners of its steps. */
Spots line_stepped(const Spot *spots, size_t count, FigLineShape shape);

#endif
