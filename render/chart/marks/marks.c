#include "render/chart/marks/marks.h"

extern const MarkType LINE_MARK, AREA_MARK, SCATTER_MARK, BAR_MARK, HISTOGRAM_MARK, ECDF_MARK,
    BOX_MARK, VIOLIN_MARK, HEATMAP_MARK;

const Mark *const MARKS[] = {
    &LINE_MARK.mark,
    &AREA_MARK.mark,
    &SCATTER_MARK.mark,
    &BAR_MARK.mark,
    &HISTOGRAM_MARK.mark,
    &ECDF_MARK.mark,
    &BOX_MARK.mark,
    &VIOLIN_MARK.mark,
    &HEATMAP_MARK.mark,
    &STATE_MARK.mark,
    NULL,
};
