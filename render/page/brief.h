/* Keeping a long run of charts short on paper, where each costs a part of a page. */
#ifndef RENDER_PAGE_BRIEF_H
#define RENDER_PAGE_BRIEF_H

#include "document/document.h"

/* The section with its brief charts in order of interest, and a line in place of the dullest. */
Section brief_section(const Section *section, PrArena *arena);

#endif
