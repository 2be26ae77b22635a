/* Which of the sources' tables each tile, chart, table and check is made from. */
#ifndef REPORT_COMPOSE_FIGURES_H
#define REPORT_COMPOSE_FIGURES_H

#include "document/document.h"
#include "plan/plan.h"

/* `id` must last as long as the document. */
void figures_add(Document *document, const Definition *definition, const char *kind,
                 const char *id);

#endif
