/* Stacked areas. */
#ifndef PLOTLY_TRACES_STACKS_H
#define PLOTLY_TRACES_STACKS_H

#include "plotly/traces/types.h"

/* Gives the scatters of one "stackgroup" the same positions, and puts each on the ones before. */
void stack_scatters(Draft *const *drafts, size_t count);

#endif
