/* Choosing where pages end. Every choice is weighed against all others, as TeX does with lines:
 * empty space, distorted charts and awkward breaks each have a cost, and the least total wins. */
#ifndef RENDER_PAGE_BREAKS_H
#define RENDER_PAGE_BREAKS_H

#include "render/page/flow.h"

typedef struct PageFill {
    size_t first; /* strips from `first` up to `end` */
    size_t end;
    double give; /* from -1 to 1: the share of its shrink or stretch that each strip takes */
} PageFill;

/* A strip that fits on no page gets one to itself. The caller frees the result. */
PageFill *breaks_choose(Strip *const *strips, size_t count, double page_height, size_t *page_count);

/* What is added at the top of a page that `strip` opens. */
double strip_opening_height(const Strip *strip);

#endif
