/* Setting each part of a document as strips, at the end of a flow. */
#ifndef RENDER_PAGE_BLOCKS_H
#define RENDER_PAGE_BLOCKS_H

#include "render/page/flow.h"

/* The title, and the opening sentences. `logo_aspect` is 0 without a logo. */
void flow_masthead(Flow *flow, double logo_aspect);
void flow_tiles(Flow *flow, const Tile *tiles, size_t count);
/* The rest of page one: the stories that fit, and the closing lines. Returns how many stories it
 * told in full, which the next two take. Each of those adds nothing if it has nothing to add. */
size_t flow_stories(Flow *flow);
void flow_more_stories(Flow *flow, size_t told);
void flow_findings(Flow *flow, size_t told);
/* Lists the bookmarks of `body`. */
void flow_contents(Flow *flow, const Flow *body);

void flow_prose(Flow *flow, const char *markup);
void flow_notice(Flow *flow, const Block *notice);
void flow_chart(Flow *flow, const Chart *chart);
/* Side by side. False, with nothing added, if they are too tall for that. */
bool flow_chart_pair(Flow *flow, const Chart *left, const Chart *right);
void flow_plotly_figure(Flow *flow, const Block *block);
/* The rows of a table, without its title. */
void flow_table(Flow *flow, const TableView *view);

void flow_health(Flow *flow);
void flow_provenance(Flow *flow);

#endif
