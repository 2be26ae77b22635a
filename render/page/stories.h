/* Setting one story in a strip. page_one.c decides which stories get how much room. */
#ifndef RENDER_PAGE_STORIES_H
#define RENDER_PAGE_STORIES_H

#include "render/page/flow.h"

/* Where a story's text starts, after its symbol. */
enum { STORY_INDENT = 22 };

typedef struct Density {
    double text_size;
    double padding;     /* above and below a story */
    double plot_height; /* the least, with its labels */
} Density;

/* The headline, the facts, what happened and what to do, beside the chart of the evidence. */
void strip_story(Flow *flow, Strip *strip, const Story *story, Density density);
/* The headline and the cost. */
void strip_story_line(Flow *flow, Strip *strip, const Story *story, Density density);

#endif
