/* Plotly figures keep the proportions that their authors gave them, and shrink to fit the page. */
#include "render/page/blocks.h"
#include "render/plotly/export.h"
#include "render/wording/captions.h"

enum { HEADING_ROOM = 160 };
/* So that two figures of the usual size share a page. */
static const double LEAST_SHARE = 0.75;

void flow_plotly_figure(Flow *flow, const Block *block)
{
    const Fig *figure = block->figure;
    const char *anchor = anchor_of_block(block->figure_id);
    bool has_heading = block->title != NULL || block->text != NULL;
    if (has_heading) {
        flow_block_heading(flow, anchor, block->title, block->text);
    }
    Strip *strip = flow_add(flow, GAP_BLOCK);
    if (!has_heading) {
        strip_add(flow, strip,
                  (Item){ITEM_ANCHOR, .target = anchor,
                         .text = plotly_caption(figure, block->figure_id)});
    }
    double scale = fmin(
        1, fmin(flow->width / figure->width, (flow->page_height - HEADING_ROOM) / figure->height));
    strip->height = figure->height * scale;
    strip->shrink = strip->height * (1 - LEAST_SHARE);
    strip_add(flow, strip,
              (Item){ITEM_PLOTLY, .box = {0, 0, flow->width, strip->height}, .plotly = figure});
}
