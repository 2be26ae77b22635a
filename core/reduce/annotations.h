/* The upright lines of a panel. */
#ifndef REDUCE_ANNOTATIONS_H
#define REDUCE_ANNOTATIONS_H

#include "document/document.h"
#include "reduce/panel.h"

/* Those of the config, of the panel's own rows, and of rows that have a text but no value. The
 * last belong to every panel that their keys do not rule out. */
void annotations_add(Panel *panel, const PanelPlan *plan, PrArena *arena);

/* To every panel of a chart over time, the events that it covers, labelled in the top row. */
void annotations_add_events(Chart *chart, const Event *events, size_t count, PrArena *arena);

#endif
